package berth.application.users;

import berth.application.jobs.HistoryStore;
import berth.identity.Preferences;
import berth.identity.User;
import berth.identity.UserStore;
import berth.identity.keys.ClusterAccount;
import berth.identity.keys.ClusterAccountStore;
import berth.job.HistoryEntry;
import berth.settings.Mail;
import berth.text.Language;
import berth.text.Message;
import berth.text.Secrets;
import java.io.IOException;
import java.net.URI;
import java.time.Clock;
import java.time.Instant;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Emails users about their logins, if their preferences ask for failures: once when their jobs on a cluster begin to wait
 * for a login, and once before their SSH certificate expires. A restart repeats the first kind.
 */
public final class CredentialEmails {
    private record Wait(String userId, String cluster) {}

    private final HistoryStore history;
    private final UserStore users;
    private final ClusterAccountStore accounts;
    private final Clock clock;
    private final Set<Wait> announced = new HashSet<>();
    private Instant renewalsAnnouncedUntil;

    public CredentialEmails(HistoryStore history, UserStore users, ClusterAccountStore accounts, Clock clock) {
        this.history = history;
        this.users = users;
        this.accounts = accounts;
        this.clock = clock;
        renewalsAnnouncedUntil = clock.instant();
    }

    public void step(Mail mail, Mailer mailer, URI portal) throws IOException {
        String page = portal + "/account.xhtml";
        Map<Wait, HistoryEntry> waits = history.lockedOut().stream()
                .collect(Collectors.toMap(
                        job -> new Wait(job.ownerId(), job.cluster()), job -> job, (first, other) -> first));
        announced.retainAll(waits.keySet());
        for (Map.Entry<Wait, HistoryEntry> wait : waits.entrySet()) {
            HistoryEntry job = wait.getValue();
            Message text = Message.of(
                    "mail.held",
                    job.id(),
                    job.waitingFor().<Object>map(cause -> cause).orElse(""),
                    page);
            if (!announced.contains(wait.getKey())
                    && send(mail, mailer, job.ownerId(), Message.of("mail.held-subject", job.cluster()), text, page)) {
                announced.add(wait.getKey());
            }
        }
        Instant now = clock.instant();
        for (ClusterAccount account : accounts.dueForRenewal(renewalsAnnouncedUntil, now)) {
            String cluster = account.login().cluster();
            Message text =
                    Message.of("mail.expiring", cluster, account.expiresAt().orElseThrow(), page);
            send(mail, mailer, account.userId(), Message.of("mail.expiring-subject", cluster), text, page);
        }
        renewalsAnnouncedUntil = now;
    }

    /** Returns false if the user's mailbox is full, which must not delay the emails to others. */
    private boolean send(Mail mail, Mailer mailer, String userId, Message subject, Message text, String page)
            throws IOException {
        User user = users.find(userId).orElseThrow();
        Preferences preferences = user.preferences();
        try {
            if (user.getsMail(mail, false)) {
                mailer.send(preferences
                        .language()
                        .orElse(Language.EN)
                        .callWith(() -> new Mailer.Email(
                                Secrets.random(20),
                                preferences.email(),
                                subject.text(),
                                text + "\n\n" + Message.of("mail.why", page))));
            }
            return true;
        } catch (Mailer.Deferred e) {
            return false;
        }
    }
}
