package berth.application;

import berth.dispatch.Job;
import berth.identity.Preferences;
import berth.identity.Throttle;
import berth.identity.User;
import berth.identity.UserStore;
import berth.settings.Mail;
import berth.text.Language;
import berth.text.Message;
import java.io.IOException;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;

/** Mails those whose jobs wait for a key or a credential, if they wish to hear of failures: once a day for each cluster, and again after a restart. */
public final class Reminder {
    private final HistoryStore history;
    private final UserStore users;
    private final Mail mail;
    private final Mailer mailer;
    private final URI portal;
    private final Clock clock;
    private final Throttle letters;

    public Reminder(HistoryStore history, UserStore users, Mail mail, Mailer mailer, URI portal, Clock clock) {
        this.history = history;
        this.users = users;
        this.mail = mail;
        this.mailer = mailer;
        this.portal = portal;
        this.clock = clock;
        letters = new Throttle(1, Duration.ofDays(1), clock);
    }

    public void step() throws IOException {
        for (Job job : history.lockedOut()) {
            User owner = users.find(job.ownerId()).orElseThrow();
            Preferences wishes = owner.preferences();
            String key = owner.id() + "/" + job.cluster();
            if (owner.getsMail(mail, false) && letters.take(key).isEmpty()) {
                try {
                    mailer.send(wishes.language().orElse(Language.EN).speaking(() -> letter(job, wishes.email())));
                } catch (IOException e) {
                    letters.giveBack(key);
                    // One full mailbox must not hold up the others' letters.
                    if (!(e instanceof Mailer.Deferred)) {
                        throw e;
                    }
                }
            }
        }
    }

    private Mailer.Letter letter(Job job, String address) {
        String account = portal + "/account.xhtml";
        return new Mailer.Letter(
                job.id() + "." + clock.instant().getEpochSecond(),
                address,
                Message.of("mail.held-subject", job.cluster()).text(),
                Message.of(
                                "mail.held",
                                job.id(),
                                job.waitingFor().<Object>map(cause -> cause).orElse(""),
                                account) + "\n\n" + Message.of("mail.why", account));
    }
}
