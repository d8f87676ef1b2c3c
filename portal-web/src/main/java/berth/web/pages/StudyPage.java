package berth.web.pages;

import berth.application.Advice;
import berth.application.History;
import berth.application.Jobs;
import berth.application.Repeat;
import berth.application.Repeats;
import berth.application.Reports;
import berth.application.Submissions;
import berth.application.Upload;
import berth.dispatch.Job;
import berth.dispatch.JobState;
import berth.text.Node;
import berth.text.Secrets;
import jakarta.annotation.PostConstruct;
import jakarta.enterprise.context.RequestScoped;
import jakarta.faces.context.ExternalContext;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The part of a job's page that looks beyond one run: a sweep's runs, what was used, and what to do next. */
@Named
@RequestScoped
public class StudyPage {
    private static final int PAGE = 100;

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

    private List<Job> runs = List.of();
    private Optional<Job> successor = Optional.empty();
    private Optional<Reports.Report> report = Optional.empty();

    @PostConstruct
    void load() {
        Job job = page.getJob();
        if (job != null) {
            runs = jobs.runs(job.id());
            successor = jobs.successor(job.id());
            if (job.isSweep() ? job.tally().done() > 0 : job.state().isDone()) {
                report = Optional.of(reports.of(job.id()));
            }
        }
    }

    public void fix() throws IOException {
        feedback.attempt("study", "", () -> {
            Advice advice = reports.advice(typed("id"), typed("advice"));
            repeat(advice.how(), advice.change());
        });
    }

    public void retry() throws IOException {
        feedback.attempt("study", "", () -> repeat(Repeat.RETRY, Map.of()));
    }

    private void repeat(Repeat how, Map<String, Object> change) throws IOException {
        try (Upload upload = submissions.newUpload()) {
            Optional<String> key = Optional.of(typed("once"))
                    .filter(once -> !once.isEmpty())
                    .map(once -> once + how + typed("advice"));
            external.redirect("job.xhtml?id="
                    + repeats.repeat(typed("id"), how, Node.of(change), upload, key)
                            .id());
        }
    }

    public void remark() throws IOException {
        feedback.attempt("remarks", Texts.of("users.saved"), () -> {
            history.remark(
                    typed("id"),
                    Optional.of(Stream.of(typed("labels").split(",", -1))
                            .filter(label -> !label.isBlank())
                            .toList()),
                    Optional.of(typed("notes").replace("\r\n", "\n")));
            page.load();
        });
    }

    public void delete() throws IOException {
        feedback.attempt("study", "", () -> {
            history.delete(typed("id"));
            external.redirect("jobs.xhtml");
        });
    }

    private String typed(String name) {
        return new Query(external).text(name);
    }

    /** Makes a double click one job. */
    public String getOnce() {
        return Secrets.random(26);
    }

    /** Those in the state that the address asks for. */
    public Slice<Job> getRuns() {
        String state = typed("state");
        return new Query(external)
                .slice(
                        runs.stream()
                                .filter(run -> state.isEmpty()
                                        || run.state().toString().equals(state))
                                .toList(),
                        PAGE);
    }

    public List<String> getNames() {
        return runs.stream()
                .limit(1)
                .flatMap(run -> run.values().keySet().stream())
                .toList();
    }

    public @Nullable Job getSuccessor() {
        return successor.orElse(null);
    }

    public Reports.@Nullable Report getReport() {
        return report.orElse(null);
    }

    public boolean isRetriable() {
        Job job = page.getJob();
        return job != null
                && page.isOwn()
                && successor.isEmpty()
                && (job.isSweep()
                        ? job.tally().unsuccessful() > 0
                        : job.parentId().isPresent() && job.state().isDone() && job.state() != JobState.SUCCEEDED);
    }

    public boolean isContinuable() {
        Job job = page.getJob();
        return job != null
                && page.isOwn()
                && successor.isEmpty()
                && !job.isSweep()
                && job.state().isDone()
                && job.startedAt().isPresent()
                && job.hasDirectory();
    }
}
