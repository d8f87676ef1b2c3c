package berth.dispatch;

import berth.description.Input;
import berth.description.JobDescription;
import berth.description.Place;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.commons.io.FileUtils;

/** Takes from other jobs' results on the portal what a job names as its inputs. */
public record Gatherer(JobStore store, StudyStore studies, JobFiles files) {
    /** A sweep stands for its last retry. */
    public Optional<Job> meant(String id) {
        return store.find(id).filter(job -> !job.isDeleted()).map(job -> job.isSweep() ? studies.latest(job) : job);
    }

    /**
     * Links them into the job's own files, unless they can be copied within the cluster. It may be repeated until the job is handed over.
     *
     * @return their size
     */
    public long gather(String jobId, JobDescription job, String cluster) throws IOException {
        Path target = files.gathered(jobId);
        FileUtils.deleteDirectory(target.toFile());
        for (Input input : job.inputs()) {
            if (input.from() instanceof Place.OfJob place) {
                Optional<Job> other = meant(place.id());
                if (other.isPresent()) {
                    link(other.get(), place.path(), cluster, target.resolve(input.to()));
                }
            }
        }
        return JobFiles.bytesIn(target);
    }

    private void link(Job other, String path, String cluster, Path to) throws IOException {
        Path stored = files.results(other.id()).resolve(path);
        if (other.isSweep()) {
            new SweepFiles(studies.runs(other), files).link(path, to);
        } else if (Files.exists(stored) && !isOn(cluster, other)) {
            if (Files.isDirectory(stored)) {
                JobFiles.link(stored, JobFiles.namesIn(stored), to);
            } else {
                Files.createLink(Files.createDirectories(to.resolveSibling("")).resolve(to.getFileName()), stored);
            }
        }
    }

    /** A result that was renamed on its way to the portal has another name on the cluster. */
    private boolean isOn(String cluster, Job other) {
        return other.cluster().equals(cluster)
                && other.hasDirectory()
                && other.ticket().sharesArea()
                && store.record(other.id()).job().outputs().stream()
                        .noneMatch(output -> output.to().orElse(null) instanceof Place.Portal);
    }
}
