package berth.runtime;

import berth.application.WorkDue;
import berth.application.connections.Connections;
import berth.application.submit.AutomaticMoves;
import berth.application.users.CredentialEmails;
import berth.application.users.ExternalUsers;
import berth.application.users.JobEndEmails;
import berth.dispatch.NodeLeases;
import berth.dispatch.RepeatingTask;
import berth.job.sweep.SweepProgress;
import berth.mail.SmtpMailer;
import berth.settings.CurrentSettings;
import berth.settings.Settings;
import berth.text.Causes;
import berth.text.Log;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadFactory;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * Runs the work that belongs to no cluster: following sweeps and chains, moving jobs, sending email, and rechecking users in LDAP.
 * Only the leading node does it. Each node also gives up the leases of its own connections that have ended.
 */
@Singleton
class BackgroundTasks {
    private static final Log LOG = new Log(BackgroundTasks.class);
    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(3);
    private static final Duration MAIL_RETRY_DELAY = Duration.ofMinutes(1);
    private static final Duration REMINDER_PERIOD = Duration.ofMinutes(1);
    private static final Duration CONNECTION_PERIOD = Duration.ofSeconds(5);
    private static final Duration RECHECK_POLL = Duration.ofSeconds(1);

    private final SweepProgress sweeps;
    private final Supplier<Optional<JobEndEmails>> jobEndEmails;
    private final CredentialEmails credentialEmails;
    private final ExternalUsers externalUsers;
    private final Connections connections;
    private final AutomaticMoves moves;
    private final NodeLeases nodeLeases;
    private final CurrentSettings settings;
    private final ThreadFactory threads;
    private final Clock clock;

    private final List<RepeatingTask> workers = new CopyOnWriteArrayList<>();
    private final List<RepeatingTask> wokenBySweeps = new CopyOnWriteArrayList<>();
    private volatile boolean stopping;
    private Instant lastRecheck = Instant.MIN;
    private boolean directoryDown;
    private Instant nextMail = Instant.MIN;

    @Inject
    BackgroundTasks(
            SweepProgress sweeps,
            Supplier<Optional<JobEndEmails>> jobEndEmails,
            CredentialEmails credentialEmails,
            ExternalUsers externalUsers,
            Connections connections,
            AutomaticMoves moves,
            NodeLeases nodeLeases,
            CurrentSettings settings,
            ThreadFactory threads,
            Clock clock) {
        this.sweeps = sweeps;
        this.jobEndEmails = jobEndEmails;
        this.credentialEmails = credentialEmails;
        this.externalUsers = externalUsers;
        this.connections = connections;
        this.moves = moves;
        this.nodeLeases = nodeLeases;
        this.settings = settings;
        this.threads = threads;
        this.clock = clock;
    }

    void start() {
        wokenBySweeps.add(repeat("studies", Duration.ofMillis(500), Duration.ofSeconds(2), sweeps::step));
        repeat("moves", AutomaticMoves.PERIOD, AutomaticMoves.PERIOD, moves::step);
        repeat("users", RECHECK_POLL, RECHECK_POLL, this::recheckUsers);
        wokenBySweeps.add(repeat(
                "mail",
                Duration.ofSeconds(1),
                Duration.ofSeconds(5),
                () -> jobEndEmails.get().filter(this::send).isPresent()));
        repeat("reminders", REMINDER_PERIOD, REMINDER_PERIOD, this::sendReminders);
        start(new RepeatingTask(threads, "connections", CONNECTION_PERIOD, CONNECTION_PERIOD, () -> {
            connections.releaseEnded();
            return false;
        }));
    }

    /** @param task returns whether it found work, which keeps the delay short */
    private RepeatingTask repeat(String name, Duration minDelay, Duration maxDelay, BooleanSupplier task) {
        return start(
                new RepeatingTask(threads, name, minDelay, maxDelay, () -> nodeLeases.leads() && task.getAsBoolean()));
    }

    private RepeatingTask start(RepeatingTask worker) {
        worker.start();
        workers.add(worker);
        return worker;
    }

    /**
     * A round starts twice per {@code recheck} period, so that a change takes effect within that period even if a round
     * is slow.
     */
    private boolean recheckUsers() {
        Instant now = clock.instant();
        if (now.isBefore(lastRecheck.plus(settings.get().signIn().recheck().dividedBy(2)))) {
            return false;
        }
        try {
            externalUsers.recheckAll(() -> !stopping);
            directoryDown = false;
        } catch (IOException e) {
            if (!directoryDown) {
                LOG.warn("The directory of users does not answer: {}", Causes.of(e));
            }
            directoryDown = true;
        }
        lastRecheck = now;
        return false;
    }

    private boolean send(JobEndEmails emails) {
        try {
            return clock.instant().isAfter(nextMail) && emails.step();
        } catch (IOException e) {
            LOG.warn("Mail could not be sent, and will be tried again: {}", Causes.of(e));
            nextMail = clock.instant().plus(MAIL_RETRY_DELAY);
            return false;
        }
    }

    private boolean sendReminders() {
        Settings now = settings.get();
        try {
            if (now.mail().isPresent()) {
                credentialEmails.step(
                        now.mail().get(), new SmtpMailer(now.mail().get()), now.publicAddress());
            }
        } catch (IOException e) {
            LOG.warn("A reminder could not be sent, and will be tried again: {}", Causes.of(e));
        }
        return false;
    }

    void wake(@Observes WorkDue.ForSweepsAndChains work) {
        wokenBySweeps.forEach(RepeatingTask::wake);
    }

    void stop() {
        stopping = true;
        Instant deadline = clock.instant().plus(STOP_TIMEOUT);
        workers.forEach(RepeatingTask::stop);
        workers.forEach(worker -> worker.awaitEnd(deadline));
    }
}
