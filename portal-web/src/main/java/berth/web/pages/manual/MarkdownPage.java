package berth.web.pages.manual;

import java.net.URI;
import java.util.List;
import java.util.Map;
import org.commonmark.Extension;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.ext.heading.anchor.HeadingAnchorExtension;
import org.commonmark.node.Heading;
import org.commonmark.node.Node;
import org.commonmark.node.Visitor;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;
import org.commonmark.renderer.text.TextContentRenderer;

/** Renders one Markdown file as GitHub does, with links that stay in the portal. HTML in the file is shown as text. */
final class MarkdownPage {
    private static final List<Extension> EXTENSIONS =
            List.of(TablesExtension.create(), HeadingAnchorExtension.create());
    private static final Parser PARSER = Parser.builder().extensions(EXTENSIONS).build();

    private final String path;
    private final Node document;

    MarkdownPage(String path, String text) {
        this.path = path;
        document = PARSER.parse(text);
    }

    void accept(Visitor visitor) {
        document.accept(visitor);
    }

    String title() {
        return document.getFirstChild() instanceof Heading heading
                ? TextContentRenderer.builder().build().render(heading).strip().replace("\"", "")
                : path;
    }

    String html() {
        return HtmlRenderer.builder()
                .extensions(EXTENSIONS)
                .escapeHtml(true)
                .sanitizeUrls(true)
                .percentEncodeUrls(true)
                .attributeProviderFactory(context -> (node, tag, attributes) -> adapt(tag, attributes))
                .build()
                .render(document);
    }

    private void adapt(String tag, Map<String, String> attributes) {
        attributes.computeIfPresent("href", (name, target) -> addressOf(target));
        attributes.computeIfPresent("src", (name, target) -> addressOf(target));
        // These may scroll sideways, which the keyboard can do only if they take the focus.
        if (tag.equals("pre") || tag.equals("table")) {
            attributes.put("tabindex", "0");
        }
    }

    private String addressOf(String target) {
        URI link = URI.create(target);
        if (link.isAbsolute() || link.getPath().isEmpty()) {
            return target;
        }
        URI file = URI.create(path).resolve(link);
        return (Manual.isPicture(file.getPath()) ? "manual-file?path=" : "manual.xhtml?page=")
                + file.getRawPath().replaceFirst("/$", "")
                + (file.getRawFragment() == null ? "" : "#" + file.getRawFragment());
    }
}
