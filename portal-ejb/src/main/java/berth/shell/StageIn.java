package berth.shell;

import berth.description.Input;
import berth.description.Place;
import berth.description.WorkPath;
import berth.scheduler.Admission;
import berth.scheduler.Submission;
import berth.scheduler.Ticket;
import berth.text.Message;
import berth.text.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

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
        String area = Bash.path(submissions.get(0).ticket().area());
        Set<Ticket> whole = new HashSet<>();
        StringBuilder script = new StringBuilder();
        boolean copies = false;
        Map<Object, String> sent = new HashMap<>();
        // A job's parts are removed once it is in place, so those that several jobs need go with the last of them.
        Map<Object, Ticket> lastWith = new HashMap<>();
        for (Submission submission : submissions) {
            for (Path file : inPlace.contains(submission.ticket().token())
                    ? List.<Path>of()
                    : submission.files().values()) {
                lastWith.put(InputArchive.identity(file), submission.ticket());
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
            if (submission.before() == Submission.Before.NOTHING
                    && submission.restoredFrom().isEmpty()
                    && parts.isEmpty()
                    && submission.files().keySet().stream()
                            .noneMatch(name -> WorkPath.LOGS.stream().anyMatch(log -> WorkPath.isWithin(name, log)))
                    && submission.inputs().stream().noneMatch(input -> input.from() instanceof Place.OnCluster)) {
                whole.add(ticket);
            }
            script.append("stage %s %s %s"
                    .formatted(
                            submission
                                    .restoredFrom()
                                    .map(time -> Long.toString(time.toEpochMilli()))
                                    .orElse("-"),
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
                FUNCTIONS + "receive " + area + " " + Instant.now().toEpochMilli() + "\nhurry " + area
                        + whole.stream()
                                .map(ticket -> " " + ticket.token() + " " + ticket.jobId())
                                .collect(Collectors.joining())
                        + "\n" + script,
                out -> InputArchive.pack(
                        submissions.stream()
                                .filter(each -> !inPlace.contains(each.ticket().token()))
                                .toList(),
                        whole,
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
                Object identity = InputArchive.identity(file.getValue());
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
}
