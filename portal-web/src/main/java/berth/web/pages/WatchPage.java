package berth.web.pages;

import berth.application.JobFile;
import berth.application.Jobs;
import berth.application.Refusal;
import berth.application.Series;
import berth.application.Watching;
import berth.description.WorkPath;
import berth.dispatch.Job;
import berth.text.Causes;
import berth.text.InvalidInput;
import berth.web.api.Download;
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

/** The part of a job's page that shows the file, the plot and the working directory that its address asks for. */
@Named
@RequestScoped
public class WatchPage {
    /** Unasked, only a log of up to this size is searched for columns. */
    private static final long SEARCHED = 1 << 20;

    private static final long LARGEST_IMAGE = 20 << 20;

    @Inject
    JobPage page;

    @Inject
    Jobs jobs;

    @Inject
    Watching watching;

    @Inject
    ExternalContext external;

    private String path = WorkPath.STDOUT;
    private List<JobFile> work = List.of();
    private Optional<JobFile> image = Optional.empty();
    private Optional<JobPage.Log> text = Optional.empty();
    private Series.Reading reading = new Series.Reading(List.of(), "", List.of(), true);
    private Optional<Plot> plot = Optional.empty();
    private String problem = "";

    @PostConstruct
    void load() {
        Job job = page.getJob();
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
                    && (!job.state().isDone() || !query.text("work").isEmpty())) {
                work = jobs.workFiles(job.id()).stream()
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

    private void show(Job job, Series.Pick pick, boolean named) throws IOException {
        boolean asked = named || !pick.equals(new Series.Pick("", ""));
        // An admin who only opens the page has downloaded nothing.
        if (!asked && (!page.isOwn() || page.getFiles().stream().limit(1).anyMatch(log -> log.size() > SEARCHED))) {
            return;
        }
        JobFile file = jobs.anyFile(job.id(), path);
        if (Download.imageType(path).isPresent() && file.size() <= LARGEST_IMAGE) {
            image = Optional.of(file);
        } else if (!WorkPath.LOGS.contains(path) && file.tail(1024).indexOf(0) >= 0) {
            problem = Texts.of("watch.binary");
        } else {
            text = WorkPath.LOGS.contains(path) ? Optional.empty() : Optional.of(JobPage.Log.of(file));
            if (!pick.equals(new Series.Pick("", "")) || file.size() <= SEARCHED) {
                reading = watching.series(job.id(), path, pick);
                plot = Optional.of(reading.points())
                        .filter(points -> !points.isEmpty())
                        .map(Plot::of);
            }
        }
    }

    public String getPath() {
        return path;
    }

    public List<JobFile> getWork() {
        return work.subList(0, Math.min(JobPage.MOST_FILES, work.size()));
    }

    public boolean isWorkCut() {
        return work.size() > JobPage.MOST_FILES;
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
