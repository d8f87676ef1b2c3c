package berth.web.pages.jobs;

import berth.application.Permission;
import berth.application.Refusal;
import berth.application.files.JobFile;
import berth.application.jobs.Jobs;
import berth.application.submit.Submissions;
import berth.description.Output;
import berth.description.WorkPath;
import berth.job.HistoryEntry;
import berth.job.Job;
import berth.job.JobEvent;
import berth.job.JobId;
import berth.job.JobRecord;
import berth.job.JobState;
import berth.job.attempt.AttemptSummary;
import berth.job.sweep.Sweep;
import berth.text.Causes;
import berth.text.InvalidInput;
import berth.web.pages.Query;
import berth.web.pages.Texts;
import jakarta.annotation.PostConstruct;
import jakarta.enterprise.context.RequestScoped;
import jakarta.faces.context.ExternalContext;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Loads the job or sweep that {@code job.xhtml} shows, and runs the buttons that change it. The page's other beans take
 * the job from here.
 */
@Named
@RequestScoped
public class JobPage {
    private static final int TAIL_BYTES = 32 << 10;
    static final int MAX_FILES = 500;
    private static final int MAX_RUNS_WITH_FILES = 100;

    /**
     * The end of a log or of another text file.
     *
     * @param truncated whether the file has more before {@code text}
     */
    public record Log(String name, String text, boolean truncated) {
        static Log of(JobFile file) throws IOException {
            return new Log(file.path(), printable(file.tail(TAIL_BYTES)), file.size() > TAIL_BYTES);
        }

        /** Colour codes and most control characters are not allowed in a page. */
        public static String printable(String text) {
            return text.replaceAll("\\x1B\\[[0-9;]*[A-Za-z]|[\\p{Cc}\\x{FFFE}\\x{FFFF}&&[^\\t\\n\\r]]", "");
        }
    }

    @Inject
    Jobs jobs;

    @Inject
    Submissions submissions;

    @Inject
    ExternalContext external;

    private @Nullable HistoryEntry job;
    private @Nullable JobRecord record;
    private List<JobEvent> events = List.of();
    private List<JobFile> files = List.of();
    private List<Log> logs = List.of();
    private String filesProblem = "";
    private String alternative = "";
    private String problem = "";
    private boolean replannable;

    @PostConstruct
    void load() {
        String id = external.getRequestParameterMap().getOrDefault("id", "");
        try {
            job = jobs.find(new JobId(id));
        } catch (Refusal e) {
            external.setResponseStatus(HttpServletResponse.SC_NOT_FOUND);
            return;
        }
        record = jobs.record(new JobId(id));
        events = jobs.events(new JobId(id));
        // A cluster that does not answer must not hold the page up.
        if (job instanceof Sweep sweep) {
            files = job.state().isDone() ? filesOf(sweep) : List.of();
        } else if (!job.isCutOff() || job.startedAt().isEmpty()) {
            loadFiles(id);
        } else {
            filesProblem = Texts.of("job.logs-later");
        }
        replannable = job.isCutOff()
                && isControlled()
                && (job instanceof Job single ? single.mayBePlannedAgain() : job.isListed());
        if (replannable) {
            alternative = alternative(id);
        }
    }

    private List<JobFile> filesOf(Sweep sweep) {
        return sweep.runs() > MAX_RUNS_WITH_FILES
                ? jobs.filesOfFirstRuns(sweep.jobId(), MAX_RUNS_WITH_FILES)
                : jobs.files(sweep.jobId());
    }

    /** Whether the list of files has only those of a large sweep's first runs. */
    public boolean isListingFirstRuns() {
        return job instanceof Sweep sweep && sweep.runs() > MAX_RUNS_WITH_FILES && !files.isEmpty();
    }

    private String alternative(String id) {
        try {
            return submissions
                    .alternative(new JobId(id), Optional.empty())
                    .chosen()
                    .map(place -> place.queue().id())
                    .orElse("");
        } catch (InvalidInput | Refusal e) {
            return "";
        }
    }

    public void replan() throws IOException {
        Query query = new Query(external);
        try {
            external.redirect("job.xhtml?id="
                    + submissions
                            .replan(query.jobId("id"), Optional.of(query.text("queue")))
                            .id());
        } catch (InvalidInput | Refusal e) {
            problem = Causes.of(e);
        }
    }

    public void fetchAgain() throws IOException {
        try {
            external.redirect("job.xhtml?id="
                    + jobs.fetchAgain(new Query(external).jobId("id")).id());
        } catch (Refusal e) {
            problem = Causes.of(e);
        }
    }

    public void deleteFiles() throws IOException {
        try {
            external.redirect("job.xhtml?id="
                    + jobs.deleteFiles(new Query(external).jobId("id")).id());
        } catch (Refusal e) {
            problem = Causes.of(e);
        }
    }

    /** Returns the queue that the job would go to if it were planned again, or empty text. */
    public String getAlternative() {
        return alternative;
    }

    public boolean isReplannable() {
        return replannable;
    }

    public String getProblem() {
        return problem;
    }

    public boolean isRefetchable() {
        return job != null
                && isControlled()
                && (job.mayLackOutputs()
                        || (job.state() == JobState.STAGING_OUT
                                && job.waitingFor().isPresent()));
    }

    private void loadFiles(String id) {
        try {
            files = jobs.files(new JobId(id));
            List<Log> read = new ArrayList<>();
            for (JobFile file : files.stream().limit(WorkPath.LOGS.size()).toList()) {
                read.add(Log.of(file));
            }
            logs = read;
        } catch (Refusal | IOException e) {
            filesProblem = Causes.of(e);
        }
    }

    public void cancel() {
        if (job != null) {
            try {
                jobs.cancel(job.jobId());
            } catch (Refusal e) {
                problem = Causes.of(e);
            }
            load();
        }
    }

    public @Nullable HistoryEntry getJob() {
        return job;
    }

    public @Nullable JobRecord getRecord() {
        return record;
    }

    public List<JobEvent> getEvents() {
        return events;
    }

    public List<JobFile> getFiles() {
        return files.subList(0, Math.min(MAX_FILES, files.size()));
    }

    public int getMoreFiles() {
        return Math.max(0, files.size() - MAX_FILES);
    }

    public List<Log> getLogs() {
        return logs;
    }

    public String getFilesProblem() {
        return filesProblem;
    }

    public boolean isCancellable() {
        return job != null
                && isControlled()
                && job.state().isBefore(JobState.STAGING_OUT)
                && !job.cancelRequested()
                && !job.isRetriedSweep();
    }

    /**
     * Returns the prefix of the keys of the texts about deleting, which differ for a job, a sweep and a retried sweep.
     */
    public String getTextPrefix() {
        if (job != null && job.isSweep()) {
            return job.isRetriedSweep() ? "attempt" : "sweep";
        }
        return "job";
    }

    public boolean isOwn() {
        return job != null && jobs.allows(job, Permission.EDIT);
    }

    public boolean isControlled() {
        return job != null && jobs.allows(job, Permission.CONTROL);
    }

    /** Whether the user sees a colleague's job through a project. */
    public boolean isOfColleague() {
        return job != null && !isOwn() && jobs.allows(job, Permission.REUSE);
    }

    /** Returns the job's legs and moves, or nothing if it has had neither. */
    public List<AttemptSummary> getAttempts() {
        return job instanceof Job single && single.attempt().number() > 1 ? jobs.attempts(job.jobId()) : List.of();
    }

    public List<Output> getRemoteOutputs() {
        return record == null ? List.of() : record.job().outputsNotForPortal();
    }
}
