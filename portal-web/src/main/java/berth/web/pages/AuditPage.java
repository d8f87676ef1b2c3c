package berth.web.pages;

import berth.application.AuditLog;
import berth.identity.AuditEvent;
import berth.text.Causes;
import berth.text.InvalidInput;
import jakarta.annotation.PostConstruct;
import jakarta.enterprise.context.RequestScoped;
import jakarta.faces.context.ExternalContext;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

@Named
@RequestScoped
public class AuditPage {
    private static final int PAGE = 100;

    @Inject
    AuditLog log;

    @Inject
    Formats show;

    @Inject
    ExternalContext external;

    private AuditLog.Page page = new AuditLog.Page(List.of(), Optional.empty());
    private String problem = "";

    @PostConstruct
    void load() {
        try {
            page = log.page(
                    AuditLog.search(new Query(external)::text, show.getViewer().zone()), PAGE);
        } catch (InvalidInput e) {
            problem = Causes.of(e);
        }
    }

    public AuditLog.Page getPage() {
        return page;
    }

    public String getProblem() {
        return problem;
    }

    /** The search, as the start of a query. */
    public String getSearch() {
        return new Query(external).repeat("q", "action", "from", "to");
    }

    public List<String> getActions() {
        return Stream.of(AuditEvent.Action.values())
                .map(AuditEvent.Action::toString)
                .sorted()
                .toList();
    }
}
