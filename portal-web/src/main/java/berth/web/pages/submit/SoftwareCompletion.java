package berth.web.pages.submit;

import berth.application.clusters.ClusterOverviews;
import berth.catalogue.Softenv;
import berth.catalogue.Versions;
import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Completes the last word in the job form's software field from the modules that the user can load. */
@Named
@RequestScoped
public class SoftwareCompletion {
    static final int MAX_SUGGESTIONS = 30;

    @Inject
    ClusterOverviews overviews;

    public List<String> complete(String typed) {
        return suggestions(typed, overviews.software());
    }

    public int getMaxSuggestions() {
        return MAX_SUGGESTIONS;
    }

    /**
     * Returns the texts that the field could have, each with the earlier words unchanged. Names that start with the last
     * word come first, and newer versions before older ones.
     */
    static List<String> suggestions(String typed, List<Softenv> software) {
        int start = typed.length();
        while (start > 0 && !Character.isWhitespace(typed.charAt(start - 1)) && typed.charAt(start - 1) != ',') {
            start--;
        }
        String earlierWords = typed.substring(0, start);
        String word = lowerCase(typed.substring(start));
        if (word.isEmpty()) {
            return List.of();
        }
        List<Softenv> found = software.stream()
                .filter(each -> lowerCase(each.label()).contains(word))
                .sorted(Comparator.comparing(
                                (Softenv each) -> !lowerCase(each.label()).startsWith(word))
                        .thenComparing(Softenv::name, String.CASE_INSENSITIVE_ORDER)
                        .thenComparing(each -> each.version().orElse(""), (a, b) -> Versions.compare(b, a)))
                .toList();
        List<String> names = found.stream()
                .flatMap(each -> lowerCase(each.name()).contains(word)
                        ? Stream.of(each.name(), each.label())
                        : Stream.of(each.label()))
                .distinct()
                .toList();
        // The versions of the first few programs would push all other programs off the list.
        if (names.size() > MAX_SUGGESTIONS) {
            names = found.stream()
                    .map(each -> lowerCase(each.name()).contains(word) ? each.name() : each.label())
                    .distinct()
                    .toList();
        }
        // One more than is shown makes the component say that there are more.
        return names.stream()
                .limit(MAX_SUGGESTIONS + 1)
                .map(name -> earlierWords + name)
                .toList();
    }

    private static String lowerCase(String text) {
        return text.toLowerCase(Locale.ROOT);
    }
}
