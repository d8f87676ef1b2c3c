package berth.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.description.Output;
import berth.description.Place;
import berth.description.WorkPath;
import berth.dispatch.JobFiles;
import berth.scheduler.Delivery;
import berth.scheduler.Room;
import berth.scheduler.Ticket;
import berth.text.BadValue;
import berth.text.DataSize;
import berth.text.Message;
import berth.text.Secrets;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;

/** Brings one job's logs and outputs back in one archive, and copies those that stay on the cluster. */
final class StageOut {
    private static final String FUNCTIONS = Bash.resource(StageOut.class, "stage-out.sh");

    /** Enough for the header of one file, and for the end of the archive. */
    private static final int HEADER = 1 << 20;

    private final Room room;
    private final List<Output> outputs;
    private final Path results;
    private final List<String> missing = new ArrayList<>();
    private final List<Message> problems = new ArrayList<>();
    /** For each name in the archive, the names to store it under. */
    private final Map<String, List<String>> expected = new LinkedHashMap<>();

    private final Map<String, String> sourceOfTarget = new HashMap<>();

    private final List<Large> large = new ArrayList<>();
    private boolean tooMany;
    private long left;

    /** @param facts its size and time */
    private record Large(String name, String path, String facts, List<String> targets) {
        String partialName() {
            return "resume-" + Secrets.sha256(name + facts).substring(0, 16);
        }
    }

    StageOut(List<Output> outputs, Path results, Room room) {
        this.room = room;
        this.left = room.bytes();
        this.outputs = outputs;
        this.results = results;
        WorkPath.LOGS.forEach(log -> expect(log, log));
    }

    Delivery fetch(Shell shell, Ticket ticket, boolean patient) throws IOException {
        StringBuilder script = new StringBuilder(FUNCTIONS)
                .append("enter %s %s\n"
                        .formatted(Bash.path(ticket.controlDirectory()), Bash.path(ticket.workingDirectory())));
        outputs.stream()
                .filter(output -> !output.isPattern())
                .forEach(output -> script.append("require ")
                        .append(Bash.quote(output.from()))
                        .append('\n'));
        script.append(patient ? "insist\n" : "");
        boolean copies = false;
        for (int i = 0; i < outputs.size(); i++) {
            Output output = outputs.get(i);
            String from = Bash.quote(output.from()) + (output.isPattern() ? " pattern " : " literal ");
            if (output.to().orElse(null) instanceof Place.OnCluster remote) {
                script.append("each " + from + (output.intoDirectory() ? "copy_into " : "copy_as ")
                        + Bash.path(remote.path()) + "\n");
                copies = true;
            } else {
                script.append("each " + from + "list " + i + "\n");
            }
        }
        if (shell.call(
                false,
                script + "send " + LargeFiles.PART + "\n",
                payload -> {},
                this::read,
                copies ? StageIn.WHILE_COPYING : Shell.PATIENCE)) {
            fetchLarge(new LargeFiles(shell));
        }
        return new Delivery(missing, problems);
    }

    /** What has come is kept until all have, so that a later try begins with none again. */
    private void fetchLarge(LargeFiles transfer) throws IOException {
        // A file that has changed since leaves a part that nothing would complete.
        deleteBeside("resume-", large.stream().map(Large::partialName).collect(Collectors.toSet()));
        for (Large file : large) {
            long size = Long.parseLong(file.facts().replaceFirst(" .*", ""));
            if (size > left) {
                problems.add(
                        Message.of("output.no-room", file.name().replaceFirst("^\\./", ""), new DataSize(size), 0));
            } else {
                left -= size;
                Path partial = results.resolveSibling(file.partialName());
                transfer.fetch(file.path(), size, partial);
                publish(partial, file.name(), file.targets());
            }
        }
        deleteBeside("resume-", Set.of());
    }

    private void deleteBeside(String prefix, Set<String> kept) throws IOException {
        try (Stream<Path> beside = Files.list(results.resolveSibling(""))) {
            beside.filter(file -> file.getFileName().toString().startsWith(prefix)
                            && !kept.contains(file.getFileName().toString()))
                    .forEach(file -> file.toFile().delete());
        }
    }

    private void large(String name, String path, String facts) throws IOException {
        if (!facts.matches("\\d{1,18} .*")) {
            throw new IOException("unexpected reply while fetching outputs");
        }
        Optional.ofNullable(expected.remove(name))
                .ifPresent(targets -> large.add(new Large(name, path, facts, targets)));
    }

