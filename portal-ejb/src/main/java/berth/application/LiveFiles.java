package berth.application;

import berth.scheduler.RemoteFile;
import berth.scheduler.Scheduler;
import berth.scheduler.Ticket;
import berth.text.Causes;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import jakarta.enterprise.context.ApplicationScoped;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import org.apache.commons.io.function.IOSupplier;

/** The files of a job on its cluster. All who watch share one listing and one reading of each block, so many cost the cluster no more than one. */
@ApplicationScoped
public class LiveFiles {
    /** No shorter than the time between two looks of one page. */
    private static final Duration LISTING_LASTS = Duration.ofSeconds(2);

    private static final int BLOCK = 256 << 10;

    private record Look(String jobId, Optional<String> only) {}

    private record Block(String jobId, RemoteFile file, long index) {}

    /** A failure is shared too. */
    private record Answer<T>(Optional<T> value, String failure) {
        T get() throws IOException {
            return value.orElseThrow(() -> new IOException(failure));
        }
    }

    private final Cache<Look, CompletableFuture<Answer<List<RemoteFile>>>> listings;
    private final Cache<Block, CompletableFuture<Answer<byte[]>>> blocks = Caffeine.newBuilder()
            .maximumSize(256)
            .expireAfterAccess(Duration.ofMinutes(1))
            .build();

    public LiveFiles() {
        this(System::nanoTime);
    }

    public LiveFiles(LongSupplier nanos) {
        listings = Caffeine.newBuilder()
                .ticker(nanos::getAsLong)
                .expireAfterWrite(LISTING_LASTS)
                .build();
    }

    /** The logs first. */
    public List<JobFile> list(Scheduler scheduler, Ticket ticket, Optional<String> only) throws IOException {
        return once(listings, new Look(ticket.jobId(), only), () -> scheduler.files(ticket, only)).stream()
                .map(file -> new JobFile(
                        file.path(), file.size(), (offset, length) -> read(scheduler, ticket, file, offset, length)))
                .toList();
    }

    public Optional<JobFile> find(Scheduler scheduler, Ticket ticket, String name) throws IOException {
        Optional<JobFile> listed = list(scheduler, ticket, Optional.empty()).stream()
                .filter(file -> file.path().equals(name))
                .findFirst();
        return listed.isPresent()
                ? listed
                : list(scheduler, ticket, Optional.of(name)).stream().findFirst();
    }

    private byte[] read(Scheduler scheduler, Ticket ticket, RemoteFile file, long offset, int length)
            throws IOException {
        // A download, which would only push out what is being watched.
        if (length >= JobFile.CHUNK) {
            return scheduler.read(ticket, file.path(), offset, length);
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (long index = offset / BLOCK; index * BLOCK < offset + length; index++) {
            long start = index * BLOCK;
            Block key = new Block(ticket.jobId(), file, index);
            try {
                byte[] block = once(
                        blocks,
                        key,
                        () -> scheduler.read(ticket, file.path(), start, (int)
                                Math.max(0, Math.min(BLOCK, file.size() - start))));
                int from = (int) Math.min(block.length, Math.max(0, offset - start));
                bytes.write(block, from, Math.min(block.length - from, length - bytes.size()));
            } catch (IOException e) {
                blocks.invalidate(key);
                throw e;
            }
        }
        return bytes.toByteArray();
    }

    /** The first to ask makes the call, outside the cache's locks, which other jobs' keys share. */
    private static <K, T> T once(Cache<K, CompletableFuture<Answer<T>>> cache, K key, IOSupplier<T> call)
            throws IOException {
        CompletableFuture<Answer<T>> own = new CompletableFuture<>();
        CompletableFuture<Answer<T>> first = cache.asMap().putIfAbsent(key, own);
        if (first != null) {
            return first.join().get();
        }
        try {
            own.complete(new Answer<>(Optional.of(call.get()), ""));
        } catch (IOException e) {
            own.complete(new Answer<>(Optional.empty(), Causes.of(e)));
        } finally {
            own.complete(new Answer<>(Optional.empty(), "the portal failed"));
        }
        return own.join().get();
    }
}
