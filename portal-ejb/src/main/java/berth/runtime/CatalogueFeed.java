package berth.runtime;

import berth.catalogue.Catalogue;
import berth.catalogue.Finding;
import berth.dispatch.Worker;
import berth.ldap.LastGood;
import berth.ldap.Sources;
import berth.text.Causes;
import berth.text.Log;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;

/** Reads each source again and again in the background, and swaps in a new snapshot. A source that fails keeps its last data, marked stale. */
final class CatalogueFeed implements AutoCloseable {
    private static final Log LOG = new Log(CatalogueFeed.class);
    private static final Duration FIRST_READING = Duration.ofSeconds(10);

    private final List<Sources.Claim> claims;
    private final Path copies;
    private final Clock clock;
    private final Map<String, SourceState> states = new LinkedHashMap<>();
    private final Map<String, Worker> workers = new ConcurrentHashMap<>();
    private final Map<String, CountDownLatch> asked = new ConcurrentHashMap<>();
    private volatile Optional<Catalogue> catalogue;

    /** @param copies the directory for each source's last good reading */
    CatalogueFeed(List<Supply> supplies, List<Sources.Claim> claims, Path copies, Clock clock) {
        this.claims = claims;
        this.copies = copies;
        this.clock = clock;
        catalogue = supplies.isEmpty() ? Optional.of(new Catalogue(List.of())) : Optional.empty();
        supplies.forEach(supply -> states.put(supply.name(), SourceState.untried(supply)));
    }

    /** Waits a little for the first readings, so that the first plans see every cluster. One that hangs has its last copy meanwhile. */
    void start(ThreadFactory threads) {
        CountDownLatch firstReadings = new CountDownLatch(states().size());
        for (SourceState state : states()) {
            Supply supply = state.supply();
            workers.put(
                    supply.name(),
                    new Worker(threads, "source-" + supply.name(), supply.period(), supply.period(), () -> {
                        Optional<CountDownLatch> waiting = Optional.ofNullable(asked.remove(supply.name()));
                        refresh(supply.name(), waiting.isPresent());
                        waiting.ifPresent(CountDownLatch::countDown);
                        firstReadings.countDown();
                        return true;
                    }));
        }
        workers.values().forEach(Worker::start);
        if (!await(firstReadings, FIRST_READING)) {
            LOG.warn("Starting before every source has answered");
            states().forEach(state -> recall(state.supply()));
        }
    }

    /** @return whether the reading ended within {@code patience}; it goes on if not */
    boolean refreshNow(String source, Duration patience) {
        Worker worker = Objects.requireNonNull(workers.get(source));
        CountDownLatch done = asked.computeIfAbsent(source, any -> new CountDownLatch(1));
        worker.wake();
        return await(done, patience);
    }

    private static boolean await(CountDownLatch latch, Duration patience) {
        try {
            return latch.await(patience.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    void refresh(String source, boolean thorough) {
        SourceState before = state(source);
        SourceState after = before.next(clock.instant(), thorough);
        put(after);
        if (after.failure().isEmpty()) {
            try {
                copyOf(after.supply()).keep(after.entries(), !after.entries().equals(before.entries()));
            } catch (IOException e) {
                LOG.warn("No copy of source {} could be kept: {}", source, Causes.of(e));
            }
            return;
        }
        if (before.failure().isEmpty()) {
            LOG.warn("Source {} cannot be read: {}", source, after.failure().get());
        }
        recall(after.supply());
    }

    private synchronized void recall(Supply supply) {
        SourceState state = state(supply.name());
        if (state.reading().isEmpty()) {
            copyOf(supply).recall(clock.instant()).ifPresent(kept -> put(state.recalling(kept, clock.instant())));
        }
    }

    private LastGood copyOf(Supply supply) {
        return LastGood.in(copies, supply.name(), supply.address());
    }

    private synchronized void put(SourceState state) {
        states.put(state.supply().name(), state);
        if (state.reading().isPresent()) {
            catalogue = Optional.of(SourceState.join(states.values(), claims));
        }
    }

    synchronized SourceState state(String source) {
        return Objects.requireNonNull(states.get(source));
    }

    synchronized List<SourceState> states() {
        return List.copyOf(states.values());
    }

    Optional<Catalogue> catalogue() {
        return catalogue;
    }

    List<Finding> findings() {
        return SourceState.findings(states(), claims, clock.instant());
    }

    @Override
    public void close() {
        workers.values().forEach(Worker::stop);
    }
}
