package berth.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.description.Input;
import berth.description.Place;
import berth.scheduler.Admission;
import berth.scheduler.Submission;
import berth.scheduler.Ticket;
import berth.text.Message;
import berth.text.Secrets;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;

/** Sends the inputs and batch scripts of several jobs as one archive. Each working directory appears by one rename. */
final class StageIn {
    /** A copy within a cluster sends nothing while it works. */
    static final Duration WHILE_COPYING = Duration.ofHours(6);

    private static final String FUNCTIONS = Bash.resource(StageIn.class, "stage-in.sh");

    private StageIn() {}

    /** @return the jobs that are not to be submitted now, each with what became of it */
    static Map<String, Admission> stage(Shell shell, List<Submission> all) throws IOException {
        Map<String, Admission> outcomes = new HashMap<>();
        // Jobs that were accepted under different settings may have different areas.
        for (List<Submission> together : all.stream()
                .collect(Collectors.groupingBy(each -> each.ticket().area()))
                .values()) {
            outcomes.putAll(stage(shell, together, inPlace(shell, together)));
        }
        return outcomes;
    }

    /** The tokens of jobs whose files an earlier attempt has delivered, so that a job that is held does not send them again and again. */
    private static Set<String> inPlace(Shell shell, List<Submission> submissions) throws IOException {
        String script = submissions.stream()
                .filter(each -> each.before() != Submission.Before.NOTHING
                        && !each.files().isEmpty())
                .map(each -> "[ ! -d " + Bash.path(each.ticket().workingDirectory()) + " ] || echo "
                        + each.ticket().token() + "\n")
                .collect(Collectors.joining());
        return script.isEmpty()
                ? Set.of()
                : shell.run(script + "say ''", Reply::next).lines().collect(Collectors.toSet());
    }

    private static Map<String, Admission> stage(Shell shell, List<Submission> submissions, Set<String> inPlace)
            throws IOException {
        StringBuilder script = new StringBuilder(FUNCTIONS)
                .append("receive " + Bash.path(submissions.get(0).ticket().area()) + " "
                        + Instant.now().toEpochMilli() + "\n");
        boolean copies = false;
        Map<Object, String> sent = new HashMap<>();
        // A job's parts are removed once it is in place, so those that several jobs need go with the last of them.
        Map<Object, Ticket> lastWith = new HashMap<>();
        for (Submission submission : submissions) {
            for (Path file : inPlace.contains(submission.ticket().token())
                    ? List.<Path>of()
                    : submission.files().values()) {
                lastWith.put(identity(file), submission.ticket());
            }
        }
        for (Submission submission : submissions) {
            Ticket ticket = submission.ticket();
            StringBuilder parts = new StringBuilder();
            Optional<String> noRoom = inPlace.contains(ticket.token())
                    ? Optional.empty()
                    : sendLarge(shell, submission, lastWith, sent, parts);
            if (noRoom.isPresent()) {
                return submissions.stream()
                        .collect(Collectors.toMap(
                                each -> each.ticket().token(),
                                each -> new Admission.Later(Message.of(
                                        "waiting.staging", noRoom.get().strip()))));
            }
            copies |= !parts.isEmpty() || submission.ticket().isRun();
            script.append("stage %s %s %s %s"
                    .formatted(
                            submission
                                    .restoredFrom()
                                    .map(time -> Long.toString(time.toEpochMilli()))
                                    .orElse("-"),
                            ticket.token(),
                            Bash.path(ticket.controlDirectory()),
                            Bash.path(ticket.workingDirectory())));
            for (Input input : submission.inputs()) {
                if (input.from() instanceof Place.OnCluster remote) {
                    script.append(' ')
                            .append(Bash.path(remote.path()))
                            .append(' ')
                            .append(Bash.quote(input.to()));
                    copies = true;
                }
            }
            script.append(parts).append('\n');
        }
        return shell.call(
                false,
                script.toString(),
                out -> pack(
                        submissions.stream()
                                .filter(each -> !inPlace.contains(each.ticket().token()))
                                .toList(),
                        out),
                reply -> outcomes(submissions, reply),
                copies ? WHILE_COPYING : Shell.PATIENCE);
    }

