package berth.web.pages.admin;

import berth.application.admin.CatalogueAdmin;
import berth.catalogue.findings.Finding;
import berth.web.pages.Query;
import berth.web.pages.Slice;
import berth.web.pages.Sorting;
import jakarta.annotation.PostConstruct;
import jakarta.enterprise.context.RequestScoped;
import jakarta.faces.context.ExternalContext;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Lists the faults in what the sources publish, grouped by their code. */
@Named
@RequestScoped
public class FindingsPage {
    private static final int PREVIEW_SIZE = 8;
    private static final int PAGE_SIZE = 100;
    private static final Sorting<Finding> SORTING =
            new Sorting<Finding>().byText("subject", Finding::subject).byText("source", Finding::source);

    /**
     * The findings with one code. They share their consequence and their remedy, which the page takes from the first.
     */
    public record Group(Finding first, Slice<Finding> findings) {}

    @Inject
    CatalogueAdmin catalogueAdmin;

    @Inject
    ExternalContext external;

    private List<Group> groups;

    @PostConstruct
    void load() {
        Query query = new Query(external);
        String code = query.text("code");
        Predicate<String> wanted = query.search();
        groups = catalogueAdmin.findings().stream()
                .filter(finding -> (code.isEmpty() || finding.code().equals(code))
                        && wanted.test(
                                finding.subject() + " " + finding.source() + " " + finding.dn() + " " + finding.code()))
                .collect(Collectors.groupingBy(Finding::code, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(alike -> new Group(
                        alike.get(0),
                        query.slice(query.sorted(alike, SORTING), code.isEmpty() ? PREVIEW_SIZE : PAGE_SIZE)))
                .toList();
    }

    public List<Group> getGroups() {
        return groups;
    }
}
