package berth.web.pages.jobs;

import berth.application.files.Upload;
import berth.application.jobs.Advice;
import berth.application.jobs.History;
import berth.application.jobs.Jobs;
import berth.application.jobs.Reports;
import berth.application.submit.Repeat;
import berth.application.submit.Repeats;
import berth.application.submit.Submissions;
import berth.job.HistoryEntry;
import berth.job.JobId;
import berth.job.JobState;
import berth.job.sweep.Sweep;
import berth.text.Secrets;
import berth.text.format.YamlNode;
import berth.web.pages.Feedback;
import berth.web.pages.Query;
import jakarta.annotation.PostConstruct;
import jakarta.enterprise.context.RequestScoped;
import jakarta.faces.context.ExternalContext;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gives a job's page the report on how the job went, and runs the buttons that repeat or delete the job. */
@Named
@RequestScoped
public class JobNextSteps {
    @Inject
    JobPage page;

    @Inject
    Jobs jobs;

    @Inject
    Reports reports;

    @Inject
    Repeats repeats;

    @Inject
    Submissions submissions;

    @Inject
    History history;

    @Inject
    Feedback feedback;

    @Inject
    ExternalContext external;

    private Optional<Sweep> successor = Optional.empty();
    private boolean reportPending;
    private Optional<Reports.Report> report = Optional.empty();

    @PostConstruct
    void load() {
        HistoryEntry job = page.getJob();
        if (job != null) {
            successor = jobs.successor(job.jobId());
            if (job instanceof Sweep shown
                    ? shown.runCounts().done() > 0
                    : job.state().isDone()) {
                report = reports.forPage(job.jobId());
                reportPending = report.isEmpty();
            }
        }
    }

    public void applyAdvice() throws IOException {
        feedback.run("actions", "", () -> {
            Advice advice = reports.advice(new JobId(parameter("id")), parameter("advice"));
            repeat(advice.how(), advice.change());
        });
    }

    public void retry() throws IOException {
        feedback.run("actions", "", () -> repeat(Repeat.RETRY, Map.of()));
    }

    private void repeat(Repeat how, Map<String, Object> change) throws IOException {
        try (Upload upload = submissions.newUpload()) {
            Optional<String> key = Optional.of(parameter("once"))
                    .filter(once -> !once.isEmpty())
                    .map(once -> once + how + parameter("advice"));
            external.redirect("job.xhtml?id="
                    + repeats.repeat(new JobId(parameter("id")), how, YamlNode.of(change), upload, key)
                            .id());
        }
    }

    public void delete() throws IOException {
        feedback.run("actions", "", () -> {
            history.delete(new JobId(parameter("id")));
            external.redirect("jobs.xhtml");
        });
    }

    private String parameter(String name) {
        return new Query(external).text(name);
    }

    /** Returns a new key for the form, so that a double click makes one job. */
    public String getIdempotencyKey() {
        return Secrets.random(26);
    }

    /** Returns the sweep that has retried this sweep or run. */
    public @Nullable Sweep getSuccessor() {
        return successor.orElse(null);
    }

    public Reports.@Nullable Report getReport() {
        return report.orElse(null);
    }

    public boolean isReportPending() {
        return reportPending;
    }

    public boolean isRetriable() {
        HistoryEntry job = page.getJob();
        return job != null
                && page.isOwn()
                && successor.isEmpty()
                && (job instanceof Sweep shown
                        ? shown.runCounts().unsuccessful() > 0
                        : job.parentId().isPresent() && job.state().isDone() && job.state() != JobState.SUCCEEDED);
    }

    public boolean isContinuable() {
        HistoryEntry job = page.getJob();
        return job != null
                && page.isOwn()
                && successor.isEmpty()
                && job.state().isDone()
                && job.startedAt().isPresent()
                && job.hasDirectory();
    }
}
