package berth.web.pages;

import berth.application.Operations;
import berth.application.Refusal;
import berth.text.Causes;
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

@Named
@RequestScoped
public class AllJobsPage {
    private static final int PAGE = 50;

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
        Optional<Long> cursor = Optional.of(query.text("cursor"))
                .filter(text -> text.matches("\\d{1,18}"))
                .map(Long::parseLong);
        Optional<String> text = Optional.of(query.text("q")).filter(words -> !words.isEmpty());
        stuck = cursor.isPresent() || text.isPresent() ? List.of() : operations.stuck();
        List<Operations.Row> found = operations.jobs(text, cursor, PAGE + 1);
        next = found.size() > PAGE ? Long.toString(found.get(PAGE - 1).job().position()) : "";
        Set<String> above =
                stuck.stream().limit(PAGE).map(row -> row.job().id()).collect(Collectors.toSet());
        rows = Stream.concat(
                        stuck.stream().limit(PAGE),
                        found.stream()
                                .limit(PAGE)
                                .filter(row -> !above.contains(row.job().id())))
                .toList();
    }

    /** The job is named by the button's own value, since the list may have changed since it was shown. */
    public void giveUp() throws IOException {
        try {
            operations.giveUp(new Query(external).text("job"));
            external.redirect("all.xhtml");
        } catch (Refusal e) {
            problem = Causes.of(e);
        }
    }

    public int getStuck() {
        return stuck.size();
    }

    public List<Operations.Row> getRows() {
        return rows;
    }

    public String getNext() {
        return next;
    }

    public String getProblem() {
        return problem;
    }
}
