package berth.web.pages;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.application.Oversight;
import berth.application.Site;
import jakarta.annotation.PostConstruct;
import jakarta.enterprise.context.RequestScoped;
import jakarta.faces.context.ExternalContext;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.List;

@Named
@RequestScoped
public class SourcesPage {
    @Inject
    Oversight oversight;

    @Inject
    ExternalContext external;

    private List<Site.SourceHealth> sources;

    @PostConstruct
    void load() {
        sources = oversight.sources();
    }

    public void refresh(String source) throws IOException {
        external.redirect("sources.xhtml?" + (oversight.refresh(source) ? "read=" : "reading=")
                + URLEncoder.encode(source, UTF_8));
    }

    public List<Site.SourceHealth> getSources() {
        return sources;
    }
}
