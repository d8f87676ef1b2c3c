package berth.web.pages;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.job.JobId;
import berth.text.Cursor;
import jakarta.faces.context.ExternalContext;
import jakarta.servlet.http.HttpServletRequest;
import java.net.URLEncoder;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the parameters of a page's request, from its address or from a posted form. */
public record Query(ExternalContext external) {
    /** In the audit log {@code from} is a day, and is passed on. */
    private static final Pattern NOT_PASSED_ON = Pattern.compile("|[^=]*=|from=\\d+|(cursor|expired)=.*");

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

    /** Returns the rows in the order that the parameter {@code sort} asks for. */
    public <T> List<T> sorted(List<T> rows, Sorting<T> sorting) {
        return sorting.sorted(rows, text("sort"));
    }

    /** Returns the page of a list that starts at the index in the parameter {@code from}. */
    public <T> Slice<T> slice(List<T> all, int size) {
        int from = from(all.size(), size);
        return slice(all.subList(from, Math.min(all.size(), from + size)), all.size(), size);
    }

    /**
     * Returns how many items of a list come before the page that the address asks for. An address past the end gets the
     * last page, since the list may have shrunk after the link was made.
     */
    public int from(int total, int size) {
        int from = text("from").matches("\\d{1,9}") ? Integer.parseInt(text("from")) : 0;
        return from < total ? from : Math.max(0, total - 1) / size * size;
    }

    /** @param items the page that starts at {@link #from}, of a list with {@code total} items */
    public <T> Slice<T> slice(List<T> items, int total, int size) {
        int from = from(total, size);
        int to = from + items.size();
        String page = firstPage() + "from=";
        return new Slice<>(
                items,
                from + 1,
                to,
                total,
                from > 0 ? page + Math.max(0, from - size) : "",
                to < total ? page + to : "");
    }

    /**
     * Returns the place in a list that the database pages. A cursor that cannot be read gives the first page.
     *
     * @param timeColumn the value of the parameter {@code sort} that asks for the oldest first
     */
    public Cursor cursor(String timeColumn) {
        return Cursor.parseOrFirstPage(text("sort").equals(timeColumn), text("cursor"));
    }

    /**
     * Returns this page's address without its place in the list and without these parameters, for more to be appended.
     * It reads only the address, so that no field of a posted form gets into a link.
     */
    String firstPage(String... without) {
        String address = Objects.requireNonNullElse(((HttpServletRequest) external.getRequest()).getQueryString(), "");
        return Stream.of(address.split("&", -1))
                .filter(pair -> !NOT_PASSED_ON.matcher(pair).matches())
                .filter(pair -> Stream.of(without).noneMatch(name -> pair.startsWith(name + "=")))
                .map(pair -> pair + "&")
                .collect(Collectors.joining("", "?", ""));
    }

    /** Returns the start of a query string that passes these parameters on. It is empty or ends in an ampersand. */
    public String passOn(String... names) {
        return Stream.of(names)
                .filter(name -> !text(name).isEmpty())
                .map(name -> name + "=" + URLEncoder.encode(text(name), UTF_8) + "&")
                .collect(Collectors.joining());
    }
}
