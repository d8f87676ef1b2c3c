package berth.web.pages.jobs;

import berth.application.Refusal;
import berth.application.files.JobFile;
import berth.application.files.Series;
import berth.application.files.SeriesReader;
import berth.application.jobs.Jobs;
import berth.description.WorkPath;
import berth.job.HistoryEntry;
import berth.job.Job;
import berth.text.Causes;
import berth.text.InvalidInput;
import berth.web.api.Download;
import berth.web.pages.Query;
import berth.web.pages.Texts;
import jakarta.annotation.PostConstruct;
import jakarta.enterprise.context.RequestScoped;
import jakarta.faces.context.ExternalContext;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gives a job's page the file, the plot and the list of the working directory that its address asks for. */
@Named
@RequestScoped
public class JobFileViewer {
    /** A larger file is searched for columns of numbers only if the user asks for a plot. */
    private static final long MAX_SEARCHED_BYTES = 1 << 20;

    private static final long MAX_IMAGE_BYTES = 20 << 20;

    @Inject
    JobPage page;

    @Inject
    Jobs jobs;

    @Inject
    SeriesReader watching;

    @Inject
    ExternalContext external;

    private String path = WorkPath.STDOUT;
    private List<JobFile> workFiles = List.of();
    private Optional<JobFile> image = Optional.empty();
    private Optional<JobPage.Log> text = Optional.empty();
    private Series.Reading reading = new Series.Reading(List.of(), "", List.of(), true);
    private Optional<Plot> plot = Optional.empty();
    private String problem = "";

    @PostConstruct
    void load() {
        HistoryEntry job = page.getJob();
        Query query = new Query(external);
        path = query.text("file").isEmpty() ? WorkPath.STDOUT : query.text("file");
        if (job == null
                || !page.getFilesProblem().isEmpty()
                || (job.isSweep() && query.text("file").isEmpty())) {
            return;
        }
        try {
            if (!job.isSweep()
                    && job.startedAt().isPresent()
                    && (isListedUnasked(job) || !query.text("work").isEmpty())) {
                workFiles = jobs.workFiles(job.jobId()).stream()
                        .skip(WorkPath.LOGS.size())
                        .sorted(Comparator.comparing(JobFile::path))
                        .toList();
            }
            show(
                    job,
                    new Series.Pick(query.text("column"), query.text("pattern")),
                    !query.text("file").isEmpty());
        } catch (InvalidInput | Refusal | IOException e) {
            problem = Causes.of(e);
        }
    }

    /** A user's own directory may be a whole home, which is too large to list at each poll. */
    private static boolean isListedUnasked(HistoryEntry job) {
        return !job.state().isDone() && job.asJob().filter(Job::worksInPlace).isEmpty();
    }

    public boolean isListingOffered() {
        HistoryEntry job = page.getJob();
        return job != null
                && page.isControlled()
                && !isListedUnasked(job)
                && job.hasDirectory()
                && (job.state().isDone() || job.startedAt().isPresent())
                && new Query(external).text("work").isEmpty();
    }

    private void show(HistoryEntry job, Series.Pick pick, boolean named) throws IOException {
        boolean asked = named || !pick.equals(new Series.Pick("", ""));
        // Unless a file is asked for, read only the owner's small logs. An admin's read would be audited as a download.
        if (!asked
                && (!page.isOwn()
                        || page.getFiles().stream().limit(1).anyMatch(log -> log.size() > MAX_SEARCHED_BYTES))) {
            return;
        }
        JobFile file = jobs.anyFile(job.jobId(), path);
        if (Download.imageType(path).isPresent() && file.size() <= MAX_IMAGE_BYTES) {
            image = Optional.of(file);
        } else if (!WorkPath.LOGS.contains(path) && file.tail(1024).indexOf(0) >= 0) {
            problem = Texts.of("watch.binary");
        } else {
            text = WorkPath.LOGS.contains(path) ? Optional.empty() : Optional.of(JobPage.Log.of(file));
            if (!pick.equals(new Series.Pick("", "")) || file.size() <= MAX_SEARCHED_BYTES) {
                reading = watching.series(job.jobId(), path, pick);
                plot = Optional.of(reading.points())
                        .filter(points -> !points.isEmpty())
                        .map(Plot::of);
            }
        }
    }

    public String getPath() {
        return path;
    }

    public List<JobFile> getWorkFiles() {
        return workFiles.subList(0, Math.min(JobPage.MAX_FILES, workFiles.size()));
    }

    public boolean isWorkFilesTruncated() {
        return workFiles.size() > JobPage.MAX_FILES;
    }

    public @Nullable JobFile getImage() {
        return image.orElse(null);
    }

    public JobPage.@Nullable Log getText() {
        return text.orElse(null);
    }

    public Series.Reading getReading() {
        return reading;
    }

    public @Nullable Plot getPlot() {
        return plot.orElse(null);
    }

    public String getProblem() {
        return problem;
    }
}
