package berth.runtime;

import berth.application.Announcer;
import berth.application.HistoryStore;
import berth.application.Reminder;
import berth.dispatch.Duties;
import berth.dispatch.JobFiles;
import berth.dispatch.JobStore;
import berth.dispatch.Studies;
import berth.dispatch.StudyStore;
import berth.dispatch.Worker;
import berth.identity.UserStore;
import berth.mail.SmtpMailer;
import berth.scheduler.Lane;
import berth.settings.Settings;
import berth.text.Causes;
import berth.text.Log;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadFactory;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The work that belongs to no cluster, and that one node does for all: following sweeps and chains, and sending mail. */
@ApplicationScoped
public class Errands {
    private static final Log LOG = new Log(Errands.class);
    private static final Duration LONGEST_STOP = Duration.ofSeconds(3);
    private static final Duration AFTER_MAIL_FAILURE = Duration.ofMinutes(1);

    private static final Duration REMINDERS = Duration.ofMinutes(1);

    @Inject
    Settings settings;

    @Inject
    JobStore store;

    @Inject
    StudyStore studies;

    @Inject
    HistoryStore history;

    @Inject
    UserStore users;

    private volatile List<Worker> workers = List.of();
    private Instant nextMail = Instant.MIN;

    void start(Duties duties, Consumer<Lane> wake, ThreadFactory threads) {
        Studies steps = new Studies(store, studies, new JobFiles(settings.jobs()), Clock.systemUTC(), wake);
        Worker follower = new Worker(
                threads,
                "studies",
                Duration.ofMillis(500),
                Duration.ofSeconds(2),
                () -> duties.leads() && steps.step());
        Optional<Worker> postman = settings.mail()
                .map(mail -> new Announcer(
                        history,
                        store,
                        studies,
                        users,
                        mail,
                        new SmtpMailer(mail),
                        settings.publicAddress(),
                        Clock.systemUTC()))
                .map(announcer -> new Worker(
                        threads,
                        "mail",
                        Duration.ofSeconds(1),
                        Duration.ofSeconds(5),
                        () -> duties.leads() && announce(announcer)));
        Optional<Worker> reminders = settings.mail()
                .map(mail -> new Reminder(
                        history, users, mail, new SmtpMailer(mail), settings.publicAddress(), Clock.systemUTC()))
                .map(reminder -> new Worker(
                        threads, "reminders", REMINDERS, REMINDERS, () -> duties.leads() && remind(reminder)));
        workers = Stream.of(Optional.of(follower), postman, reminders)
                .flatMap(Optional::stream)
                .toList();
        workers.forEach(Worker::start);
    }

    private boolean announce(Announcer announcer) {
        try {
            return Instant.now().isAfter(nextMail) && announcer.step();
        } catch (IOException e) {
            LOG.warn("Mail could not be sent, and will be tried again: {}", Causes.of(e));
            nextMail = Instant.now().plus(AFTER_MAIL_FAILURE);
            return false;
        }
    }

    private static boolean remind(Reminder reminder) {
        try {
            reminder.step();
        } catch (IOException e) {
            LOG.warn("A reminder could not be sent, and will be tried again: {}", Causes.of(e));
        }
        return false;
    }

    void wake() {
        workers.forEach(Worker::wake);
    }

    void stop() {
        Instant deadline = Instant.now().plus(LONGEST_STOP);
        workers.forEach(Worker::stop);
        workers.forEach(worker -> worker.awaitEnd(deadline));
    }
}
