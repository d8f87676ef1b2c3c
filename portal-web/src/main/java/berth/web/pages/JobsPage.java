package berth.web.pages;

import berth.application.History;
import berth.application.Jobs;
import berth.dispatch.JobState;
import berth.text.InvalidInput;
import jakarta.annotation.PostConstruct;
import jakarta.enterprise.context.RequestScoped;
import jakarta.faces.context.ExternalContext;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

@Named
@RequestScoped
public class JobsPage {
    private static final int PAGE = 25;

    @Inject
    Jobs jobs;

    @Inject
    History history;

    @Inject
    Feedback feedback;

    @Inject
    ExternalContext external;

    private Jobs.Page page = new Jobs.Page(List.of(), Optional.empty());
    private Map<String, String> refused = Map.of();

    @PostConstruct
    void load() {
        Query query = new Query(external);
        try {
            page = jobs.list(
                    Jobs.Filter.of(query::text),
                    Optional.empty(),
                    Optional.of(query.text("cursor")).filter(cursor -> cursor.matches("\\d{1,18}")),
                    PAGE);
        } catch (InvalidInput e) {
            // No job is in a state that does not exist.
        }
    }

    public void bulk() throws IOException {
        Query query = new Query(external);
        List<String> ids = List.of(external.getRequestParameterValuesMap().getOrDefault("chosen", new String[0]));
        feedback.attempt("bulk", "", () -> {
            refused = history.bulk(
                    InvalidInput.naming("action", () -> History.Deed.parse(query.text("deed"))),
                    ids,
                    query.text("new-label"));
            feedback.say(Texts.of("jobs.bulk-done") + " " + (ids.size() - refused.size()) + " / " + ids.size());
        });
        load();
    }

    public Jobs.Page getPage() {
        return page;
    }

    /** Why, by id. */
    public List<Map.Entry<String, String>> getRefused() {
        return refused.entrySet().stream().map(Map.Entry::copyOf).toList();
    }

    /** The filter, as the start of a query. */
    public String getSearch() {
        return new Query(external).repeat("q", "state", "label");
    }

    public boolean isFiltered() {
        return !new Query(external).repeat("q", "state", "label", "cursor").isEmpty();
    }

    public boolean isLive() {
        return page.jobs().stream().anyMatch(job -> !job.state().isDone());
    }

    /** Their words, by their names. */
    public Map<String, String> getStates() {
        Map<String, String> states = new LinkedHashMap<>();
        states.put("", Texts.of("jobs.any-state"));
        states.put(Jobs.ACTIVE, Texts.of("jobs.active"));
        Stream.of(JobState.values())
                .forEach(state -> states.put(state.toString(), state.inWords().text()));
        return states;
    }
}
