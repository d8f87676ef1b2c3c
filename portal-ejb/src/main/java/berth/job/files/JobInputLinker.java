package berth.job.files;

import berth.description.FileLocation;
import berth.description.Input;
import berth.description.JobDescription;
import berth.description.Output;
import berth.job.HistoryEntry;
import berth.job.Job;
import berth.job.JobState;
import berth.job.JobStore;
import berth.job.sweep.Sweep;
import berth.job.sweep.SweepFiles;
import berth.job.sweep.SweepStore;
import berth.settings.DurableFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.FileUtils;

/** Links other jobs' results on the portal into a job's inputs. It caches what it reads, so make a new one for each request or step. */
public final class JobInputLinker {
    private final JobStore store;
    private final SweepStore sweeps;
    private final JobFiles files;
    private final Map<String, Optional<HistoryEntry>> jobs = new HashMap<>();
    private final Map<String, SweepFiles> trees = new HashMap<>();
    private final Map<String, List<JobDescription>> descriptions = new HashMap<>();

    public JobInputLinker(JobStore store, SweepStore sweeps, JobFiles files) {
        this.store = store;
        this.sweeps = sweeps;
        this.files = files;
    }

    /** Finds the job with this id. The id of any round of a sweep resolves to its newest round. */
    public Optional<HistoryEntry> resolve(String id) {
        return jobs.computeIfAbsent(
                id,
                any -> store.find(id)
                        .filter(job -> !job.isDeleted())
                        .map(job -> job.isSweep() ? sweeps.latest(job) : job));
    }

    public SweepFiles treeOf(Sweep sweep) {
        return trees.computeIfAbsent(sweep.id(), any -> new SweepFiles(sweeps.runs(sweep), files));
    }

    /** The descriptions of a sweep's runs, or the one description of a job. */
    public List<JobDescription> descriptionsOf(HistoryEntry job) {
        return descriptions.computeIfAbsent(
                job.id(), id -> store.record(id).job().runs());
    }

    /**
     * Links the job's {@code job:} inputs, except those that can be copied within the cluster. It may be repeated until the job is submitted.
     *
     * @return the size of the linked files in bytes
     */
    public long gather(String jobId, String ownerId, JobDescription job, String cluster) throws IOException {
        Path target = files.gathered(jobId);
        FileUtils.deleteDirectory(target.toFile());
        for (Input input : job.inputs()) {
            if (input.from() instanceof FileLocation.OfJob place) {
                Optional<HistoryEntry> other = resolve(place.id());
                if (other.isPresent()) {
                    if (!other.get().isSharedWith(ownerId, store)) {
                        throw new RemoteTransfers.Refused("place.no-job", place.id());
                    }
                    // A colleague's files come only from the portal, since their directory on the cluster is theirs
                    // alone.
                    Optional<String> copiedOn = Optional.of(cluster)
                            .filter(any -> other.get().ownerId().equals(ownerId));
                    link(other.get(), place.path(), copiedOn, target.resolve(input.to()));
                }
            }
        }
        DurableFiles.syncTree(target, files.root());
        return JobFiles.bytesIn(target);
    }

    private void link(HistoryEntry other, String path, Optional<String> cluster, Path to) throws IOException {
        Path stored = files.results(other.id()).resolve(path);
        if (other instanceof Sweep sweep) {
            Optional<FileLocation.OfJob> partial = partialFolder(sweep, path);
            if (partial.isPresent()) {
                throw new RemoteTransfers.Refused("output.folder-partial", partial.get());
            }
            treeOf(sweep).link(path, to);
        } else if (other instanceof Job job
                && Files.exists(stored)
                && cluster.filter(name -> isOn(name, job, path)).isEmpty()) {
            if (Files.isDirectory(stored)) {
                JobFiles.link(stored, JobFiles.namesIn(stored), to);
            } else {
                Files.createLink(Files.createDirectories(to.resolveSibling("")).resolve(to.getFileName()), stored);
            }
        }
    }

    /** Finds a folder that the path selects from a run that succeeded, and whose files may not all have been fetched. */
    public Optional<FileLocation.OfJob> partialFolder(Sweep sweep, String path) {
        String[] parts = path.split("/", 2);
        String folder = parts.length == 2 ? parts[1] : ".";
        return treeOf(sweep).named(parts[0]).stream()
                .filter(run -> run.state() == JobState.SUCCEEDED
                        && FetchGaps.existIn(folder, run, store)
                        && Files.isDirectory(files.results(run.id()).resolve(folder)))
                .findFirst()
                .map(run -> new FileLocation.OfJob(run.id(), folder));
    }

    private boolean isOn(String cluster, Job other, String path) {
        List<Output> outputs = descriptionsOf(other).get(0).outputs();
        // A result that was renamed on its way to the portal has another name on the cluster.
        boolean renamed = outputs.stream().anyMatch(output -> output.to().orElse(null) instanceof FileLocation.Portal);
        boolean onlyPartHere = Files.isDirectory(files.results(other.id()).resolve(path))
                && outputs.stream().noneMatch(output -> output.returnsAllOf(path));
        return other.cluster().equals(cluster)
                && other.hasDirectory()
                && !renamed
                && (other.remoteJob().sharesArea() || onlyPartHere);
    }
}
