package berth.web.pages.jobs;

import berth.application.Refusal;
import berth.application.jobs.History;
import berth.application.jobs.Jobs;
import berth.application.projects.Projects;
import berth.job.JobState;
import berth.text.InvalidInput;
import berth.web.pages.Feedback;
import berth.web.pages.Query;
import berth.web.pages.Texts;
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

/** Lists the user's jobs, and acts on those that are checked. */
@Named
@RequestScoped
public class JobsPage {
    private static final int PAGE_SIZE = 25;

    @Inject
    Jobs jobs;

    @Inject
    History history;

    @Inject
    Projects projects;

    @Inject
    Feedback feedback;

    @Inject
    ExternalContext external;

    private Jobs.Page page = new Jobs.Page(List.of(), Optional.empty());
    private Map<String, String> refused = Map.of();
    private Map<String, String> owners = Map.of();

    @PostConstruct
    void load() {
        Query query = new Query(external);
        try {
            page = jobs.list(Jobs.Filter.of(query::text), Optional.empty(), query.cursor("submitted"), PAGE_SIZE);
            owners = query.text("project").isEmpty() ? Map.of() : projects.ownerNames(page.jobs());
        } catch (InvalidInput
                | Refusal e) { // The filter names a state or a project that does not exist, so the list stays empty.
        }
    }

    public void bulk() throws IOException {
        Query query = new Query(external);
        List<String> ids = List.of(external.getRequestParameterValuesMap().getOrDefault("chosen", new String[0]));
        feedback.run("bulk", "", () -> {
            refused = history.bulk(
                    InvalidInput.naming("action", () -> History.BulkAction.parse(query.text("deed"))),
                    ids,
                    query.text("new-label"));
            feedback.setSuccess(Texts.of("jobs.bulk-done") + " " + (ids.size() - refused.size()) + " / " + ids.size());
        });
        load();
    }

    /** Returns the names of the owners of a project's jobs, by their ids. */
    public Map<String, String> getOwners() {
        return owners;
    }

    public Jobs.Page getPage() {
        return page;
    }

    /** Returns the reason for each job that the bulk action refused, by the job's id. */
    public List<Map.Entry<String, String>> getRefused() {
        return refused.entrySet().stream().map(Map.Entry::copyOf).toList();
    }

    /** Returns the filter as the start of a query string, for the link to the export. */
    public String getSearch() {
        return new Query(external).passOn("q", "state", "label", "project");
    }

    public boolean isFiltered() {
        return !new Query(external)
                .passOn("q", "state", "label", "project", "cursor")
                .isEmpty();
    }

    public boolean isLive() {
        return page.jobs().stream().anyMatch(job -> !job.state().isDone());
    }

    /** Returns the options of the filter by state, as labels by values. */
    public Map<String, String> getStates() {
        Map<String, String> states = new LinkedHashMap<>();
        states.put("", Texts.of("jobs.any-state"));
        states.put(Jobs.ACTIVE, Texts.of("jobs.active"));
        Stream.of(JobState.values())
                .forEach(state -> states.put(state.toString(), state.inWords().text()));
        return states;
    }
}
