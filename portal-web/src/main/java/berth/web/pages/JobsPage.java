package berth.web.pages;

import berth.application.Jobs;
import berth.dispatch.JobState;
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
public class JobsPage {
    private static final int PAGE = 25;
    private static final String ACTIVE = "active";

    @Inject
    Jobs jobs;

    @Inject
    ExternalContext external;

    private Jobs.Page page;
    private boolean filtered;

    @PostConstruct
    void load() {
        Optional<String> state = parameter("state");
        page = jobs.list(
                Jobs.Filter.of(new Query(external)::text),
                Optional.empty(),
                parameter("cursor").filter(cursor -> cursor.matches("\\d{1,18}")),
                PAGE);
        filtered = state.or(() -> parameter("q")).or(() -> parameter("cursor")).isPresent();
    }

    private Optional<String> parameter(String name) {
        return Optional.of(new Query(external).text(name)).filter(text -> !text.isEmpty());
    }

    public Jobs.Page getPage() {
        return page;
    }

    public boolean isFiltered() {
        return filtered;
    }

    public boolean isLive() {
        return page.jobs().stream().anyMatch(job -> !job.state().isDone());
    }

    public List<String> getStates() {
        return Stream.concat(Stream.of(ACTIVE), Stream.of(JobState.values()).map(JobState::toString))
                .toList();
    }
}
