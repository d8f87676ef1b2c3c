package berth.cli;

import berth.dispatch.JobState;
import berth.text.Causes;
import berth.text.Language;
import berth.text.Times;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.text.MessageFormat;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.ResourceBundle;
import java.util.stream.Stream;

/** The command line's own words, in the thread's {@link Language}. */
final class Texts {
    private Texts() {}

    static String of(String key, Object... arguments) {
        return new MessageFormat(bundle("texts").getString(key), Locale.ROOT)
                .format(Stream.of(arguments)
                        .map(each -> each instanceof Duration time ? Times.inWords(time) : each.toString())
                        .toArray());
    }

    /** The headings of a table. */
    static List<String> columns(String key) {
        return List.of(of(key).split("\\|", -1));
    }

    /** A fixed word of the API. Its lists are open, so one that has no translation stays as it is. */
    static String word(String word) {
        return bundle("texts").containsKey("word." + word) ? of("word." + word) : word;
    }

    static String state(String state) {
        return Language.current() == Language.EN
                ? state
                : JobState.parse(state).inWords().text();
    }

    static String whyUnreadable(IOException failure) {
        if (failure instanceof NoSuchFileException) {
            return of("local.missing");
        }
        return Causes.of(failure);
    }

    static ResourceBundle bundle(String name) {
        return Language.current().bundle("berth.cli." + name, Texts.class.getClassLoader());
    }
}
