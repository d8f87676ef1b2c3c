package berth.web.pages.results;

import berth.application.results.Results;
import berth.job.HistoryEntry;
import berth.job.results.Cell;
import berth.job.results.ResultRow;
import berth.web.pages.jobs.JobPage;
import jakarta.annotation.PostConstruct;
import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Gives the page of a job or a run its results. */
@Named
@RequestScoped
public class JobResults {
    @Inject
    JobPage page;

    @Inject
    Results results;

    private Optional<ResultRow> row = Optional.empty();

    @PostConstruct
    void load() {
        HistoryEntry job = page.getJob();
        if (job != null && !job.isSweep() && job.state().isDone()) {
            row = results.table(job.jobId(), Results.View.ALL).rows().stream().findFirst();
        }
    }

    public List<Map.Entry<String, Cell>> getValues() {
        return row.stream()
                .flatMap(found -> found.results().entrySet().stream())
                .map(Map.Entry::copyOf)
                .toList();
    }

    public boolean isFailed() {
        return row.filter(found -> found.hasFailed() && !found.results().isEmpty())
                .isPresent();
    }
}