    /**
     * @param sent where the parts of each file are that has gone up
     * @param arguments receives where the parts of each file are, and its name
     * @return why the cluster could not store them, if it could not
     */
    private static Optional<String> sendLarge(
            Shell shell,
            Submission submission,
            Map<Object, Ticket> lastWith,
            Map<Object, String> sent,
            StringBuilder arguments)
            throws IOException {
        for (Map.Entry<String, Path> file : submission.files().entrySet()) {
            if (Files.size(file.getValue()) > LargeFiles.PART) {
                Object identity = identity(file.getValue());
                String parts = sent.get(identity);
                if (parts == null) {
                    parts = lastWith.getOrDefault(identity, submission.ticket()).controlDirectory() + "/parts/"
                            + Secrets.sha256(file.getValue());
                    Optional<String> failure = new LargeFiles(shell).send(file.getValue(), parts);
                    if (failure.isPresent()) {
                        return failure;
                    }
                    sent.put(identity, parts);
                }
                arguments.append(' ').append(Bash.path(parts)).append(' ').append(Bash.quote(file.getKey()));
            }
        }
        return Optional.empty();
    }

    /** The same for all hard links to one file, as the runs of a sweep have them. */
    private static Object identity(Path file) throws IOException {
        return Objects.requireNonNullElse(
                Files.readAttributes(file, BasicFileAttributes.class).fileKey(), file);
    }

    private static Map<String, Admission> outcomes(List<Submission> submissions, Reply reply) throws IOException {
        Map<String, Admission> outcomes = new HashMap<>();
        boolean received = reply.next().equals("0");
        String whyNot = reply.next();
        for (Submission submission : submissions) {
            String token = submission.ticket().token();
            String outcome = received ? reply.next() : "failed";
            String detail = received ? reply.next() : whyNot;
            switch (outcome) {
                case "staged" -> {}
                case "claimed" ->
                    outcomes.put(
                            token,
                            detail.equals(Trace.SEAL)
                                    ? new Admission.Refused(Message.of("reason.sealed"))
                                    : new Admission.Taken(detail));
                case "untraceable" -> outcomes.put(token, new Admission.Untraceable());
                case "no-input" ->
                    outcomes.put(token, new Admission.Refused(Message.of("reason.input-missing", detail)));
                default -> outcomes.put(token, new Admission.Later(Message.of("waiting.staging", detail.strip())));
            }
        }
        return outcomes;
    }

    private static void pack(List<Submission> submissions, OutputStream out) throws IOException {
        TarArchiveOutputStream tar = new TarArchiveOutputStream(out, UTF_8.name());
        tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_GNU);
        tar.setBigNumberMode(TarArchiveOutputStream.BIGNUMBER_STAR);
        Map<Object, String> packed = new HashMap<>();
        boolean linked = false;
        for (Submission submission : submissions) {
            String token = submission.ticket().token();
            byte[] script = submission.script().getBytes(UTF_8);
            add(tar, token + "/batch.sh", script.length, new ByteArrayInputStream(script));
            for (Map.Entry<String, Path> file : submission.files().entrySet()) {
                if (Files.size(file.getValue()) > LargeFiles.PART) {
                    continue;
                }
                String name = token + "/work/" + file.getKey();
                String first = packed.putIfAbsent(identity(file.getValue()), name);
                if (first != null) {
                    TarArchiveEntry link = new TarArchiveEntry(name, TarArchiveEntry.LF_LINK);
                    link.setLinkName(first);
                    tar.putArchiveEntry(link);
                    tar.closeArchiveEntry();
                    linked = true;
                    continue;
                }
                try (InputStream in = new BufferedInputStream(Files.newInputStream(file.getValue()))) {
                    add(tar, name, Files.size(file.getValue()), in);
                }
            }
        }
        if (linked) {
            add(tar, "linked", 0, new ByteArrayInputStream(new byte[0]));
        }
        // tar does not notice an archive that is cut between two files.
        add(tar, "complete", 0, new ByteArrayInputStream(new byte[0]));
        tar.finish();
    }

    private static void add(TarArchiveOutputStream tar, String name, long size, InputStream content)
            throws IOException {
        content.mark(4);
        String start = new String(content.readNBytes(4), StandardCharsets.ISO_8859_1);
        content.reset();
        TarArchiveEntry entry = new TarArchiveEntry(name);
        entry.setSize(size);
        entry.setMode(start.startsWith("#!") || start.equals("\177ELF") ? 0100755 : 0100644);
        tar.putArchiveEntry(entry);
        content.transferTo(tar);
        tar.closeArchiveEntry();
    }
}
