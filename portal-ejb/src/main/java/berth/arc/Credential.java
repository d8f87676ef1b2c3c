package berth.arc;

import berth.text.BadValue;
import berth.text.Message;
import java.time.Instant;
import java.util.Optional;

/** What a compute element knows a caller by. Reading one checks its form alone; whether it is genuine is for the compute element to say. */
sealed interface Credential permits Proxy, Token {
    int LONGEST = 64 << 10;

    /** @throws BadValue if the text is neither kind. The message never quotes it */
    static Credential parse(String text) {
        if (text.length() > LONGEST) {
            throw new BadValue("value.too-long", LONGEST);
        }
        return text.contains("-----BEGIN") ? Proxy.parse(text) : Token.parse(text.strip());
    }

    /** Stays the same when the credential is renewed. Jobs belong to it. */
    String identity();

    Instant expiresAt();

    /** Says that it has run out, if it has. */
    default Optional<Message> expiry(Instant now) {
        return Optional.of(Message.of(
                        this instanceof Proxy ? "arc.proxy-expired" : "arc.token-expired", identity(), expiresAt()))
                .filter(any -> !now.isBefore(expiresAt()));
    }
}
