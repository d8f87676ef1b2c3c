package berth.web.pages;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.enterprise.context.RequestScoped;
import jakarta.faces.context.ExternalContext;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.net.URLEncoder;

/**
 * Makes the links that sort and page a list. PrimeFaces would do both by Ajax, and keep the order and the page in the
 * Faces view, where a bookmark, Back and a poll cannot find them.
 */
@Named
@RequestScoped
public class ListLinks {
    @Inject
    ExternalContext external;

    /**
     * Returns "ascending", "descending" or, if the list is not sorted by this column, "unsorted".
     *
     * @param initially the column's order while the address asks for none, or empty text
     */
    public String orderOf(String column, String initially) {
        String sort = new Query(external).text("sort");
        if (sort.isEmpty() && !initially.isEmpty()) {
            return initially;
        }
        return sort.equals(column) ? "ascending" : sort.equals("-" + column) ? "descending" : "unsorted";
    }

    /** Returns the address of the first page in this column's order, or the other way round if it has that order. */
    public String sortedBy(String column, String initially) {
        String sort = (orderOf(column, initially).equals("ascending") ? "-" : "") + column;
        return new Query(external).firstPage("sort") + "sort=" + URLEncoder.encode(sort, UTF_8);
    }

    /** Returns the address of the first page, to which a {@code cursor} or {@code from} can be appended. */
    public String getFirstPage() {
        return new Query(external).firstPage();
    }
}
