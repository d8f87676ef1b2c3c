package berth.placement;

import java.util.Locale;

/** From best to worst. */
public enum Verdict {
    FITS,
    UNKNOWN,
    NO;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
