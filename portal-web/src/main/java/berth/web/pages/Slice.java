package berth.web.pages;

import java.util.List;

/** One page of a long list. {@code previous} and {@code next} are links, or empty text at the ends of the list. */
public record Slice<T>(List<T> items, int first, int last, int total, String previous, String next) {
    /** Returns how many items come before the last page. Only a full page can tell, as each one with a next is. */
    public int beforeLastPage() {
        int size = Math.max(1, items.size());
        return (total - 1) / size * size;
    }
}
