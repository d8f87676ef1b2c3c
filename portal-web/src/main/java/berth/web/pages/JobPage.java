package berth.web.pages;

import berth.application.JobFile;
import berth.application.Jobs;
import berth.application.Refusal;
import berth.application.Submissions;
import berth.description.Output;
import berth.description.WorkPath;
import berth.dispatch.Job;
import berth.dispatch.JobEvent;
import berth.dispatch.JobRecord;
import berth.dispatch.JobState;
import berth.text.Causes;
import berth.text.InvalidInput;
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

/** Loads the job afresh for each request, so that the page holds no state and any number of tabs can poll. */
@Named
@RequestScoped
public class JobPage {
    private static final int TAIL_BYTES = 32 << 10;
    static final int MOST_FILES = 500;

    /** @param cut whether there is more before {@code text} */
    public record Log(String name, String text, boolean cut) {
        static Log of(JobFile file) throws IOException {
            // Colour codes and most control characters cannot stand in a page.
            return new Log(
                    file.path(),
                    file.tail(TAIL_BYTES)
                            .replaceAll("\\x1B\\[[0-9;]*[A-Za-z]|[\\p{Cc}\\x{FFFE}\\x{FFFF}&&[^\\t\\n\\r]]", ""),
                    file.size() > TAIL_BYTES);
        }
    }

    @Inject
    Jobs jobs;

    @Inject
    Submissions submissions;

    @Inject
    ExternalContext external;

    private @Nullable Job job;
    private @Nullable JobRecord record;
    private List<JobEvent> events = List.of();
    private List<JobFile> files = List.of();
    private List<Log> logs = List.of();
    private String filesProblem = "";
    private String alternative = "";
    private String problem = "";

    @PostConstruct
    void load() {
        String id = external.getRequestParameterMap().getOrDefault("id", "");
        try {
            job = jobs.find(id);
        } catch (Refusal e) {
            external.setResponseStatus(HttpServletResponse.SC_NOT_FOUND);
            return;
        }
        record = jobs.record(id);
        events = jobs.events(id);
        // A cluster that does not answer must not hold the page up.
        if (job.isSweep()) {
            files = job.state().isDone() ? jobs.files(id) : List.of();
        } else if (!job.isCutOff() || job.startedAt().isEmpty()) {
            loadFiles(id);
        } else {
            filesProblem = Texts.of("job.logs-later");
        }
        if (job.isCutOff() && job.mayBePlannedAgain()) {
            alternative = alternative(id);
        }
    }

    private String alternative(String id) {
        try {
            return submissions
                    .alternative(id, Optional.empty())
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
                            .replan(query.text("id"), Optional.of(query.text("queue")))
                            .id());
        } catch (InvalidInput | Refusal e) {
            problem = Causes.of(e);
        }
    }

    public void fetchAgain() throws IOException {
        external.redirect("job.xhtml?id="
                + jobs.fetchAgain(new Query(external).text("id")).id());
    }

    public void deleteFiles() throws IOException {
        try {
            external.redirect("job.xhtml?id="
                    + jobs.deleteFiles(new Query(external).text("id")).id());
        } catch (Refusal e) {
            problem = Causes.of(e);
        }
    }

    /** The queue that the job would go to if it were planned again now, or empty text. */
    public String getAlternative() {
        return alternative;
    }

    public String getProblem() {
        return problem;
    }

    public boolean isRefetchable() {
        return job != null
                && (job.mayLackOutputs()
                        || (job.state() == JobState.STAGING_OUT
                                && job.waitingFor().isPresent()));
    }

    private void loadFiles(String id) {
        try {
            files = jobs.files(id);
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
            jobs.cancel(job.id());
            load();
        }
    }

    public @Nullable Job getJob() {
        return job;
    }

    public @Nullable JobRecord getRecord() {
        return record;
    }

    public List<JobEvent> getEvents() {
        return events;
    }

    public List<JobFile> getFiles() {
        return files.subList(0, Math.min(MOST_FILES, files.size()));
    }

    public int getMoreFiles() {
        return Math.max(0, files.size() - MOST_FILES);
    }

    public List<Log> getLogs() {
        return logs;
    }

    public String getFilesProblem() {
        return filesProblem;
    }

    public boolean isCancellable() {
        return job != null && job.state().isBefore(JobState.STAGING_OUT) && !job.cancelRequested();
    }

    public boolean isOwn() {
        return job != null && job.ownerId().equals(external.getRemoteUser());
    }

    public List<Output> getKeptElsewhere() {
        return record == null ? List.of() : record.job().keptElsewhere();
    }
}
