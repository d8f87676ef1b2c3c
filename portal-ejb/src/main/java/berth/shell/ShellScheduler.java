package berth.shell;

import berth.description.Output;
import berth.placement.Reservation;
import berth.scheduler.Admission;
import berth.scheduler.Calls;
import berth.scheduler.Consumption;
import berth.scheduler.CutOff;
import berth.scheduler.Delivery;
import berth.scheduler.Launch;
import berth.scheduler.Observation;
import berth.scheduler.RemoteFile;
import berth.scheduler.Room;
import berth.scheduler.Scheduler;
import berth.scheduler.Submission;
import berth.scheduler.Ticket;
import berth.text.DataSize;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.commons.io.function.IORunnable;

/** A {@link Scheduler} that keeps a control directory for each job, so that it runs once and its ending outlasts the batch system's memory. */
public final class ShellScheduler implements Scheduler {
    /** Accounting is asked up to this many times as often as the list of jobs. */
    private static final int ACCOUNTING_PACE = 5;

    private final WorkingArea area;
    private final BatchSystem system;
    private final Listings listings;
    private final String account;
    private final IORunnable ping;
    private long nextAccounting = System.nanoTime();

    public ShellScheduler(Shell shell, BatchSystem system, String account, String area) {
        this(shell, system, account, area, system::ping);
    }

    public ShellScheduler(Shell shell, BatchSystem system, String account, String area, IORunnable ping) {
        this(new ShellArea(shell, area.replaceFirst("(?<=.)/+$", "")), system, account, ping);
    }

    public ShellScheduler(WorkingArea area, BatchSystem system, String account) {
        this(area, system, account, system::ping);
    }

    private ShellScheduler(WorkingArea area, BatchSystem system, String account, IORunnable ping) {
        this.ping = ping;
        this.area = area;
        this.system = system;
        this.listings = new Listings(system);
        this.account = account;
    }

    @Override
    public String account() {
        return account;
    }

    @Override
    public String area() {
        return area.path();
    }

    @Override
    public String script(Launch launch) {
        return BatchScript.write(launch, system.dialect(launch));
    }

    @Override
    public boolean requeues() {
        return true;
    }

    @Override
    public void ping() throws IOException {
        ping.run();
    }

