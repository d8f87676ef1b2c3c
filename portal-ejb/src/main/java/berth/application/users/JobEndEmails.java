package berth.application.users;

import berth.application.jobs.Efficiency;
import berth.application.jobs.HistoryStore;
import berth.identity.Preferences;
import berth.identity.User;
import berth.identity.UserStore;
import berth.job.HistoryEntry;
import berth.job.Job;
import berth.job.JobState;
import berth.job.JobStore;
import berth.job.sweep.SweepStore;
import berth.settings.Mail;
import berth.text.Language;
import berth.text.Log;
import berth.text.Message;
import java.io.IOException;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Emails the owner of each job or sweep that has ended, if their preferences ask for it. If the portal dies between
 * sending an email and recording that, the email is sent twice.
 */
public record JobEndEmails(
        HistoryStore history,
        JobStore store,
        SweepStore sweeps,
        UserStore users,
        Mail mail,
        Mailer mailer,
        URI portal,
        Clock clock) {
    private static final Log LOG = new Log(JobEndEmails.class);
    private static final int BATCH_SIZE = 100;
    private static final int MAX_LISTED_RUNS = 20;

    /** A job that ended longer ago than this is not worth an email. */
    private static final Duration MAX_AGE = Duration.ofDays(1);

    /** Sends the emails that are due, and returns whether any job had ended. */
    public boolean step() throws IOException {
        List<HistoryEntry> ended = history.unannounced(clock.instant().minus(MAX_AGE), BATCH_SIZE);
        Optional<IOException> failure = Optional.empty();
        for (HistoryEntry job : ended) {
            try {
                announce(job);
                store.updateEntry(job.id(), HistoryEntry::announced);
            } catch (Mailer.Deferred e) {
                // One full mailbox must not delay the emails to other users.
                failure = Optional.of(e);
            }
        }
        if (failure.isPresent()) {
            throw failure.get();
        }
        return !ended.isEmpty();
    }

    private void announce(HistoryEntry job) throws IOException {
        User owner = users.find(job.ownerId()).orElseThrow();
        Preferences preferences = owner.preferences();
        if (job.isListed()
                && owner.getsMail(mail, job.state() == JobState.SUCCEEDED)
                && !mailer.send(preferences.language().orElse(Language.EN).callWith(() -> compose(job, preferences)))) {
            LOG.warn("The mail server refuses the email about job {} to {}", job.id(), preferences.email());
        }
    }

    private Mailer.Email compose(HistoryEntry job, Preferences preferences) {
        String time = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm VV")
                .withZone(preferences.zone().orElse(ZoneId.of("UTC")))
                .format(job.endedAt().orElseThrow());
        List<Job> runs = sweeps.jobsOf(job);
        List<Object> lines = new ArrayList<>(List.of(job.reason(), "", Message.of("mail.ended", job.queueId(), time)));
        Efficiency.of(runs).ifPresent(use -> lines.add(Message.of("mail.used", use.elapsed(), use.coreHours())));
        runs.stream()
                .filter(run -> job.isSweep() && run.state() != JobState.SUCCEEDED)
                .limit(MAX_LISTED_RUNS)
                .forEach(run -> lines.add(Message.of(
                        "mail.run", run.runNumber(), Log.line(run.values().toString()), run.reason())));
        lines.addAll(List.of(
                "", portal + "/job.xhtml?id=" + job.id(), "", Message.of("mail.why", portal + "/account.xhtml")));
        return new Mailer.Email(
                job.id(),
                preferences.email(),
                Log.line(Message.of("mail.subject", job.name(), job.state().inWords())
                        .text()),
                lines.stream().map(Object::toString).collect(Collectors.joining("\n")));
    }
}
