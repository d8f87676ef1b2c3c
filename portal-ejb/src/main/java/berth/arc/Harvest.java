package berth.arc;

import berth.description.Output;
import berth.description.Place;
import berth.description.WorkPath;
import berth.scheduler.Delivery;
import berth.scheduler.Room;
import berth.scheduler.Ticket;
import berth.text.BadValue;
import berth.text.DataSize;
import berth.text.Message;
import berth.text.Secrets;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Brings one job's logs and outputs back, file by file, and copies those that go to another job. */
final class Harvest {
    private static final String PARTIAL = "resume-";

    /** A file in the session directory. */
    private record Wanted(String location, String name, long size) {}

    private final Sessions sessions;
    private final Ticket ticket;
    private final Session session;
    private final Tree tree;
    private final Path results;
    private final Room room;
    private final Map<String, Wanted> byTarget = new LinkedHashMap<>();
    private final List<Message> problems = new ArrayList<>();

    Harvest(Sessions sessions, Ticket ticket, Session session, Path results, Room room) {
        this.sessions = sessions;
        this.ticket = ticket;
        this.session = session;
        this.tree = new Tree(session, Session.work(ticket));
        this.results = results;
        this.room = room;
    }

    Delivery fetch(List<Output> outputs, boolean patient) throws IOException {
        List<String> missing = new ArrayList<>();
        for (Output output : outputs) {
            if (!output.isPattern()
                    && !WorkPath.LOGS.contains(output.from())
                    && tree.find(output.from()).isEmpty()) {
                missing.add(output.from());
            }
        }
        if (patient && !missing.isEmpty()) {
            return new Delivery(missing, List.of());
        }
        Files.createDirectories(results);
        Map<String, Wanted> logs = logs();
        byTarget.putAll(logs);
        for (Output output : outputs) {
            Wanted log = logs.get(output.from());
            if (log != null) {
                deliver(output, new Tree.Found(log.name(), false, log.size()), List.of(log));
            }
            Optional<Tree.Found> literal = tree.find(output.from());
            for (Tree.Found match : literal.isEmpty() && output.isPattern()
                    ? tree.matching(output.from())
                    : literal.stream().toList()) {
                deliver(
                        output,
                        match,
                        tree.files(match, room.files() + 1, Integer.MAX_VALUE).stream()
                                .map(file -> new Wanted(tree.locate(file.path()), file.path(), file.size()))
                                .toList());
            }
        }
        download();
        return new Delivery(missing, problems.stream().distinct().toList());
    }

    /** A job whose script never started has none, and gets the compute element's reasons in their place. */
    private Map<String, Wanted> logs() throws IOException {
        Map<String, Wanted> logs = new TreeMap<>();
        for (Session.Item item : session.list(Session.control(ticket))) {
            if (WorkPath.LOGS.contains(item.name()) && !item.isDirectory()) {
                logs.put(
                        item.name(), new Wanted(Session.control(ticket) + "/" + item.name(), item.name(), item.size()));
            }
        }
        if (logs.isEmpty() && !session.has(Session.SCRIPT)) {
            problems.add(Message.of("output.fetch-failed", Message.of("arc.wiped")));
        } else if (logs.isEmpty()) {
            Files.writeString(results.resolve(WorkPath.STDOUT), "");
            Files.writeString(
                    results.resolve(WorkPath.STDERR),
                    Aftermath.read(sessions.element(), ticket, session.id(), true)
                            .explanation());
        }
        return logs;
    }

    private void deliver(Output output, Tree.Found match, List<Wanted> files) throws IOException {
        Optional<Place> to = output.to();
        Optional<Sessions.Spot> other = to.isPresent() ? sessions.at(to.get()) : Optional.empty();
        Optional<String> base = other.map(Sessions.Spot::path)
                .or(() -> to.filter(Place.Portal.class::isInstance).map(place -> ((Place.Portal) place).name()));
        if (to.isPresent()
                && (base.isEmpty()
                        || (other.isPresent() && !other.get().tree().session().has(Session.SCRIPT)))) {
            problems.add(Message.of(
                    "output.undelivered", match.path(), Message.of(base.isEmpty() ? "arc.no-paths" : "arc.wiped")));
            return;
        }
        String target = base.map(name -> output.intoDirectory() ? name + "/" + WorkPath.baseName(match.path()) : name)
                .orElse(match.path());
        for (Wanted file : files) {
            try {
                String name =
                        WorkPath.checked(Tree.moved(new Tree.Found(file.name(), false, file.size()), match, target));
                if (other.isPresent()) {
                    other.get()
                            .tree()
                            .session()
                            .replace(other.get().tree().locate(name), file.size(), session.source(file.location()));
                } else {
                    expect(name, file);
                }
            } catch (BadValue e) {
                problems.add(Message.of("output.undelivered", file.name(), e.message()));
            }
        }
    }

    private void expect(String target, Wanted file) {
        if (!byTarget.containsKey(target) && byTarget.size() >= room.files() + WorkPath.LOGS.size()) {
            problems.add(Message.of("output.too-many", room.files()));
        } else if (!byTarget.computeIfAbsent(target, any -> file).equals(file)) {
            problems.add(Message.of("output.same-name", file.name(), target));
        }
    }

    private void download() throws IOException {
        long left = room.bytes();
        int waiting = byTarget.size();
        for (Map.Entry<String, Wanted> each : byTarget.entrySet()) {
            Wanted file = each.getValue();
            waiting--;
            if (file.size() > left) {
                problems.add(Message.of("output.no-room", file.name(), new DataSize(file.size()), waiting));
                break;
            } else if (WorkPath.parents(each.getKey()).anyMatch(byTarget::containsKey)) {
                problems.add(Message.of("output.same-name", file.name(), each.getKey()));
            } else {
                left -= file.size();
                download(file, results.resolve(each.getKey()));
            }
        }
        try (Stream<Path> beside = Files.list(results.resolveSibling(""))) {
            beside.filter(file -> file.getFileName().toString().startsWith(PARTIAL))
                    .forEach(file -> file.toFile().delete());
        }
    }

    /** Goes on from where an earlier try stopped. The file appears under its name only once it is whole. */
    private void download(Wanted file, Path target) throws IOException {
        Path partial = results.resolveSibling(
                PARTIAL + Secrets.sha256(file.location() + " " + file.size()).substring(0, 16));
        try (RandomAccessFile out = new RandomAccessFile(partial.toFile(), "rw")) {
            for (long offset = out.length(); offset < file.size(); offset += Line.PIECE) {
                int length = (int) Math.min(Line.PIECE, file.size() - offset);
                Optional<byte[]> piece =
                        session.read(file.location(), offset, length).filter(bytes -> bytes.length == length);
                if (piece.isEmpty()) {
                    problems.add(Message.of("output.unreadable", file.name()));
                    return;
                }
                out.seek(offset);
                out.write(piece.get());
            }
        }
        Files.createDirectories(target.resolveSibling(""));
        Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
    }
}