    @Override
    public Map<String, Admission> submit(List<Submission> submissions) throws IOException {
        Map<String, Admission> admissions = new HashMap<>();
        Supplier<List<Submission>> open = () -> submissions.stream()
                .filter(each -> !admissions.containsKey(each.ticket().token()))
                .toList();
        try {
            if (submissions.stream().anyMatch(each -> each.before() == Submission.Before.SUBMITTED)) {
                Map<String, List<BatchSystem.Copy>> listed = listings.fresh();
                submissions.forEach(each -> listed.getOrDefault(each.ticket().token(), List.of()).stream()
                        .findFirst()
                        .ifPresent(copy -> admissions.put(copy.token(), new Admission.Taken(copy.id()))));
            }
            if (!open.get().isEmpty()) {
                admissions.putAll(area.stage(open.get()));
            }
        } catch (IOException e) {
            open.get().forEach(each -> admissions.put(each.ticket().token(), new Admission.Later(CutOff.by(e))));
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
        Function<Ticket, Optional<List<BatchSystem.Copy>>> copies =
                ticket -> listed.map(all -> all.getOrDefault(ticket.token(), List.of()));
        Map<String, Trace> traces = area.traces(
                tickets,
                ticket -> copies.apply(ticket)
                        .filter(own -> own.stream().allMatch(copy -> copy.status() instanceof BatchSystem.Over))
                        .isPresent());
        List<Evidence> all = tickets.stream()
                .map(ticket -> {
                    Trace trace = Objects.requireNonNull(traces.get(ticket.token()));
                    return new Evidence(
                            ticket,
                            trace,
                            trace.claim().flatMap(id -> system.killIn(trace.stderr(), id)),
                            system.failuresIn(trace.stderr()),
                            copies.apply(ticket),
                            List.of());
                })
                .toList();
        if (all.stream()
                .map(Evidence::trace)
                .anyMatch(trace -> trace.exitCode().isPresent() && !trace.endedByItself())) {
            listings.expectChange();
        }
        Optional<Map<String, List<BatchSystem.Copy>>> accounts =
                accounts(all.stream().filter(Evidence::needsAccounting).toList(), listed.isPresent());
        Map<String, Observation> observations = new HashMap<>();
        Set<String> standing = Elements.standing(listed.orElse(Map.of()), accounts.orElse(Map.of()));
        for (Evidence evidence : all) {
            String token = evidence.ticket().token();
            (evidence.needsAccounting()
                            ? accounts.map(known -> evidence.with(
                                    Elements.accountsOf(evidence, known.getOrDefault(token, List.of()), standing)))
                            : Optional.of(evidence))
                    .flatMap(Evidence::observation)
                    .ifPresent(observation -> observations.put(token, observation));
        }
        return new Round(observations, listings.trouble());
    }

    /** By token, in one call. Empty if it is too soon to ask again. */
    private Optional<Map<String, List<BatchSystem.Copy>>> accounts(List<Evidence> ended, boolean withListing)
            throws IOException {
        List<String> ids = ended.stream()
                .flatMap(evidence -> Elements.unstartedIn(evidence).or(evidence::id).stream())
                .distinct()
                .toList();
        if (ids.isEmpty()) {
            return Optional.of(Map.of());
        } else if (!withListing && System.nanoTime() - nextAccounting < 0) {
            return Optional.empty();
        }
        nextAccounting = System.nanoTime() + system.listingInterval().toNanos() / ACCOUNTING_PACE;
        return Optional.of(system.history(ids).stream().collect(Collectors.groupingBy(BatchSystem.Copy::token)));
    }

    @Override
    public boolean seal(Ticket ticket) throws IOException {
        return area.seal(List.of(ticket)).equals(List.of(Trace.SEAL));
    }

    @Override
    public void cancel(List<Ticket> tickets) throws IOException {
        try {
            area.seal(tickets);
        } finally {
            // A full disk stops the seal, and must not keep the job running.
            system.cancel(tickets);
            List<String> runs =
                    tickets.stream().filter(Ticket::isRun).map(Ticket::token).toList();
            if (!runs.isEmpty()) {
                system.cancelListed(listings.copiesOf(runs));
            }
            listings.expectChange();
        }
    }

    @Override
    public Map<String, Consumption> consumption(List<Ticket> tickets) throws IOException {
        Optional<Map<String, Consumption>> accounted = system.accounted(tickets);
        Map<String, Consumption> used = new HashMap<>(accounted.orElse(Map.of()));
        List<Ticket> others = tickets.stream()
                .filter(ticket -> !used.containsKey(ticket.token()))
                .toList();
        Map<String, Consumption> noted = others.isEmpty() ? Map.of() : area.noted(others);
        for (Ticket ticket : others) {
            Consumption own = Objects.requireNonNull(noted.get(ticket.token()));
            Reservation reserved = ticket.reservation();
            used.put(
                    ticket.token(),
                    new Consumption(
                            own.elapsed(),
                            own.cpu().filter(any -> !reserved.jobType().usesMpi() || system.keepsRanksAsChildren()),
                            own.peakMemory().map(all -> new DataSize(all.bytes() / reserved.ranks())),
                            accounted.isEmpty()));
        }
        return used;
    }

    @Override
    public Delivery fetch(Ticket ticket, List<Output> outputs, Path results, Room room, boolean patient)
            throws IOException {
        return area.fetch(ticket, outputs, results, room, patient);
    }

    @Override
    public List<RemoteFile> files(Ticket ticket, Optional<String> only) throws IOException {
        return area.files(ticket, only);
    }

    @Override
    public byte[] read(Ticket ticket, String name, long offset, int length) throws IOException {
        return area.read(ticket, name, offset, length);
    }

    @Override
    public void remove(Ticket ticket) throws IOException {
        area.remove(ticket);
    }

    @Override
    public Calls calls() {
        return area.calls();
    }

    @Override
    public void close() {
        area.close();
    }
}
