package berth.dispatch;

import berth.description.Input;
import berth.description.JobDescription;
import berth.description.Output;
import berth.description.Place;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.FileUtils;

/** Takes from other jobs' results on the portal what a job names as its inputs. It reads each job once, so it serves one request or one step. */
public final class Gatherer {
    private final JobStore store;
    private final StudyStore studies;
    private final JobFiles files;
    private final Map<String, Optional<Job>> jobs = new HashMap<>();
    private final Map<String, SweepFiles> trees = new HashMap<>();
    private final Map<String, List<JobDescription>> descriptions = new HashMap<>();

    public Gatherer(JobStore store, StudyStore studies, JobFiles files) {
        this.store = store;
        this.studies = studies;
        this.files = files;
    }

    /** A sweep stands for its last retry. */
    public Optional<Job> meant(String id) {
        return jobs.computeIfAbsent(
                id,
                any -> store.find(id)
                        .filter(job -> !job.isDeleted())
                        .map(job -> job.isSweep() ? studies.latest(job) : job));
    }

    public SweepFiles treeOf(Job sweep) {
        return trees.computeIfAbsent(sweep.id(), any -> new SweepFiles(studies.runs(sweep), files));
    }

    /** Those of a sweep's runs, or the one of another job. */
    public List<JobDescription> descriptionsOf(Job job) {
        return descriptions.computeIfAbsent(
                job.id(), id -> store.record(id).job().runs());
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
            treeOf(other).link(path, to);
        } else if (Files.exists(stored) && !isOn(cluster, other, path)) {
            if (Files.isDirectory(stored)) {
                JobFiles.link(stored, JobFiles.namesIn(stored), to);
            } else {
                Files.createLink(Files.createDirectories(to.resolveSibling("")).resolve(to.getFileName()), stored);
            }
        }
    }

    private boolean isOn(String cluster, Job other, String path) {
        List<Output> outputs = descriptionsOf(other).get(0).outputs();
        // A result that was renamed on its way to the portal has another name on the cluster.
        boolean renamed = outputs.stream().anyMatch(output -> output.to().orElse(null) instanceof Place.Portal);
        boolean onlyPartHere = Files.isDirectory(files.results(other.id()).resolve(path))
                && outputs.stream().noneMatch(output -> output.returnsAllOf(path));
        return other.cluster().equals(cluster)
                && other.hasDirectory()
                && !renamed
                && (other.ticket().sharesArea() || onlyPartHere);
    }
}
