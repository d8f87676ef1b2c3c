package berth.job.files;

import berth.description.FileLocation;
import berth.description.Input;
import berth.description.JobDescription;
import berth.description.Output;
import berth.description.WorkPath;
import berth.job.FetchScope;
import berth.job.Job;
import berth.job.JobRecord;
import berth.job.JobStore;
import berth.scheduler.FetchResult;
import berth.scheduler.Overwrite;
import berth.scheduler.Scheduler;
import berth.scheduler.Submission;
import berth.scheduler.TransferLimit;
import berth.scheduler.WorkFile;
import berth.settings.Limits;
import berth.text.Causes;
import berth.text.DataSize;
import berth.text.Message;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** Turns the URLs and {@code job:} paths in a description into what a scheduler can stage: files on the portal, and paths on the cluster. */
public record TransferResolver(JobStore store, JobFiles files, RemoteTransfers remote, Limits limits) {
    /** Outputs for a URL are fetched into this folder, and uploaded from there. */
    private static final String OUTBOUND = ".berth-outbound";
    /** A fetch always has this much room, so that a user whose storage is full still gets the logs. */
    private static final DataSize LEAST_ROOM = DataSize.mebibytes(1);

    private static final Duration UPLOAD_PATIENCE = Duration.ofHours(1);

    /** A server does not answer now, so the transfer is tried again later. */
    public static final class Unavailable extends IOException {
        Unavailable(String cause) {
            super(cause);
        }
    }

    /** @param downloads is shared by the jobs of one batch */
    public Submission submission(Job job, JobRecord record, Downloads downloads, Submission.Progress progress)
            throws IOException {
        JobDescription asked = record.job();
        List<Input> inputs = asked.inputs();
        Path sent = files.sent(job.id());
        Path gathered = files.gathered(job.id());
        if (!Files.isDirectory(sent)) {
            throw new NoSuchFileException(sent.toString());
        }
        List<Input> copies = new ArrayList<>();
        for (Input input : inputs) {
            if (input.from() instanceof FileLocation.Url url && !Files.exists(gathered.resolve(input.to()))) {
                downloads.gather(job, url, input.to());
            } else if (input.from() instanceof FileLocation.OnCluster || !Files.exists(gathered.resolve(input.to()))) {
                if (input.from() instanceof FileLocation.OfJob other) {
                    requireDirectory(other, job);
                }
                copies.add(new Input(onCluster(input.from()), input.to(), input.link(), false));
            } else if (input.from() instanceof FileLocation.OfJob other
                    && Files.isDirectory(gathered.resolve(input.to()))) {
                requireWholeResults(other);
            }
        }
        Optional<FileLocation.OfJob> continued = asked.chain().continues().map(id -> new FileLocation.OfJob(id, "."));
        if (continued.isPresent()) {
            requireDirectory(continued.get(), job);
            copies.add(new Input(onCluster(continued.get()), "."));
        }
        return new Submission(
                job.remoteJob(),
                record.script(),
                files.inputs(job.id(), inputs),
                copies,
                job.attempt().earlierSends(),
                job.attempt().restoredFrom(),
                progress);
    }

    /** A folder is taken from the portal as it is there, so a job must not start on one that may lack files. */
    private void requireWholeResults(FileLocation.OfJob other) throws RemoteTransfers.Refused {
        if (store.find(other.id())
                .filter(found -> FetchGaps.existIn(other.path(), found, store))
                .isPresent()) {
            throw new RemoteTransfers.Refused("output.folder-partial", other);
        }
    }

    /** A directory that has been cleaned may still exist, with only some of its files. */
    private void requireDirectory(FileLocation.OfJob other, Job job) throws RemoteTransfers.Refused {
        if (store.find(other.id())
                .filter(found -> found.hasDirectory()
                        && found.cluster().equals(job.cluster())
                        && found.owner().equals(job.owner()))
                .isEmpty()) {
            throw new RemoteTransfers.Refused("place.job-gone", other);
        }
    }

    private FileLocation onCluster(FileLocation place) {
        return place instanceof FileLocation.OfJob other
                ? store.findJob(other.id()).orElseThrow().pathOf(other.path())
                : place;
    }

    public Downloads newDownloads() {
        return new Downloads(store, files, remote, limits);
    }

