package berth.web.pages.jobs;

import berth.application.Refusal;
import berth.application.submit.Moves;
import berth.job.HistoryEntry;
import berth.job.JobState;
import berth.placement.Candidate;
import berth.text.InvalidInput;
import berth.web.pages.Feedback;
import berth.web.pages.Query;
import jakarta.annotation.PostConstruct;
import jakarta.enterprise.context.RequestScoped;
import jakarta.faces.context.ExternalContext;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Offers the best other queue for a job or a sweep that waits, and moves it there. */
@Named
@RequestScoped
public class JobMove {
    @Inject
    JobPage page;

    @Inject
    Moves moves;

    @Inject
    Feedback feedback;

    @Inject
    ExternalContext external;

    private @Nullable Candidate other;

    @PostConstruct
    void load() {
        HistoryEntry job = page.getJob();
        if (job != null
                && page.isOwn()
                && page.isCancellable()
                && !job.isCutOff()
                && (job.isSweep() || job.state() == JobState.QUEUED)) {
            try {
                other = moves.bestOther(job.jobId()).orElse(null);
            } catch (InvalidInput | Refusal e) {
                other = null;
            }
        }
    }

    public void move() throws IOException {
        Query query = new Query(external);
        feedback.run(
                "actions",
                "",
                () -> external.redirect("job.xhtml?id="
                        + moves.move(
                                        query.jobId("id"),
                                        Optional.of(query.text("queue")).filter(queue -> !queue.isEmpty()))
                                .id()));
    }

    public @Nullable Candidate getOther() {
        return other;
    }
}
