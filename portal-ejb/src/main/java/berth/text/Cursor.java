package berth.text;

import java.util.Comparator;
import java.util.Optional;

/**
 * Says where a page of jobs or audit events starts, and in which direction it goes. Both directions follow the sequence
 * number, so an index serves them however long the list is.
 *
 * @param last the sequence number of the last row of the previous page
 */
public record Cursor(boolean oldestFirst, Optional<Long> last) {
    public static final Cursor NEWEST = new Cursor(false, Optional.empty());

    /** Reads the cursor that a client sent, for a list that starts with the newest row. */
    public static Cursor parse(Optional<String> text) {
        Cursor cursor = parseOrFirstPage(false, text.orElse(""));
        if (text.isPresent() && cursor.last().isEmpty()) {
            throw InvalidInput.of("cursor", "value.cursor");
        }
        return cursor;
    }

    /** Reads the cursor in a page's address. Text that is no cursor gives the first page. */
    public static Cursor parseOrFirstPage(boolean oldestFirst, String text) {
        return new Cursor(
                oldestFirst,
                Optional.of(text).filter(given -> given.matches("\\d{1,18}")).map(Long::parseLong));
    }

    /** Returns the cursor of the page that follows the row with this sequence number. */
    public Cursor after(long position) {
        return new Cursor(oldestFirst, Optional.of(position));
    }

    /** Orders sequence numbers as the list shows them. */
    public Comparator<Long> order() {
        return oldestFirst ? Comparator.naturalOrder() : Comparator.reverseOrder();
    }

    /** Returns whether the row with this sequence number is on this page or a later one. */
    public boolean precedes(long position) {
        return last.map(shown -> order().compare(shown, position) < 0).orElse(true);
    }
}
