package berth.application;

import java.io.IOException;

/** Sends plain text. */
public interface Mailer {
    /** @param id the same for a letter that is sent again */
    record Letter(String id, String to, String subject, String text) {}

    /** The server answers, and puts this letter off. */
    final class Deferred extends IOException {
        public Deferred(String cause) {
            super(cause);
        }
    }

    /**
     * @return false if the server refuses this letter for good
     * @throws IOException if it may take it later
     */
    boolean send(Letter letter) throws IOException;
}
