package berth.web.pages.manual;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.commonmark.ext.gfm.tables.TableCell;
import org.commonmark.node.AbstractVisitor;
import org.commonmark.node.Link;

/**
 * The manual's pages, and the pictures and examples that they link to. Each has the path that it has in the project, so
 * the same relative links work in a checkout and in the portal.
 */
public final class Manual {
    static final String FRONT_PAGE = "README.md";

    /** An item in the list of pages. */
    public record Entry(String path, String title) {}

    private final Map<String, byte[]> files;
    private final List<Entry> contents;

    Manual(Map<String, byte[]> files) {
        this.files = Map.copyOf(files);
        contents = Stream.of(Stream.of(FRONT_PAGE), listedOnFrontPage().stream(), paths())
                .flatMap(paths -> paths)
                .filter(Manual::isMarkdown)
                .distinct()
                .flatMap(path -> markdown(path).map(page -> new Entry(path, page.title())).stream())
                .toList();
    }

    static boolean isMarkdown(String path) {
        return path.endsWith(".md");
    }

    static boolean isPicture(String path) {
        return path.endsWith(".png");
    }

    private Stream<String> paths() {
        return files.keySet().stream().sorted();
    }

    private List<String> listedOnFrontPage() {
        List<String> listed = new ArrayList<>();
        markdown(FRONT_PAGE)
                .ifPresent(page -> page.accept(new AbstractVisitor() {
                    @Override
                    public void visit(Link link) {
                        if (link.getParent() instanceof TableCell) {
                            listed.add(link.getDestination());
                        }
                    }
                }));
        return listed;
    }

    /** Returns the Markdown pages, in the order of the front page's table. Those that it leaves out come last. */
    List<Entry> contents() {
        return contents;
    }

    Optional<byte[]> bytes(String path) {
        return Optional.ofNullable(files.get(path));
    }

    Optional<String> text(String path) {
        return bytes(path).filter(any -> !isPicture(path)).map(bytes -> new String(bytes, UTF_8));
    }

    Optional<MarkdownPage> markdown(String path) {
        return text(path).filter(any -> isMarkdown(path)).map(text -> new MarkdownPage(path, text));
    }

    /** Returns the paths of all files in a directory and below it. */
    List<String> filesUnder(String directory) {
        return paths().filter(path -> path.startsWith(directory + "/")).toList();
    }
}
