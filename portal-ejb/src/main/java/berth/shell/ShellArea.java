package berth.shell;

import berth.description.Output;
import berth.scheduler.Admission;
import berth.scheduler.Calls;
import berth.scheduler.Consumption;
import berth.scheduler.Delivery;
import berth.scheduler.RemoteFile;
import berth.scheduler.Room;
import berth.scheduler.Submission;
import berth.scheduler.Ticket;
import berth.text.DataSize;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A {@link WorkingArea} that is reached through bash. */
record ShellArea(Shell shell, String path) implements WorkingArea {
    private static final String CONTROL = Bash.resource(ShellArea.class, "control.sh");

    /** As bash's {@code times} prints it, in any locale. */
    private static final Pattern CPU_TIME = Pattern.compile("(\\d{1,9})m(\\d{1,2})[.,](\\d{3})s");

    @Override
    public Map<String, Admission> stage(List<Submission> submissions) throws IOException {
        return StageIn.stage(shell, submissions);
    }

    @Override
    public Map<String, Trace> traces(List<Ticket> tickets, Predicate<Ticket> gone) throws IOException {
        String script = tickets.stream()
                .map(ticket -> "trace " + Bash.path(ticket.controlDirectory()) + (gone.test(ticket) ? " gone\n" : "\n"))
                .collect(Collectors.joining());
        return shell.run(CONTROL + script, reply -> {
            Map<String, Trace> traces = new HashMap<>();
            for (Ticket ticket : tickets) {
                traces.put(ticket.token(), Trace.read(reply));
            }
            return traces;
        });
    }

    @Override
    public List<String> seal(List<Ticket> tickets) throws IOException {
        String script = tickets.stream()
                .map(ticket -> "attempt seal " + Bash.path(ticket.controlDirectory()) + " " + Trace.SEAL + "\n")
                .collect(Collectors.joining());
        return shell.run(CONTROL + script, reply -> {
            List<String> holders = new ArrayList<>();
            while (holders.size() < tickets.size()) {
                holders.add(reply.succeeded());
            }
            return holders;
        });
    }

    @Override
    public Delivery fetch(Ticket ticket, List<Output> outputs, Path results, Room room, boolean patient)
            throws IOException {
        return new StageOut(outputs, results, room).fetch(shell, ticket, patient);
    }

    @Override
    public List<RemoteFile> files(Ticket ticket, Optional<String> only) throws IOException {
        String command = only.map(name -> "describe " + directories(ticket) + Bash.quote(name))
                .orElse("survey " + directories(ticket) + RemoteFile.MOST);
        return shell.run(CONTROL + command + "\nsay ''", reply -> {
            List<RemoteFile> files = new ArrayList<>();
            for (String name = reply.next(); !name.isEmpty(); name = reply.next()) {
                String[] facts = reply.next().split(" ", 2);
                files.add(new RemoteFile(name, Math.max(0, Long.parseLong(facts[0])), facts[1]));
            }
            return files;
        });
    }

    @Override
    public byte[] read(Ticket ticket, String name, long offset, int length) throws IOException {
        return shell.run(
                CONTROL + "part_of " + directories(ticket) + Bash.quote(name) + " " + offset + " " + length,
                reply -> reply.rest().readNBytes(length));
    }

    private static String directories(Ticket ticket) {
        return Bash.path(ticket.controlDirectory()) + " " + Bash.path(ticket.workingDirectory()) + " ";
    }

    @Override
    public Map<String, Consumption> noted(List<Ticket> tickets) throws IOException {
        String script = tickets.stream()
                .map(ticket -> "noted " + Bash.path(ticket.controlDirectory()) + "\n")
                .collect(Collectors.joining());
        return shell.run(CONTROL + script, reply -> {
            Map<String, Consumption> noted = new HashMap<>();
            for (Ticket ticket : tickets) {
                String times = reply.next();
                noted.put(
                        ticket.token(),
                        new Consumption(
                                number(times.lines().findFirst().orElse("")).map(Duration::ofSeconds),
                                CPU_TIME.matcher(times)
                                        .results()
                                        .map(time -> Duration.ofMinutes(Long.parseLong(time.group(1)))
                                                .plusMillis(Long.parseLong(time.group(2) + time.group(3))))
                                        .reduce(Duration::plus),
                                number(reply.next()).map(kibibytes -> new DataSize(kibibytes << 10)),
                                true));
            }
            return noted;
        });
    }

    private static Optional<Long> number(String text) {
        return Optional.of(text.strip())
                .filter(digits -> digits.matches("\\d{1,10}"))
                .map(Long::parseLong);
    }

    @Override
    public void remove(Ticket ticket) throws IOException {
        shell.call(
                false,
                CONTROL + "attempt remove " + directories(ticket),
                payload -> {},
                Reply::succeeded,
                StageIn.WHILE_COPYING);
    }

    @Override
    public Calls calls() {
        return shell.calls();
    }

    @Override
    public void close() {
        shell.close();
    }
}