    /** @return whether it came as far as the files */
    private boolean read(Reply reply) throws IOException {
        for (String kind = reply.next(); !kind.equals("incomplete"); kind = reply.next()) {
            switch (kind) {
                case "missing" -> missing.add(reply.next());
                case "outside" -> problems.add(Message.of("output.outside", reply.next()));
                case "undelivered" ->
                    problems.add(Message.of(
                            "output.undelivered", reply.next(), reply.next().strip()));
                case "file", "log" ->
                    listed(outputs.get(Integer.parseInt(reply.next())), reply.next(), reply.next(), kind.equals("log"));
                case "large" -> large(reply.next(), reply.next(), reply.next());
                case "sums" -> {
                    Path sums = JobFiles.clusterSums(results);
                    Files.createDirectories(sums.resolveSibling(""));
                    Files.writeString(sums, reply.next() + "\n");
                }
                case "archive" -> {
                    unpack(reply);
                    return true;
                }
                default -> throw new IOException("unexpected reply while fetching outputs");
            }
        }
        return false;
    }

    /** @param match what the output's name or pattern matched: the file itself, or a directory above it */
    private void listed(Output output, String match, String file, boolean isLog) {
        String renamed = output.to()
                .map(to -> ((Place.Portal) to).name()
                        + (output.intoDirectory() ? "/" + WorkPath.baseName(match) : "")
                        + file.substring(match.length()))
                .orElse(file);
        try {
            // The archive has the logs under their bare names, and every other file after "./".
            expect(isLog ? WorkPath.baseName(file) : file, WorkPath.checked(renamed));
        } catch (BadValue e) {
            problems.add(Message.of("output.undelivered", file, e.message()));
        }
    }

    private void expect(String file, String target) {
        if (sourceOfTarget.size() >= room.files() + WorkPath.LOGS.size() && !sourceOfTarget.containsKey(target)) {
            if (!tooMany) {
                problems.add(Message.of("output.too-many", room.files()));
            }
            tooMany = true;
            return;
        }
        String earlier = sourceOfTarget.putIfAbsent(target, file);
        if (earlier == null) {
            expected.computeIfAbsent(file, any -> new ArrayList<>()).add(target);
        } else if (!earlier.equals(file)) {
            problems.add(Message.of("output.same-name", file, target));
        }
    }

    private void unpack(Reply reply) throws IOException {
        Files.createDirectories(results);
        // What a portal that was killed left behind. A worker that has lost its lease only fails for it.
        deleteBeside("partial-", Set.of());
        Metered stream = new Metered(reply.rest());
        stream.allow(HEADER);
        TarArchiveInputStream tar = new TarArchiveInputStream(stream, 512, UTF_8.name());

        for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
            // Only the names worked out above are ever written, whatever the archive says.
            List<String> targets = entry.isFile() && !entry.isSparse() ? expected.remove(entry.getName()) : null;
            if (targets != null && entry.getSize() > left) {
                problems.add(Message.of(
                        "output.no-room",
                        entry.getName().replaceFirst("^\\./", ""),
                        new DataSize(entry.getSize()),
                        expected.size()));
                return;
            }
            stream.allow(entry.getSize() + HEADER);
            if (targets != null) {
                left -= entry.getSize();
                store(tar, entry.getName(), targets);
            } else if (!entry.isSparse()) {
                tar.transferTo(OutputStream.nullOutputStream());
            }
            stream.allow(HEADER);
        }
        if (!reply.next().equals("sent")) {
            throw new EOFException("a file could not be read to its end");
        }
        expected.keySet().forEach(file -> problems.add(Message.of("output.unreadable", file)));
    }

    /** A file appears under its name only once it is whole. */
    private void store(InputStream content, String file, List<String> targets) throws IOException {
        Path partial = results.resolveSibling("partial-" + Secrets.random(12));
        try {
            Files.copy(content, partial);
            publish(partial, file, targets);
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    private void publish(Path whole, String file, List<String> targets) throws IOException {
        for (String target : targets) {
            if (WorkPath.parents(target).anyMatch(sourceOfTarget::containsKey)) {
                problems.add(Message.of("output.same-name", file, target));
                continue;
            }
            Path path = results.resolve(target);
            Files.createDirectories(path.getParent());
            Path link = Files.createLink(results.resolveSibling("partial-" + Secrets.random(12)), whole);
            Files.move(link, path, StandardCopyOption.ATOMIC_MOVE);
            // A rename does nothing if the target is this very file, from an earlier try.
            Files.deleteIfExists(link);
        }
    }
}
