package berth.runtime;

import berth.application.Site;
import berth.catalogue.Audit;
import berth.catalogue.Catalogue;
import berth.catalogue.Finding;
import berth.ldap.Entry;
import berth.ldap.Sources;
import berth.text.Causes;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What is known of one source: its last whole reading, and how the latest try went. */
record SourceState(
        Supply supply,
        Optional<Sources.Reading> reading,
        Optional<Instant> readAt,
        Optional<Instant> triedAt,
        Optional<String> failure) {
    static SourceState untried(Supply supply) {
        return new SourceState(supply, Optional.empty(), Optional.empty(), Optional.empty(), Optional.empty());
    }

    SourceState next(Instant now, boolean thorough) {
        try {
            return new SourceState(
                    supply,
                    Optional.of(supply.reader().read(now, thorough)),
                    Optional.of(now),
                    Optional.of(now),
                    Optional.empty());
        } catch (IOException | RuntimeException e) {
            return new SourceState(
                    supply, reading.map(last -> stale(last, now)), readAt, Optional.of(now), Optional.of(Causes.of(e)));
        }
    }

    /** With the copy from before this start, which is stale until the source has answered. */
    SourceState recalling(Sources.Reading kept, Instant now) {
        return new SourceState(
                supply,
                Optional.of(stale(kept, now)),
                kept.catalogue().queues().stream()
                        .map(queue -> queue.freshness().takenAt())
                        .max(Comparator.naturalOrder()),
                triedAt,
                failure);
    }

    private static Sources.Reading stale(Sources.Reading last, Instant now) {
        return new Sources.Reading(last.entries(), last.catalogue().staleSince(now.minusSeconds(1)), last.findings());
    }

    List<Entry> entries() {
        return reading.map(Sources.Reading::entries).orElse(List.of());
    }

    Site.SourceHealth health() {
        return new Site.SourceHealth(
                supply.name(),
                supply.address(),
                readAt,
                triedAt,
                failure,
                entries().size(),
                reading.map(last -> last.catalogue().queues().size()).orElse(0));
    }

    static Catalogue join(Collection<SourceState> states, List<Sources.Claim> claims) {
        return Sources.join(parts(states), claims);
    }

    static List<Finding> findings(Collection<SourceState> states, List<Sources.Claim> claims, Instant now) {
        List<Finding> findings = new ArrayList<>();
        Set<String> read = new HashSet<>();
        for (SourceState state : states) {
            state.failure()
                    .ifPresent(cause -> findings.add(Finding.ofSource(
                            Finding.Severity.ERROR, state.supply().name(), "finding.source-down", cause)));
            state.reading().ifPresent(last -> {
                read.add(state.supply().name());
                findings.addAll(last.findings());
                if (last.catalogue().queues().isEmpty()) {
                    findings.add(Finding.ofSource(
                            Finding.Severity.WARNING, state.supply().name(), "finding.no-queues"));
                }
            });
        }
        findings.addAll(Sources.conflicts(
                parts(states),
                claims.stream().filter(claim -> read.contains(claim.source())).toList()));
        findings.addAll(Audit.of(join(states, claims), now));
        return findings.stream().sorted(Finding.WORST_FIRST).toList();
    }

    private static List<Catalogue> parts(Collection<SourceState> states) {
        return states.stream()
                .flatMap(state -> state.reading().stream())
                .map(Sources.Reading::catalogue)
                .toList();
    }
}
