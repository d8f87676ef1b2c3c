package berth.identity;

import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;

/** A site that users are sent to for signing in. */
public interface Provider {
    /** Where to send the browser, which keeps {@code secret} until it comes back. */
    URI start(String secret) throws IOException;

    /** @param answer the parameters that the browser came back with */
    Vouched finish(String secret, Map<String, List<String>> answer) throws IOException;
}
