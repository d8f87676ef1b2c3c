package berth.application;

import berth.text.InvalidInput;
import berth.text.Spelling;
import java.util.Locale;

/** The ways to make a new job from an old one. */
public enum Repeat {
    /** All of it, with the same inputs. */
    AGAIN,
    /** From a copy of its working directory. Of a sweep, the runs that timed out. */
    CONTINUE,
    /** Within its sweep: one run, or all that did not succeed. */
    RETRY;

    public static Repeat parse(String text) {
        return InvalidInput.naming("how", () -> Spelling.constant(values(), text));
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
