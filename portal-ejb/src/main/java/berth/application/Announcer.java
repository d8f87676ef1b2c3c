package berth.application;

import berth.dispatch.Job;
import berth.dispatch.JobState;
import berth.dispatch.JobStore;
import berth.dispatch.StudyStore;
import berth.identity.Preferences;
import berth.identity.User;
import berth.identity.UserStore;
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

/** Mails the owner of each job that has ended, if they wish. A sweep is one job. If the portal dies between sending and noting it, a letter goes twice. */
public record Announcer(
        HistoryStore history,
        JobStore store,
        StudyStore studies,
        UserStore users,
        Mail mail,
        Mailer mailer,
        URI portal,
        Clock clock) {
    private static final Log LOG = new Log(Announcer.class);
    private static final int BATCH = 100;
    private static final int MOST_RUNS = 20;

    /** After this a letter is no news. */
    private static final Duration FRESH = Duration.ofDays(1);

    /** @return whether there was anything to tell */
    public boolean step() throws IOException {
        List<Job> ended = history.unannounced(clock.instant().minus(FRESH), BATCH);
        Optional<IOException> failure = Optional.empty();
        for (Job job : ended) {
            try {
                announce(job);
                store.update(job.id(), Job::announced);
            } catch (Mailer.Deferred e) {
                // One full mailbox must not hold up the others' letters.
                failure = Optional.of(e);
            }
        }
        if (failure.isPresent()) {
            throw failure.get();
        }
        return !ended.isEmpty();
    }

    private void announce(Job job) throws IOException {
        User owner = users.find(job.ownerId()).orElseThrow();
        Preferences wishes = owner.preferences();
        if (job.isListed()
                && owner.getsMail(mail, job.state() == JobState.SUCCEEDED)
                && !mailer.send(wishes.language().orElse(Language.EN).speaking(() -> letter(job, wishes)))) {
            LOG.warn("The mail server refuses the letter about job {} to {}", job.id(), wishes.email());
        }
    }

    private Mailer.Letter letter(Job job, Preferences wishes) {
        String time = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm VV")
                .withZone(wishes.zone().orElse(ZoneId.of("UTC")))
                .format(job.endedAt().orElseThrow());
        List<Job> runs = job.isSweep() ? studies.runs(job) : List.of(job);
        List<Object> lines = new ArrayList<>(List.of(job.reason(), "", Message.of("mail.ended", job.queueId(), time)));
        Efficiency.of(runs).ifPresent(use -> lines.add(Message.of("mail.used", use.elapsed(), use.coreHours())));
        runs.stream()
                .filter(run -> job.isSweep() && run.state() != JobState.SUCCEEDED)
                .limit(MOST_RUNS)
                .forEach(run -> lines.add(Message.of(
                        "mail.run", run.runNumber(), Log.line(run.values().toString()), run.reason())));
        lines.addAll(List.of(
                "", portal + "/job.xhtml?id=" + job.id(), "", Message.of("mail.why", portal + "/account.xhtml")));
        return new Mailer.Letter(
                job.id(),
                wishes.email(),
                Log.line(Message.of("mail.subject", job.name(), job.state().inWords())
                        .text()),
                lines.stream().map(Object::toString).collect(Collectors.joining("\n")));
    }
}
