package berth.settings;

import java.util.Locale;

/** Whose account a cluster's jobs run as. */
public enum LoginMethod {
    /** The portal's own, for everybody. */
    SHARED,
    /** The one in which the user has installed the key that Berth made for them. */
    KEY,
    /** The one that an admin has given the user. */
    CERTIFICATE,
    /** The one that a site maps the user's own proxy or token to. */
    CREDENTIAL;

    public boolean isPersonal() {
        return this != SHARED;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
