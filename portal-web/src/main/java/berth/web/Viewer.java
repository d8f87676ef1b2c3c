package berth.web;

import berth.identity.Preferences;
import berth.text.Language;
import jakarta.servlet.http.HttpServletRequest;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How whoever sent a request wants to be answered: as they have chosen, or else as their browser or program says.
 *
 * @param theme empty text leaves it to the browser
 */
public record Viewer(Language language, ZoneId zone, String theme) {
    public static final ZoneId UTC = ZoneId.of("UTC");

    private static final String PREFERENCES = "berth.preferences";

    /** The pages' script sets it. */
    private static final String ZONE_COOKIE = "berth-zone";

    /** Only for a session. A program that has a token gets the same words whatever its user chooses for the pages. */
    public static void prefers(HttpServletRequest request, Preferences preferences) {
        request.setAttribute(PREFERENCES, preferences);
    }

    public static Viewer of(HttpServletRequest request) {
        Preferences chosen = request.getAttribute(PREFERENCES) instanceof Preferences known ? known : new Preferences();
        return new Viewer(
                chosen.language().or(() -> accepted(request)).orElse(Language.EN),
                chosen.zone()
                        .or(() -> Stream.ofNullable(request.getCookies())
                                .flatMap(Stream::of)
                                .filter(cookie -> cookie.getName().equals(ZONE_COOKIE))
                                .flatMap(cookie -> Preferences.zoneNamed(cookie.getValue()).stream())
                                .findFirst())
                        .orElse(UTC),
                chosen.theme());
    }

    private static Optional<Language> accepted(HttpServletRequest request) {
        try {
            return Locale.LanguageRange.parse(Objects.requireNonNullElse(request.getHeader("Accept-Language"), "en"))
                    .stream()
                    .filter(range -> range.getWeight() > 0)
                    .flatMap(range -> Language.named(range.getRange()).stream())
                    .findFirst();
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            return Optional.empty();
        }
    }
}
