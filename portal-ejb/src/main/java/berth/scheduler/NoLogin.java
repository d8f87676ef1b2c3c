package berth.scheduler;

import java.io.IOException;

/** The cluster may well be up, but one user's key or certificate does not get in. */
public final class NoLogin extends IOException {
    public NoLogin(String cause) {
        super(cause);
    }
}
