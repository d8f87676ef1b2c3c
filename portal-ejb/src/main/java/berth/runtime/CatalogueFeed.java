package berth.runtime;

import berth.application.Site;
import berth.catalogue.Catalogue;
import berth.dispatch.Worker;
import berth.ldap.LastGood;
import berth.ldap.Sources;
import berth.settings.Settings;
import berth.text.Causes;
import berth.text.Message;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads each source again and again in the background, and swaps in a new snapshot. A source that fails keeps its last data, marked stale. */
final class CatalogueFeed implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(CatalogueFeed.class);
    private static final Duration REFRESH = Duration.ofSeconds(30);
    private static final Duration FIRST_READING = Duration.ofSeconds(10);

    private final List<Settings.Source> sources;
    private final List<Sources.Claim> claims;
    private final LastGood lastGood;
    private final Clock clock;
    private final Map<String, Catalogue> parts = new HashMap<>();
    private final Map<String, Site.SourceHealth> health = new LinkedHashMap<>();
    private final List<Worker> workers = new ArrayList<>();
    private volatile Optional<Catalogue> catalogue;

    CatalogueFeed(List<Settings.Source> sources, List<Sources.Claim> claims, LastGood lastGood, Clock clock) {
        this.lastGood = lastGood;
        this.sources = sources;
        this.claims = claims;
        this.clock = clock;
        catalogue = sources.isEmpty() ? Optional.of(new Catalogue(List.of())) : Optional.empty();
        sources.forEach(source -> health.put(
                source.name(), new Site.SourceHealth(source.name(), Optional.empty(), Optional.empty(), List.of())));
    }

    /** Waits a little for the first readings, so that the first plans see every cluster. */
    void start(ThreadFactory threads) {
        CountDownLatch firstReadings = new CountDownLatch(sources.size());
        for (Settings.Source source : sources) {
            workers.add(new Worker(threads, "source-" + source.name(), REFRESH, REFRESH, () -> {
                refresh(source);
                firstReadings.countDown();
                return true;
            }));
        }
        workers.forEach(Worker::start);
        try {
            if (!firstReadings.await(FIRST_READING.toSeconds(), TimeUnit.SECONDS)) {
                LOG.warn("Starting before every source has answered");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    void refresh(Settings.Source source) {
        Instant now = clock.instant();
        try {
            Sources.Reading reading = Sources.read(source, now);
            succeeded(source.name(), reading, now);
            keep(source, reading);
        } catch (IOException | RuntimeException e) {
            failed(source, Causes.of(e), now);
        }
    }

    private void keep(Settings.Source source, Sources.Reading reading) {
        try {
            // The embedded directory is made anew at each start.
            if (!source.name().equals(Settings.LOCAL)) {
                lastGood.keep(source, reading);
            }
        } catch (IOException e) {
            LOG.warn("No copy of source {} could be kept: {}", source.name(), Causes.of(e));
        }
    }

    private synchronized void succeeded(String source, Sources.Reading reading, Instant now) {
        List<Message> complaints = new ArrayList<>(reading.complaints());
        claims.stream()
                .filter(claim -> claim.source().equals(source))
                .filter(claim -> reading.catalogue().queues().stream()
                        .noneMatch(queue -> queue.cluster().serviceId().equals(claim.serviceId())))
                .forEach(claim -> complaints.add(Message.of("source.no-service", claim.name(), claim.serviceId())));
        if (!complaints.equals(healthOf(source).complaints())) {
            complaints.forEach(complaint -> LOG.warn("Source {}: {}", source, complaint));
        }
        health.put(source, new Site.SourceHealth(source, Optional.of(now), Optional.empty(), complaints));
        parts.put(source, reading.catalogue());
        swap();
    }

    private synchronized void failed(Settings.Source failing, String cause, Instant now) {
        String source = failing.name();
        Site.SourceHealth before = healthOf(source);
        if (before.failure().isEmpty()) {
            LOG.warn("Source {} cannot be read: {}", source, cause);
        }
        health.put(source, new Site.SourceHealth(source, before.readAt(), Optional.of(cause), before.complaints()));
        Optional.ofNullable(parts.get(source))
                .or(() -> lastGood.recall(failing, now))
                .ifPresent(last -> {
                    parts.put(source, last.staleSince(now.minusSeconds(1)));
                    swap();
                });
    }

    private Site.SourceHealth healthOf(String source) {
        return Objects.requireNonNull(health.get(source));
    }

    private void swap() {
        catalogue = Optional.of(Sources.join(
                sources.stream()
                        .flatMap(source -> Stream.ofNullable(parts.get(source.name())))
                        .toList(),
                claims));
    }

    Optional<Catalogue> catalogue() {
        return catalogue;
    }

    synchronized List<Site.SourceHealth> health() {
        return List.copyOf(health.values());
    }

    @Override
    public void close() {
        workers.forEach(Worker::stop);
    }
}
