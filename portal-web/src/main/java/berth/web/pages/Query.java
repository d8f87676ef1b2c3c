package berth.web.pages;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.faces.context.ExternalContext;
import java.net.URLEncoder;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The parameters of the address of a page. */
record Query(ExternalContext external) {
    /** Empty text if it is absent. */
    String text(String name) {
        return external.getRequestParameterMap()
                .getOrDefault(name, "")
                .replace("\0", "")
                .strip();
    }

    /** Whether each word of the parameter {@code q} is in the text. */
    Predicate<String> search() {
        List<String> words = List.of(text("q").toLowerCase(Locale.ROOT).split("\\s+"));
        return text -> words.stream().allMatch(text.toLowerCase(Locale.ROOT)::contains);
    }

    /** The part of a list that the parameter {@code from} asks for. */
    <T> Slice<T> slice(List<T> all, int size) {
        int from = Math.min(all.size(), text("from").matches("\\d{1,9}") ? Integer.parseInt(text("from")) : 0);
        String others = "?" + repeat("id", "state", "source", "dn", "code", "name", "q") + "from=";
        int to = Math.min(all.size(), from + size);
        return new Slice<>(
                all.subList(from, to),
                from + 1,
                to,
                all.size(),
                from > 0 ? others + Math.max(0, from - size) : "",
                to < all.size() ? others + to : "");
    }

    /** Those of these parameters that are given, each followed by an ampersand. */
    String repeat(String... names) {
        return Stream.of(names)
                .filter(name -> !text(name).isEmpty())
                .map(name -> name + "=" + URLEncoder.encode(text(name), UTF_8) + "&")
                .collect(Collectors.joining());
    }
}
