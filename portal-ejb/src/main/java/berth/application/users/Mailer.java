package berth.application.users;

import java.io.IOException;

/** Sends plain-text email. */
public interface Mailer {
    /** @param id stays the same when the email is sent again, so that mail programs can drop the duplicate */
    record Email(String id, String to, String subject, String text) {}

    /** The mail server is up, but has deferred this one email. */
    final class Deferred extends IOException {
        public Deferred(String cause) {
            super(cause);
        }
    }

    /**
     * @return false if the server rejects this email permanently
     * @throws IOException if a later attempt may succeed
     */
    boolean send(Email email) throws IOException;
}
