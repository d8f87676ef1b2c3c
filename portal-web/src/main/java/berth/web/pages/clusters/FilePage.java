package berth.web.pages.clusters;

import berth.web.api.Download;
import berth.web.pages.Query;
import jakarta.enterprise.context.RequestScoped;
import jakarta.faces.context.ExternalContext;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.io.IOException;

/** Shows one file on a cluster. {@code cluster-file.js} fetches its text, together with the version that saving must name. */
@Named
@RequestScoped
public class FilePage {
    @Inject
    ExternalContext external;

    /** An address that was cut short names no file, so the user chooses one. */
    public void requireFile() throws IOException {
        if (getFile().cluster().isEmpty() || getFile().path().isEmpty()) {
            external.redirect("files.xhtml?" + new Query(external).passOn("cluster"));
        }
    }

    public Place getFile() {
        Query query = new Query(external);
        return new Place(query.text("cluster"), query.exact("path"));
    }

    public boolean isImage() {
        return Download.imageType(getFile().path()).isPresent();
    }
}
