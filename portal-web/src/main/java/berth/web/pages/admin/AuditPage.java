package berth.web.pages.admin;

import berth.application.admin.AuditLog;
import berth.audit.AuditEvent;
import berth.text.Causes;
import berth.text.InvalidInput;
import berth.web.pages.Formats;
import berth.web.pages.Query;
import jakarta.annotation.PostConstruct;
import jakarta.enterprise.context.RequestScoped;
import jakarta.faces.context.ExternalContext;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Searches the audit log. */
@Named
@RequestScoped
public class AuditPage {
    private static final int PAGE_SIZE = 100;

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
            Query query = new Query(external);
            page = log.page(
                    AuditLog.search(query::text, show.getViewer().zone()).from(query.cursor("time")), PAGE_SIZE);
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

    /** Returns the search as the start of a query string, for the link to the export. */
    public String getSearch() {
        return new Query(external).passOn("q", "user", "action", "from", "to");
    }

    public List<String> getActions() {
        return Stream.of(AuditEvent.Action.values())
                .map(AuditEvent.Action::toString)
                .sorted()
                .toList();
    }
}
