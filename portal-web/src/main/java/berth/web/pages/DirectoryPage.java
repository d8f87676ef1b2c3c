package berth.web.pages;

import berth.application.Oversight;
import berth.application.Site;
import berth.catalogue.DirectoryTree;
import berth.catalogue.RawEntry;
import jakarta.annotation.PostConstruct;
import jakarta.enterprise.context.RequestScoped;
import jakarta.faces.context.ExternalContext;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.util.List;

/** One level of one source's tree, or the entries that match a search. */
@Named
@RequestScoped
public class DirectoryPage {
    private static final int PAGE = 50;

    @Inject
    Oversight oversight;

    @Inject
    ExternalContext external;

    private List<String> sources;
    private String source;
    private List<DirectoryTree.Branch> path;
    private List<RawEntry> entries;
    private Slice<DirectoryTree.Branch> branches;

    @PostConstruct
    void load() {
        Query query = new Query(external);
        sources = oversight.sources().stream().map(Site.SourceHealth::name).toList();
        source = query.text("source").isEmpty() ? sources.stream().findFirst().orElse("") : query.text("source");
        DirectoryTree tree = sources.contains(source) ? oversight.directory(source) : new DirectoryTree(List.of());
        String dn = query.text("dn");
        path = DirectoryTree.pathTo(dn);
        entries = tree.at(dn);
        branches = query.slice(query.text("q").isEmpty() ? tree.under(dn) : tree.search(query.text("q")), PAGE);
    }

    public List<String> getSources() {
        return sources;
    }

    public String getSource() {
        return source;
    }

    public List<DirectoryTree.Branch> getPath() {
        return path;
    }

    public List<RawEntry> getEntries() {
        return entries;
    }

    public Slice<DirectoryTree.Branch> getBranches() {
        return branches;
    }
}
