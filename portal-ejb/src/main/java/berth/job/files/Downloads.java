package berth.job.files;

import berth.description.FileLocation;
import berth.job.Job;
import berth.job.JobStore;
import berth.scheduler.TransferLimit;
import berth.settings.DurableFiles;
import berth.settings.Limits;
import berth.text.Causes;
import berth.text.Message;
import berth.text.Secrets;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.commons.io.FileUtils;

/** Downloads the URL inputs of one batch of jobs. The runs of a sweep share one download, which is kept with the sweep's files. */
public final class Downloads {
    /** The pause between two tries grows to a minute, so all tries take about 25 minutes. */
    private static final int MAX_TRIES = 30;

    /** Another batch of the same sweep waits for a download, and does not begin a second. */
    private static final LoadingCache<Path, Lock> LOCKS =
            Caffeine.newBuilder().weakValues().build(any -> new ReentrantLock());

    private final JobStore store;
    private final JobFiles files;
    private final RemoteTransfers remote;
    private final Limits limits;

    /** A server that has failed for one run is not asked again for each of the others. */
    private final Map<Path, IOException> failures = new HashMap<>();

    Downloads(JobStore store, JobFiles files, RemoteTransfers remote, Limits limits) {
        this.store = store;
        this.files = files;
        this.remote = remote;
        this.limits = limits;
    }

    /** Puts the file or the directory among the job's gathered inputs. */
    void gather(Job job, FileLocation.Url url, String name) throws IOException {
        Path target = files.gathered(job.id()).resolve(name);
        Path partial = files.root()
                .resolve(job.id())
                .resolve("download-" + Secrets.sha256(name).substring(0, 16));
        if (job.parentId().isEmpty()) {
            download(job, url, partial, target);
            return;
        }
        Path shared = files.root()
                .resolve(job.parentId().get())
                .resolve("downloads")
                .resolve(Secrets.sha256(url.text() + url.sha256()));
        downloadOnce(job, url, partial, shared);
        if (Files.isDirectory(shared)) {
            FileUtils.deleteQuietly(partial.toFile());
            JobFiles.link(shared, JobFiles.namesIn(shared), partial);
        } else {
            Files.deleteIfExists(partial);
            Files.createLink(partial, shared);
        }
        moveIntoPlace(partial, target);
    }

    private void downloadOnce(Job run, FileLocation.Url url, Path partial, Path shared) throws IOException {
        Lock lock = LOCKS.get(shared);
        lock.lock();
        try {
            IOException earlier = failures.get(shared);
            if (earlier != null) {
                throw earlier;
            } else if (!Files.exists(shared)) {
                download(run, url, partial, shared);
            }
        } catch (IOException e) {
            failures.put(shared, e);
            throw e;
        } finally {
            lock.unlock();
        }
    }

    private void download(Job job, FileLocation.Url url, Path partial, Path target) throws IOException {
        long room = Math.min(
                limits.upload().bytes() - JobFiles.bytesIn(files.gathered(job.id())),
                limits.storage().bytes() - store.bytesOf(job.ownerId()));
        try {
            remote.download(job.ownerId(), URI.create(url.text()), partial, new TransferLimit(room, limits.files()));
            if (url.sha256().isPresent()
                    && !(Files.isRegularFile(partial)
                            && Secrets.sha256(partial).equals(url.sha256().get()))) {
                throw new RemoteTransfers.Refused("transfer.checksum");
            }
        } catch (IOException e) {
            if (e instanceof RemoteTransfers.Refused || job.attempt().sends() >= MAX_TRIES) {
                FileUtils.deleteQuietly(partial.toFile());
                throw new RemoteTransfers.Refused("transfer.failed", url, Causes.of(e));
            }
            throw new TransferResolver.Unavailable(
                    Message.of("transfer.failed", url, Causes.of(e)).text());
        }
        moveIntoPlace(partial, target);
        long bytes = JobFiles.bytesIn(target);
        store.update(job.id(), current -> current.gathered(bytes));
    }

    /** A later send trusts any file under its final name, so the content is synced before the rename. */
    private void moveIntoPlace(Path partial, Path target) throws IOException {
        Files.createDirectories(target.resolveSibling(""));
        DurableFiles.syncTree(partial, partial);
        Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
        DurableFiles.syncTree(target, files.root());
    }
}
