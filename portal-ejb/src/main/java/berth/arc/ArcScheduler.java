package berth.arc;

import berth.description.Output;
import berth.description.WorkPath;
import berth.placement.Reservation;
import berth.scheduler.Admission;
import berth.scheduler.Calls;
import berth.scheduler.Consumption;
import berth.scheduler.Delivery;
import berth.scheduler.Launch;
import berth.scheduler.RemoteFile;
import berth.scheduler.Room;
import berth.scheduler.Scheduler;
import berth.scheduler.Submission;
import berth.scheduler.Ticket;
import berth.settings.Batch;
import berth.text.DataSize;
import berth.text.Xml;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.commons.io.function.IOSupplier;

/** One caller's jobs on a compute element. */
final class ArcScheduler implements Scheduler {
    /** A page that lists a running job's files must not cost a request for each of a thousand directories. */
    private static final int LISTED_DIRECTORIES = 20;

    private final ComputeElement element;
    private final Sessions sessions;
    private final Copies copies;
    private final Handover handover;
    private final Watch watch;
    private final Batch batch;
    private final String account;
    private final Calls calls;

    /** @param memory for how long a job that has run surely stays on the compute element */
    ArcScheduler(
            ArcSettings settings,
            Batch batch,
            String account,
            IOSupplier<String> credential,
            Calls calls,
            Duration memory) {
        this.batch = batch;
        this.account = account;
        this.calls = calls;
        element = new ComputeElement(new Line(settings, credential, calls));
        sessions = new Sessions(element, settings.rest());
        copies = new Copies(element);
        Delegations delegations = new Delegations(element, settings.delegate());
        handover = new Handover(sessions, copies, delegations, memory, Handover.USUAL_TURN);
        watch = new Watch(element, copies, delegations, handover);
    }

    ComputeElement element() {
        return element;
    }

    @Override
    public String account() {
        return account;
    }

    @Override
    public String area() {
        return sessions.area();
    }

    @Override
    public String script(Launch launch) {
        return ArcScript.write(launch, batch);
    }

    @Override
    public boolean requeues() {
        return false;
    }

    @Override
    public void ping() throws IOException {
        if (account.isEmpty()) {
            element.line().knock();
        } else {
            element.ping();
        }
    }

    @Override
    public Map<String, Admission> submit(List<Submission> submissions) {
        return handover.submit(submissions);
    }

    @Override
    public Round observe(List<Ticket> tickets) throws IOException {
        return new Round(watch.observe(tickets), Optional.empty());
    }

    @Override
    public boolean seal(Ticket ticket) throws IOException {
        Optional<String> id = ticket.schedulerId().isPresent()
                ? ticket.schedulerId()
                : copies.take().released(ticket);
        if (id.isEmpty()) {
            return true;
        }
        Session session = element.session(id.get());
        if (session.has(Session.SCRIPT)) {
            session.write(Session.SEAL, "sealed\n");
        }
        return !session.has(Session.control(ticket) + "/claim");
    }

    @Override
    public void cancel(List<Ticket> tickets) throws IOException {
        watch.cancel(tickets);
    }

    @Override
    public Delivery fetch(Ticket ticket, List<Output> outputs, Path results, Room room, boolean patient)
            throws IOException {
        return ticket.schedulerId().isEmpty()
                ? new Delivery(List.of(), List.of())
                : new Harvest(
                                sessions,
                                ticket,
                                element.session(ticket.schedulerId().get()),
                                results,
                                room)
                        .fetch(outputs, patient);
    }

    @Override
    public List<RemoteFile> files(Ticket ticket, Optional<String> only) throws IOException {
        if (ticket.schedulerId().isEmpty()) {
            return List.of();
        }
        Session session = element.session(ticket.schedulerId().get());
        List<RemoteFile> files = new ArrayList<>();
        if (only.map(WorkPath.LOGS::contains).orElse(true)) {
            List<Session.Item> control = session.list(Session.control(ticket));
            for (String log : only.map(List::of).orElse(WorkPath.LOGS)) {
                long size = control.stream()
                        .filter(item -> item.name().equals(log))
                        .mapToLong(Session.Item::size)
                        .sum();
                files.add(new RemoteFile(log, size, Long.toString(size)));
            }
        }
        Tree tree = new Tree(session, Session.work(ticket));
        Optional<Tree.Found> top = tree.find(only.orElse(".")).filter(found -> only.isEmpty() || !found.isDirectory());
        // A listing has no times, so any file may have been written over since the last.
        String now = Instant.now().toString();
        if (top.isPresent()) {
            tree.files(top.get(), RemoteFile.MOST, LISTED_DIRECTORIES)
                    .forEach(file -> files.add(new RemoteFile(file.path(), file.size(), now)));
        }
        return files;
    }

    @Override
    public byte[] read(Ticket ticket, String name, long offset, int length) throws IOException {
        if (length == 0 || ticket.schedulerId().isEmpty()) {
            return new byte[0];
        }
        String directory = WorkPath.LOGS.contains(name) ? Session.control(ticket) : Session.work(ticket);
        return element.session(ticket.schedulerId().get())
                .read(directory + "/" + WorkPath.checked(name), offset, length)
                .orElse(new byte[0]);
    }

    @Override
    public Map<String, Consumption> consumption(List<Ticket> tickets) throws IOException {
        Map<String, Xml> activities = element.activities(tickets.stream()
                .flatMap(ticket -> ticket.schedulerId().stream())
                .toList());
        return tickets.stream()
                .collect(Collectors.toMap(
                        Ticket::token,
                        ticket -> ticket.schedulerId()
                                .map(activities::get)
                                .map(activity -> used(activity, ticket.reservation()))
                                .orElse(Consumption.UNKNOWN)));
    }

    /** The compute element sums the time over the slots, and measures only the first node's processes. Zero is its word for not measured. */
    private static Consumption used(Xml activity, Reservation reservation) {
        Function<String, Optional<Long>> figure = name -> activity.textOf(name)
                .filter(text -> text.matches("[1-9]\\d{0,11}"))
                .map(Long::parseLong);
        boolean whole = !reservation.jobType().usesMpi();
        return new Consumption(
                figure.apply("UsedTotalWallTime")
                        .map(seconds -> Duration.ofSeconds(
                                seconds / figure.apply("RequestedSlots").orElse(1L))),
                figure.apply("UsedTotalCPUTime").filter(any -> whole).map(Duration::ofSeconds),
                figure.apply("UsedMainMemory").filter(any -> whole).map(DataSize::mebibytes),
                activity.children("State").stream()
                        .anyMatch(state -> state.text().matches("arcrest:(FINISHED|FAILED|KILLED|WIPED)")));
    }

    @Override
    public void remove(Ticket ticket) throws IOException {
        element.act("clean", ticket.schedulerId().stream().toList());
    }

    @Override
    public Calls calls() {
        return calls;
    }

    /** The JDK's client closes its connections once nothing refers to it. */
    @Override
    public void close() {}
}
