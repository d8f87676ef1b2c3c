package berth.dispatch;

import berth.description.Input;
import berth.description.JobDescription;
import berth.description.Output;
import berth.description.Place;
import berth.scheduler.Delivery;
import berth.scheduler.Room;
import berth.scheduler.Scheduler;
import berth.scheduler.Submission;
import berth.settings.Limits;
import berth.text.Causes;
import berth.text.DataSize;
import berth.text.Message;
import berth.text.Secrets;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** Brings the URLs and the other jobs that a job names down to what a scheduler knows: files on the portal, and paths on the cluster. */
record Places(JobStore store, JobFiles files, Remote remote, Limits limits) {
    /** Where outputs wait on their way to a server. */
    private static final String OUTBOUND = ".berth-outbound";
    /** So that a user whose storage is full still gets the logs. */
    private static final DataSize LEAST_ROOM = DataSize.mebibytes(1);
    /** The pause between two grows to a minute, so these take about 25 minutes. */
    private static final int DOWNLOAD_TRIES = 30;

    private static final Duration UPLOAD_PATIENCE = Duration.ofHours(1);

    /** A server does not answer, and may later. */
    static final class Unavailable extends IOException {
        Unavailable(String cause) {
            super(cause);
        }
    }

    Submission submission(Job job) throws IOException {
        JobRecord record = store.record(job.id());
        JobDescription asked = record.job();
        List<Input> inputs = asked.inputs();
        Path sent = files.sent(job.id());
        Path gathered = files.gathered(job.id());
        if (!Files.isDirectory(sent)) {
            throw new NoSuchFileException(sent.toString());
        }
        List<Input> copies = new ArrayList<>();
        for (Input input : inputs) {
            if (input.from() instanceof Place.Url url && !Files.exists(gathered.resolve(input.to()))) {
                download(job, url, input.to());
            } else if (input.from() instanceof Place.OnCluster || !Files.exists(gathered.resolve(input.to()))) {
                if (input.from() instanceof Place.OfJob other
                        && store.find(other.id())
                                .filter(found ->
                                        found.hasDirectory() && found.cluster().equals(job.cluster()))
                                .isEmpty()) {
                    throw new Remote.Refused("place.job-gone", other);
                }
                copies.add(new Input(onCluster(input.from()), input.to()));
            }
        }
        asked.chain().continues().ifPresent(id -> copies.add(new Input(onCluster(new Place.OfJob(id, ".")), ".")));
        Map<String, Path> byTarget = new TreeMap<>();
        JobFiles.targets(JobFiles.namesIn(sent), inputs)
                .forEach((target, name) -> byTarget.put(target, sent.resolve(name)));
        JobFiles.namesIn(gathered).forEach(name -> byTarget.put(name, gathered.resolve(name)));
        return new Submission(job.ticket(), record.script(), byTarget, copies, job.before(), job.restoredFrom());
    }

    private Place onCluster(Place place) {
        return place instanceof Place.OfJob other
                ? store.find(other.id()).orElseThrow().pathOf(other.path())
                : place;
    }

    private void download(Job job, Place.Url url, String name) throws IOException {
        Path partial = files.root()
                .resolve(job.id())
                .resolve("download-" + Secrets.sha256(name).substring(0, 16));
        long room = Math.min(
                limits.upload().bytes() - JobFiles.bytesIn(files.gathered(job.id())),
                limits.storage().bytes() - store.bytesOf(job.ownerId()));
        try {
            remote.download(job.ownerId(), URI.create(url.text()), partial, new Room(room, limits.files()));
            if (url.sha256().isPresent()
                    && !(Files.isRegularFile(partial)
                            && Secrets.sha256(partial).equals(url.sha256().get()))) {
                throw new Remote.Refused("transfer.checksum");
            }
        } catch (IOException e) {
            if (e instanceof Remote.Refused || job.attempts() >= DOWNLOAD_TRIES) {
                FileUtils.deleteQuietly(partial.toFile());
                throw new Remote.Refused("transfer.failed", url, Causes.of(e));
            }
            throw new Unavailable(
                    Message.of("transfer.failed", url, Causes.of(e)).text());
        }
        Path target = files.gathered(job.id()).resolve(name);
        Files.createDirectories(target.resolveSibling(""));
        long bytes = JobFiles.bytesIn(Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE));
        store.update(job.id(), current -> current.gathered(bytes));
    }

    Delivery fetch(Job job, Scheduler scheduler, boolean patient, Duration sinceEnd) throws IOException {
        List<Output> outputs = new ArrayList<>();
        Map<Path, Place.Url> outbound = new LinkedHashMap<>();
        Path results = files.results(job.id());
        for (Output output : store.record(job.id()).job().outputs()) {
            Optional<Place> to = output.to().map(this::onCluster);
            if (to.orElse(null) instanceof Place.Url url) {
                String name = OUTBOUND + "/" + outbound.size();
                outbound.put(results.resolve(name), url);
                to = Optional.of(new Place.Portal(name));
            }
            outputs.add(new Output(output.from(), to, output.intoDirectory()));
        }
        // What an earlier fetch brought is replaced, and so is room again.
        long free = limits.storage().bytes() - store.bytesOf(job.ownerId()) + job.fetchedBytes();
        try {
            Delivery delivery = scheduler.fetch(
                    job.ticket(),
                    outputs,
                    results,
                    new Room(Math.max(LEAST_ROOM.bytes(), free), limits.files()),
                    patient);
            return new Delivery(
                    delivery.missing(),
                    Stream.concat(delivery.problems().stream(), upload(job, outbound, sinceEnd).stream())
                            .toList());
        } finally {
            if (!outbound.isEmpty()) {
                FileUtils.deleteQuietly(results.resolve(OUTBOUND).toFile());
            }
        }
    }

    private List<Message> upload(Job job, Map<Path, Place.Url> outbound, Duration sinceEnd) throws IOException {
        List<Message> problems = new ArrayList<>();
        for (Map.Entry<Path, Place.Url> each : outbound.entrySet()) {
            try {
                if (Files.exists(each.getKey())) {
                    remote.upload(
                            job.ownerId(),
                            each.getKey(),
                            URI.create(each.getValue().text()));
                }
            } catch (IOException e) {
                if (!(e instanceof Remote.Refused) && sinceEnd.compareTo(UPLOAD_PATIENCE) < 0) {
                    throw new Unavailable(Message.of("transfer.failed", each.getValue(), Causes.of(e))
                            .text());
                }
                problems.add(Message.of("output.undelivered", each.getValue(), Causes.of(e)));
            }
        }
        return problems;
    }
}
