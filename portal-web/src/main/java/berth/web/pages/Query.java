package berth.web.pages;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.job.JobId;
import jakarta.faces.context.ExternalContext;
import java.net.URLEncoder;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the parameters of a page's request, from its address or from a posted form. */
public record Query(ExternalContext external) {
    /** Returns the parameter without surrounding white space, or empty text if it is absent. */
    public String text(String name) {
        return external.getRequestParameterMap()
                .getOrDefault(name, "")
                .replace("\0", "")
                .strip();
    }

    /** Returns the parameter as it was sent, for the name of a file, which may begin or end with a space. */
    public String exact(String name) {
        return external.getRequestParameterMap().getOrDefault(name, "");
    }

    public JobId jobId(String name) {
        return new JobId(text(name));
    }

    /** Returns a test for texts that contain every word of the parameter {@code q}, in any case. */
    public Predicate<String> search() {
        List<String> words = List.of(text("q").toLowerCase(Locale.ROOT).split("\\s+"));
        return text -> words.stream().allMatch(text.toLowerCase(Locale.ROOT)::contains);
    }

    /** Returns the page of a list that starts at the index in the parameter {@code from}. */
    public <T> Slice<T> slice(List<T> all, int size) {
        int from = Math.min(all.size(), from());
        return slice(all.subList(from, Math.min(all.size(), from + size)), all.size(), size);
    }

    /** Returns how many items of a list come before the page that the address asks for. */
    public int from() {
        return text("from").matches("\\d{1,9}") ? Integer.parseInt(text("from")) : 0;
    }

    /** @param items the page that starts at {@link #from}, of a list with {@code total} items */
    public <T> Slice<T> slice(List<T> items, int total, int size) {
        int from = Math.min(total, from());
        String others = "?"
                + passOn(
                        "id", "state", "source", "dn", "code", "name", "month", "q", "filter", "sort", "x", "y",
                        "series", "logx", "logy")
                + "from=";
        int to = from + items.size();
        return new Slice<>(
                items,
                from + 1,
                to,
                total,
                from > 0 ? others + Math.max(0, from - size) : "",
                to < total ? others + to : "");
    }

    /** Returns the start of a query string that passes these parameters on. It is empty or ends in an ampersand. */
    public String passOn(String... names) {
        return Stream.of(names)
                .filter(name -> !text(name).isEmpty())
                .map(name -> name + "=" + URLEncoder.encode(text(name), UTF_8) + "&")
                .collect(Collectors.joining());
    }
}
