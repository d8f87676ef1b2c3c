package berth.web.pages;

import berth.application.Oversight;
import berth.catalogue.Finding;
import jakarta.annotation.PostConstruct;
import jakarta.enterprise.context.RequestScoped;
import jakarta.faces.context.ExternalContext;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;

@Named
@RequestScoped
public class FindingsPage {
    private static final int FEW = 8;
    private static final int PAGE = 100;

    /** Findings with one code, which share their cost and their remedy. */
    public record Kind(Finding first, Slice<Finding> findings) {}

    @Inject
    Oversight oversight;

    @Inject
    ExternalContext external;

    private List<Kind> kinds;

    @PostConstruct
    void load() {
        Query query = new Query(external);
        String code = query.text("code");
        Predicate<String> wanted = query.search();
        kinds = oversight.findings().stream()
                .filter(finding -> (code.isEmpty() || finding.code().equals(code))
                        && wanted.test(
                                finding.subject() + " " + finding.source() + " " + finding.dn() + " " + finding.code()))
                .collect(Collectors.groupingBy(Finding::code, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(alike -> new Kind(alike.get(0), query.slice(alike, code.isEmpty() ? FEW : PAGE)))
                .toList();
    }

    public List<Kind> getKinds() {
        return kinds;
    }
}