    public FetchResult fetch(Job job, Scheduler scheduler, boolean patient, Duration sinceEnd) throws IOException {
        FetchResult delivery = job.fetchScope() == FetchScope.UNFETCHED
                ? new FetchResult(List.of(), List.of())
                : fetchOutputs(job, scheduler, patient, sinceEnd);
        return job.fetchScope() == FetchScope.OUTPUTS ? delivery : delivery.and(fetchUnfetched(job, scheduler));
    }

    private FetchResult fetchUnfetched(Job job, Scheduler scheduler) throws IOException {
        Path results = files.results(job.id());
        Overwrite keep = new Overwrite(Overwrite.Rule.NONE, job.id());
        List<Output> outputs = new ArrayList<>();
        List<Message> notes = new ArrayList<>();
        Unfetched unfetched = Unfetched.find(job, scheduler, store, files);
        for (WorkFile file : unfetched.files()) {
            // An output that was renamed may have taken this name, or that of a directory above it.
            String taken = Stream.concat(
                            WorkPath.parents(file.path())
                                    .filter(parent -> Files.isRegularFile(results.resolve(parent))),
                            Stream.of(file.path()).filter(name -> Files.exists(results.resolve(name))))
                    .findFirst()
                    .orElse("");
            String name = taken.isEmpty()
                    ? file.path()
                    : keep.beside(taken) + file.path().substring(taken.length());
            if (!taken.isEmpty()) {
                notes.add(Message.of("output.beside", taken, name));
            }
            outputs.add(new Output(file.path(), Optional.of(new FileLocation.Portal(name)), false, false));
        }
        List<Message> problems =
                unfetched.cut() ? List.of(Message.of("output.too-many-to-list", Unfetched.MOST)) : List.of();
        return scheduler
                .fetch(
                        job.remoteJob(),
                        outputs.subList(0, Math.min(outputs.size(), limits.files() + 1)),
                        results,
                        room(job, files.resultBytes(job.id())),
                        keep,
                        false)
                .and(new FetchResult(List.of(), problems, notes));
    }

    /** @param kept the bytes of the job's results that this fetch does not replace */
    private TransferLimit room(Job job, long kept) {
        long free = limits.storage().bytes() - store.bytesOf(job.ownerId()) + job.fetchedBytes() - kept;
        return new TransferLimit(Math.max(LEAST_ROOM.bytes(), free), limits.files());
    }

    private FetchResult fetchOutputs(Job job, Scheduler scheduler, boolean patient, Duration sinceEnd)
            throws IOException {
        List<Output> outputs = new ArrayList<>();
        Map<Path, FileLocation.Url> outbound = new LinkedHashMap<>();
        Path results = files.results(job.id());
        for (Output output : store.record(job.id()).job().outputsWithResultFiles()) {
            Optional<FileLocation> to = output.to().map(this::onCluster);
            if (to.orElse(null) instanceof FileLocation.Url url) {
                String name = OUTBOUND + "/" + outbound.size();
                outbound.put(results.resolve(name), url);
                to = Optional.of(new FileLocation.Portal(name));
            }
            outputs.add(output.withTo(to));
        }
        try {
            FetchResult delivery =
                    scheduler.fetch(job.remoteJob(), outputs, results, room(job, 0), job.overwrite(), patient);
            return delivery.and(upload(
                    job,
                    outbound,
                    job.overwrite().unlessMissing(!delivery.missing().isEmpty()),
                    sinceEnd));
        } finally {
            if (!outbound.isEmpty()) {
                FileUtils.deleteQuietly(results.resolve(OUTBOUND).toFile());
            }
        }
    }

    private FetchResult upload(Job job, Map<Path, FileLocation.Url> outbound, Overwrite overwrite, Duration sinceEnd)
            throws IOException {
        List<Message> problems = new ArrayList<>();
        List<Message> notes = new ArrayList<>();
        for (Map.Entry<Path, FileLocation.Url> each : outbound.entrySet()) {
            try {
                if (Files.exists(each.getKey())) {
                    notes.addAll(remote.upload(
                            job.ownerId(),
                            each.getKey(),
                            URI.create(each.getValue().text()),
                            overwrite));
                }
            } catch (IOException e) {
                if (!(e instanceof RemoteTransfers.Refused) && sinceEnd.compareTo(UPLOAD_PATIENCE) < 0) {
                    throw new Unavailable(Message.of("transfer.failed", each.getValue(), Causes.of(e))
                            .text());
                }
                problems.add(Message.of("output.undelivered", each.getValue(), Causes.of(e)));
            }
        }
        return new FetchResult(List.of(), problems, notes);
    }
}
