package berth.web.pages;

import berth.application.Profile;
import berth.identity.Preferences;
import berth.text.Language;
import berth.text.Node;
import jakarta.annotation.PostConstruct;
import jakarta.enterprise.context.RequestScoped;
import jakarta.faces.context.ExternalContext;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The part of the account page in which users choose their language, zone, theme and mail. */
@Named
@RequestScoped
public class PreferencesPage {
    @Inject
    Profile profile;

    @Inject
    Feedback feedback;

    @Inject
    ExternalContext external;

    private final Map<String, String> values = new HashMap<>();

    @PostConstruct
    void load() {
        JsonObject stored = profile.me().preferences().toJson();
        stored.keySet().forEach(key -> values.put(key, stored.getString(key)));
    }

    /** The page is fetched anew, so that it is in the new language. */
    public void save() throws IOException {
        Map<String, String> typed = new HashMap<>(external.getRequestParameterMap());
        typed.keySet().retainAll(Preferences.KEYS);
        values.putAll(typed);
        feedback.attempt("preferences", "", () -> {
            profile.prefer(Node.of(typed));
            external.redirect("account.xhtml?saved=preferences");
        });
    }

    public Map<String, String> getValues() {
        return values;
    }

    /** Their words, by their names. */
    public Map<String, String> choices(String key) {
        List<String> names = switch (key) {
            case "language" ->
                Stream.of(Language.values()).map(Language::toString).toList();
            case "theme" -> Preferences.THEMES;
            default -> Preferences.OCCASIONS;
        };
        Map<String, String> choices =
                new LinkedHashMap<>(key.equals("notify") ? Map.of() : Map.of("", Texts.of("prefs.browser")));
        names.forEach(name -> choices.put(name, Texts.of("prefs." + key + "." + name)));
        return choices;
    }

    public List<String> getZones() {
        return ZoneId.getAvailableZoneIds().stream()
                .filter(zone -> zone.matches("UTC|(?!Etc|SystemV)\\w+/.*"))
                .sorted()
                .toList();
    }

    public boolean isMailing() {
        return profile.sendsMail();
    }
}
