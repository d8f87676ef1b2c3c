package berth.web.pages.admin;

import berth.application.Refusal;
import berth.application.admin.Operations;
import berth.text.Causes;
import berth.text.Cursor;
import berth.web.pages.Query;
import jakarta.annotation.PostConstruct;
import jakarta.enterprise.context.RequestScoped;
import jakarta.faces.context.ExternalContext;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lists everyone's jobs for an admin. The first page starts with the jobs that are stuck. */
@Named
@RequestScoped
public class AllJobsPage {
    private static final int PAGE_SIZE = 50;

    @Inject
    Operations operations;

    @Inject
    ExternalContext external;

    private List<Operations.Row> stuck;
    private List<Operations.Row> rows;
    private String next;
    private String problem = "";

    @PostConstruct
    void load() {
        Query query = new Query(external);
        Cursor cursor = query.cursor("submitted");
        Optional<String> text = Optional.of(query.text("q")).filter(words -> !words.isEmpty());
        stuck = cursor.last().isPresent() || text.isPresent() ? List.of() : operations.stuck();
        List<Operations.Row> found = operations.jobs(text, cursor, PAGE_SIZE + 1);
        next = found.size() > PAGE_SIZE
                ? Long.toString(found.get(PAGE_SIZE - 1).job().position())
                : "";
        Set<String> stuckIds =
                stuck.stream().limit(PAGE_SIZE).map(row -> row.job().id()).collect(Collectors.toSet());
        rows = Stream.concat(
                        stuck.stream().limit(PAGE_SIZE),
                        found.stream()
                                .limit(PAGE_SIZE)
                                .filter(row -> !stuckIds.contains(row.job().id())))
                .toList();
    }

    /** Takes the job's id from the request and not from a row's index, since the list may have changed meanwhile. */
    public void giveUp() throws IOException {
        try {
            operations.giveUp(new Query(external).jobId("job"));
            external.redirect("all.xhtml");
        } catch (Refusal e) {
            problem = Causes.of(e);
        }
    }

    public int getStuckCount() {
        return stuck.size();
    }

    public List<Operations.Row> getRows() {
        return rows;
    }

    public String getNextCursor() {
        return next;
    }

    public String getProblem() {
        return problem;
    }
}
