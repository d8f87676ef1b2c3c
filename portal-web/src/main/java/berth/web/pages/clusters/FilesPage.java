package berth.web.pages.clusters;

import berth.application.Refusal;
import berth.application.clusters.ClusterFiles;
import berth.application.clusters.ClusterOverviews;
import berth.cluster.AccountFiles;
import berth.settings.CurrentSettings;
import berth.text.Causes;
import berth.text.InvalidInput;
import berth.web.api.FileRequests;
import berth.web.pages.Query;
import berth.web.pages.Slice;
import jakarta.annotation.PostConstruct;
import jakarta.enterprise.context.RequestScoped;
import jakarta.faces.context.ExternalContext;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.util.List;

/** Lists one page of a directory on a cluster, for the file browser and for the job form's picker. */
@Named
@RequestScoped
public class FilesPage {
    private static final int PAGE_SIZE = 200;

    public record Row(Place place, AccountFiles.Entry entry) {}

    @Inject
    ClusterFiles files;

    @Inject
    ClusterOverviews overviews;

    @Inject
    CurrentSettings settings;

    @Inject
    ExternalContext external;

    private Query query;
    private List<String> clusters;
    private Place directory;
    private Slice<Row> rows = new Slice<>(List.of(), 0, 0, 0, "", "");
    private String problem = "";

    @PostConstruct
    void load() {
        query = new Query(external);
        clusters = overviews.browsable();
        String cluster =
                query.text("cluster").isEmpty() ? clusters.stream().findFirst().orElse("") : query.text("cluster");
        directory = new Place(cluster, query.exact("path"));
        if (!cluster.isEmpty()) {
            try {
                list(FileRequests.selection(query::text, query.text("from"), PAGE_SIZE, isWithHidden()));
            } catch (InvalidInput | Refusal e) {
                problem = Place.shown(Causes.of(e));
            }
        }
    }

    private void list(AccountFiles.Selection selection) {
        AccountFiles.Listing listing = files.list(directory.cluster(), directory.path(), selection);
        directory = new Place(directory.cluster(), listing.path());
        int from = selection.offset();
        int to = from + listing.entries().size();
        String page = "?" + directory.query() + "&" + query.passOn("q", "sort", "hidden") + "from=";
        rows = new Slice<>(
                listing.entries().stream()
                        .map(entry -> new Row(directory.child(entry.name()), entry))
                        .toList(),
                from + 1,
                to,
                (int) listing.total(),
                from > 0 ? page + Math.max(0, from - PAGE_SIZE) : "",
                from + PAGE_SIZE < listing.total() ? page + (from + PAGE_SIZE) : "");
    }

    /** A search that starts with a dot is for hidden files. */
    public boolean isWithHidden() {
        return !query.text("hidden").isEmpty() || query.text("q").startsWith(".");
    }

    public boolean isServingSessions() {
        return settings.get().servesSessionsOn(directory.cluster());
    }

    public List<String> getClusters() {
        return clusters;
    }

    public Place getDirectory() {
        return directory;
    }

    public Slice<Row> getRows() {
        return rows;
    }

    public String getProblem() {
        return problem;
    }
}
