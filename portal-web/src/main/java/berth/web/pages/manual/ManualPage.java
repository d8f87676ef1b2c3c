package berth.web.pages.manual;

import berth.web.pages.Query;
import berth.web.pages.Texts;
import jakarta.annotation.PostConstruct;
import jakarta.enterprise.context.RequestScoped;
import jakarta.faces.context.ExternalContext;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import jakarta.servlet.http.HttpServletResponse;
import java.util.List;
import java.util.Optional;

/** Shows what the parameter {@code page} names: a page of the manual, a file that it links to, or a directory. */
@Named
@RequestScoped
public class ManualPage {
    @Inject
    Manual manual;

    @Inject
    ExternalContext external;

    private String path = "";
    private String title = "";
    private String html = "";
    private Optional<String> text = Optional.empty();
    private List<String> files = List.of();

    @PostConstruct
    void load() {
        String asked = new Query(external).text("page");
        path = asked.isEmpty() ? Manual.FRONT_PAGE : asked;
        Optional<MarkdownPage> page = manual.markdown(path);
        if (page.isPresent()) {
            title = page.get().title();
            html = page.get().html();
            return;
        }
        title = path;
        text = manual.text(path);
        files = manual.filesUnder(path);
        if (text.isEmpty() && files.isEmpty()) {
            title = Texts.of("manual.missing");
            external.setResponseStatus(HttpServletResponse.SC_NOT_FOUND);
        }
    }

    public List<Manual.Entry> getContents() {
        return manual.contents();
    }

    public String getPath() {
        return path;
    }

    public String getTitle() {
        return title;
    }

    /** Returns a Markdown page as HTML, or else empty text. */
    public String getHtml() {
        return html;
    }

    /** Returns the content of a file that is not Markdown, or else empty text. */
    public String getText() {
        return text.orElse("");
    }

    /** Returns the files of a directory. */
    public List<String> getFiles() {
        return files;
    }
}
