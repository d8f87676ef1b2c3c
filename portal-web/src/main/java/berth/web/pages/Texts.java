package berth.web.pages;

import java.util.Locale;
import java.util.ResourceBundle;

/** The pages' own texts, for the beans. */
final class Texts {
    private Texts() {}

    static String of(String key) {
        return ResourceBundle.getBundle("berth.web.texts", Locale.ROOT).getString(key);
    }
}
