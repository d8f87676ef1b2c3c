package berth.text;

import java.util.Locale;
import java.util.Optional;
import java.util.ResourceBundle;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The languages that Berth speaks. A thread speaks English, unless it works for somebody who reads another. */
public enum Language {
    // The bundles with no suffix are English, and asking for the root keeps the machine's own locale out of it.
    EN(Locale.ROOT),
    RU(Locale.forLanguageTag("ru"));

    private static final ThreadLocal<Language> CURRENT = ThreadLocal.withInitial(() -> EN);

    /** Gives the thread its earlier language back. */
    public interface Scope extends AutoCloseable {
        @Override
        void close();
    }

    private final Locale locale;

    Language(Locale locale) {
        this.locale = locale;
    }

    public static Language current() {
        return CURRENT.get();
    }

    /** From a tag such as {@code ru-RU} or a locale such as {@code ru_RU.UTF-8}. */
    public static Optional<Language> named(String tag) {
        return Stream.of(values())
                .filter(each -> tag.strip().matches("(?is)" + each + "([-_.].*)?"))
                .findFirst();
    }

    public Scope enter() {
        Language before = current();
        CURRENT.set(this);
        return () -> CURRENT.set(before);
    }

    public <T> T speaking(Supplier<T> work) {
        Scope scope = enter();
        try {
            return work.get();
        } finally {
            scope.close();
        }
    }

    public ResourceBundle bundle(String name, ClassLoader loader) {
        return ResourceBundle.getBundle(name, locale, loader);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
