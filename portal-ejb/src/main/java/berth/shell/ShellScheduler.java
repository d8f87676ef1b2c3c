package berth.shell;

import berth.description.Output;
import berth.description.WorkPath;
import berth.scheduler.Admission;
import berth.scheduler.Delivery;
import berth.scheduler.Launch;
import berth.scheduler.Observation;
import berth.scheduler.Scheduler;
import berth.scheduler.Submission;
import berth.scheduler.Ticket;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** A {@link Scheduler} that keeps a control directory for each job, so that it runs once and its ending outlasts the batch system's memory. */
public final class ShellScheduler implements Scheduler {
    private static final String CONTROL = Bash.resource(ShellScheduler.class, "control.sh");

    private final Shell shell;
    private final BatchSystem system;
    private final Listings listings;
    private final String account;
    private final String area;

    public ShellScheduler(Shell shell, BatchSystem system, String account, String area) {
        this.shell = shell;
        this.system = system;
        this.listings = new Listings(system);
        this.account = account;
        this.area = area.replaceFirst("(?<=.)/+$", "");
    }

    @Override
    public String account() {
        return account;
    }

    @Override
    public String area() {
        return area;
    }

    @Override
    public String script(Launch launch) {
        return BatchScript.write(launch, system.dialect(launch));
    }

    @Override
    public Map<String, Admission> submit(List<Submission> submissions) throws IOException {
        Map<String, Admission> admissions = new HashMap<>();
        Supplier<List<Submission>> open = () -> submissions.stream()
                .filter(each -> !admissions.containsKey(each.ticket().token()))
                .toList();
        if (submissions.stream().anyMatch(Submission::retry)) {
            Map<String, List<BatchSystem.Copy>> listed = listings.fresh();
            submissions.forEach(each -> listed.getOrDefault(each.ticket().token(), List.of()).stream()
                    .findFirst()
                    .ifPresent(copy -> admissions.put(copy.token(), new Admission.Taken(copy.id()))));
        }
        if (!open.get().isEmpty()) {
            admissions.putAll(StageIn.stage(shell, open.get()));
        }
        if (!open.get().isEmpty()) {
            admissions.putAll(
                    system.submit(open.get().stream().map(Submission::ticket).toList()));
        }
        listings.expectChange();
        return admissions;
    }

    @Override
    public Round observe(List<Ticket> tickets) throws IOException {
        // The listing comes first: a job that it no longer shows has by then written all that it will.
        Optional<Map<String, List<BatchSystem.Copy>>> listed = listings.ifDue();
        Predicate<Ticket> gone =
                ticket -> listed.filter(copies -> copies.getOrDefault(ticket.token(), List.of()).stream()
                                .allMatch(copy -> copy.status() instanceof BatchSystem.Over))
                        .isPresent();
        Map<String, Trace> traces = traces(tickets, gone);
        Optional<Map<String, List<BatchSystem.Copy>>> known =
                listed.isPresent() ? Optional.of(withHistory(listed.get(), tickets, traces)) : listed;
        Map<String, Observation> observations = new HashMap<>();
        for (Ticket ticket : tickets) {
            Trace trace = Objects.requireNonNull(traces.get(ticket.token()));
            if (trace.exitCode().isPresent() && !trace.endedByItself()) {
                listings.expectChange();
            }
            new Evidence(
                            ticket,
                            trace,
                            trace.claim().flatMap(id -> system.killIn(trace.stderr(), id)),
                            known.map(copies -> copies.getOrDefault(ticket.token(), List.of())))
                    .observation()
                    .ifPresent(observation -> observations.put(ticket.token(), observation));
        }
        return new Round(observations, listings.trouble());
    }

    private Map<String, Trace> traces(List<Ticket> tickets, Predicate<Ticket> gone) throws IOException {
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

    private Map<String, List<BatchSystem.Copy>> withHistory(
            Map<String, List<BatchSystem.Copy>> listed, List<Ticket> tickets, Map<String, Trace> traces)
            throws IOException {
        List<Ticket> unexplained = tickets.stream()
                .filter(ticket -> !listed.containsKey(ticket.token())
                        && ticket.schedulerId().isPresent())
                .filter(ticket ->
                        !Objects.requireNonNull(traces.get(ticket.token())).endedByItself())
                .toList();
        Map<String, List<BatchSystem.Copy>> all = new HashMap<>(listed);
        if (!unexplained.isEmpty()) {
            // Accounting lags, and may still call a job running that the scheduler has dropped. Only its endings count.
            system.history(unexplained).stream()
                    .filter(copy -> copy.status() instanceof BatchSystem.Over)
                    .forEach(copy -> all.putIfAbsent(copy.token(), List.of(copy)));
        }
        return all;
    }

    @Override
    public boolean seal(Ticket ticket) throws IOException {
        return sealAll(List.of(ticket)).equals(List.of(Trace.SEAL));
    }

    private List<String> sealAll(List<Ticket> tickets) throws IOException {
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
    public void cancel(List<Ticket> tickets) throws IOException {
        try {
            sealAll(tickets);
        } finally {
            // A full disk stops the seal, and must not keep the job running.
            system.cancel(tickets);
            listings.expectChange();
        }
    }

    @Override
    public Delivery fetch(Ticket ticket, List<Output> outputs, Path results, boolean patient) throws IOException {
        return new StageOut(outputs, results).fetch(shell, ticket, patient);
    }

    @Override
    public Map<String, Long> logSizes(Ticket ticket) throws IOException {
        String script = WorkPath.LOGS.stream()
                .map(log -> "log_size " + logPath(ticket, log) + "\n")
                .collect(Collectors.joining());
        return shell.run(
                CONTROL + script,
                reply -> Map.of(
                        WorkPath.STDOUT, Long.parseLong(reply.next()), WorkPath.STDERR, Long.parseLong(reply.next())));
    }

    @Override
    public byte[] readLog(Ticket ticket, String name, long offset, int length) throws IOException {
        return shell.run(
                CONTROL + "log_part " + logPath(ticket, name) + " " + offset + " " + length,
                reply -> reply.rest().readNBytes(length));
    }

    private static String logPath(Ticket ticket, String name) {
        return Bash.path(ticket.controlDirectory() + "/" + name);
    }

    @Override
    public void close() {
        shell.close();
    }
}
