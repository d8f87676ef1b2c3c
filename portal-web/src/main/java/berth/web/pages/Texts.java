package berth.web.pages;

import berth.text.Language;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Named;
import java.util.ResourceBundle;

/** The pages' own texts, in the language of the request. */
@Dependent
public class Texts {
    @Produces
    @Named("t")
    static ResourceBundle all() {
        return Language.current().bundle("berth.web.texts", Texts.class.getClassLoader());
    }

    static String of(String key) {
        return all().getString(key);
    }
}
