package berth.web.pages;

import berth.text.BundleGroup;
import berth.text.Language;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Named;
import java.util.ResourceBundle;

/** Looks up the pages' texts in the language of the request. Pages use it as {@code t['key']}. */
@Dependent
public class Texts {
    private static final BundleGroup BUNDLES = new BundleGroup(
            Texts.class.getClassLoader(),
            "berth.web.texts",
            "admin",
            "clusters",
            "common",
            "connect",
            "files",
            "form",
            "guide",
            "jobs",
            "plot",
            "results");

    @Produces
    @Named("t")
    static ResourceBundle all() {
        return BUNDLES.in(Language.current());
    }

    public static String of(String key) {
        return all().getString(key);
    }
}
