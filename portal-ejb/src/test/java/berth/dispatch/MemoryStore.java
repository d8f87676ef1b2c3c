package berth.dispatch;

import static org.assertj.core.api.Assertions.assertThat;

import berth.cluster.ClusterLogin;
import berth.job.HistoryEntry;
import berth.job.Job;
import berth.job.JobEvent;
import berth.job.JobRecord;
import berth.job.JobState;
import berth.job.JobStore;
import berth.job.attempt.Closed;
import berth.job.attempt.ClosedAttempt;
import berth.job.attempt.NextAttempt;
import berth.placement.Situation;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.platform.commons.support.ReflectionSupport;

/** The stores in memory, for the simulation. It reads a job's fields as the database would, and hands out copies. */
final class MemoryStore implements JobStore, NodeLeaseStore, DueWork {
    private static final Map<String, Field> FIELDS = Stream.of(Job.class, HistoryEntry.class)
            .flatMap(type -> Stream.of(type.getDeclaredFields()))
            .filter(field -> !Modifier.isStatic(field.getModifiers())
                    && !Modifier.isFinal(field.getModifiers())
                    && field.trySetAccessible())
            .collect(Collectors.toMap(Field::getName, field -> field));

    final Map<String, Job> all = new HashMap<>();
    final Map<String, Job> open = new LinkedHashMap<>();
    private final Map<String, Map.Entry<String, Instant>> nodeLeases = new HashMap<>();
    private final Map<String, Consumer<Closed>> nextAttemptListeners = new HashMap<>();
    private JobRecord record;

    private static Object get(Job job, String field) {
        try {
            return FIELDS.get(field).get(job);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    private static void set(Job job, String field, Object value) {
        try {
            FIELDS.get(field).set(job, value);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    static Job copy(Job job) {
        Job copy = ReflectionSupport.newInstance(Job.class);
        FIELDS.keySet().forEach(field -> set(copy, field, get(job, field)));
        set(copy, "attempt", copyOfEmbedded(job.attempt()));
        set(copy, "text", copyOfEmbedded(get(job, "text")));
        return copy;
    }

    private static Object copyOfEmbedded(Object value) {
        Object copy = ReflectionSupport.newInstance(value.getClass());
        try {
            for (Field field : value.getClass().getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers()) && field.trySetAccessible()) {
                    boolean changes = field.getName().equals("usage");
                    field.set(copy, changes ? copyOfEmbedded(field.get(value)) : field.get(value));
                }
            }
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
        return copy;
    }

    /** All jobs share the latest record. */
    @Override
    public void add(Job job, JobRecord shared) {
        job.reservation();
        all.put(job.id(), job);
        open.put(job.id(), job);
        record = shared;
    }

    @Override
    public Map<String, JobRecord> records(Collection<String> ids) {
        return ids.stream().collect(Collectors.toMap(id -> id, this::record));
    }

    @Override
    public JobRecord record(String id) {
        return record;
    }

    @Override
    public Job update(String id, Consumer<Job> change) {
        Job job = all.get(id);
        JobState before = job.state();
        change.accept(job);
        job.takeNewEvents();
        set(job, "version", job.version() + 1);
        boolean requeued = before == JobState.RUNNING
                && job.state() == JobState.QUEUED
                && job.remoteJob().restartable();
        if (before.isDone() ? job.state() != before : job.state().isBefore(before) && !requeued) {
            throw new AssertionError(id + " went from " + before + " to " + job.state());
        }
        if (job.state().isDone()) {
            open.remove(id);
        }
        return copy(job);
    }

    @Override
    public List<Job> updateAll(Collection<String> ids, Consumer<Job> change) {
        return ids.stream().map(id -> update(id, change)).toList();
    }

    @Override
    public List<Job> tracked(ClusterLogin login) {
        return openOf(login)
                .filter(MemoryStore::isTracked)
                .map(MemoryStore::copy)
                .toList();
    }

    @Override
    public List<Job> newestTracked(ClusterLogin login, int limit) {
        return openOf(login)
                .filter(job -> isTracked(job) && !job.cancelRequested())
                .sorted(Comparator.comparing(Job::acceptedAt).reversed())
                .limit(limit)
                .map(MemoryStore::copy)
                .toList();
    }

    private Stream<Job> openOf(ClusterLogin login) {
        return open.values().stream().filter(job -> job.login().equals(login));
    }

    private static boolean isTracked(Job job) {
        return job.state().isBefore(JobState.STAGING_OUT)
                && (job.schedulerId().isPresent() || job.cancelRequested() || get(job, "moveTo") != null);
    }

    private static Optional<Work> dueWorkOf(Job job, Instant now) {
        if (((Instant) get(job, "dueAt")).isAfter(now)) {
            return Optional.empty();
        } else if (job.state().isBefore(JobState.QUEUED) && !job.cancelRequested() && get(job, "moveTo") == null) {
            return Optional.of((Boolean) get(job, "heavy") ? Work.SUBMIT_HEAVY : Work.SUBMIT);
        }
        return Optional.of(Work.FETCH).filter(any -> job.state() == JobState.STAGING_OUT);
    }

    @Override
    public Map<ClusterLogin, Set<Step>> dueSteps(String cluster, Instant now) {
        Map<ClusterLogin, Set<Step>> due = new LinkedHashMap<>();
        open.values().stream().filter(job -> job.cluster().equals(cluster)).forEach(job -> {
            Set<Step> steps = due.computeIfAbsent(job.login(), any -> EnumSet.noneOf(Step.class));
            if (isTracked(job)) {
                steps.add(Step.TRACK);
            }
            dueWorkOf(job, now)
                    .ifPresent(work -> steps.add(
                            switch (work) {
                                case SUBMIT -> Step.SUBMIT;
                                case SUBMIT_HEAVY -> Step.UPLOAD;
                                case FETCH -> Step.FETCH;
                            }));
        });
        return due;
    }

    @Override
    public Set<ClusterLogin> withExpiredDirectories(String cluster, Instant endedBefore, Instant now) {
        throw new UnsupportedOperationException();
    }

    @Override
    public List<Job> lease(ClusterLogin login, Work work, int limit, String holder, Instant now, Instant until) {
        return openOf(login).filter(job -> dueWorkOf(job, now).equals(Optional.of(work))).limit(limit).toList().stream()
                .map(job -> update(job.id(), current -> current.lease(holder, now, until)))
                .toList();
    }

    @Override
    public void breakLeases(String prefix, Instant now) {
        open.values().stream()
                .filter(job -> String.valueOf(get(job, "lease")).startsWith(prefix))
                .forEach(job -> {
                    set(job, "lease", null);
                    set(job, "dueAt", now);
                });
    }

    @Override
    public boolean take(String name, String holder, Instant now, Instant until) {
        return nodeLeases
                .merge(
                        name,
                        Map.entry(holder, until),
                        (old, wanted) ->
                                old.getKey().equals(holder) || !old.getValue().isAfter(now) ? wanted : old)
                .getKey()
                .equals(holder);
    }

    @Override
    public void release(String prefix, Instant now) {
        nodeLeases.values().removeIf(lease -> lease.getKey().startsWith(prefix));
    }

    @Override
    public void describe(String name, String holder, Optional<String> detail) {}

    @Override
    public List<Job> abandoned(ClusterLogin login) {
        return List.of();
    }

    @Override
    public List<Job> unmeasured(ClusterLogin login, int limit) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void releaseOne(String name, String holder, Instant now) {
        throw new UnsupportedOperationException();
    }

    /** No simulated login needs a person. */
    @Override
    public Optional<NodeLease> findLease(String name) {
        return Optional.empty();
    }

    @Override
    public List<NodeLease> all() {
        throw new UnsupportedOperationException();
    }

    @Override
    public void extendLeases(Collection<String> holders, Instant until) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Optional<HistoryEntry> find(String id) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Optional<HistoryEntry> findByKey(String ownerId, String idempotencyKey) {
        throw new UnsupportedOperationException();
    }

    @Override
    public List<JobEvent> events(String id) {
        throw new UnsupportedOperationException();
    }

    @Override
    public List<ClosedAttempt> closedAttempts(String id) {
        throw new UnsupportedOperationException();
    }

    @Override
    public boolean isMember(String project, String userId) {
        throw new UnsupportedOperationException();
    }

    @Override
    public List<HistoryEntry> search(Search search) {
        throw new UnsupportedOperationException();
    }

    @Override
    public List<Situation.OwnJob> load() {
        throw new UnsupportedOperationException();
    }

    @Override
    public List<Job> possiblyStuck(Set<String> clusters, Set<String> faults) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Optional<Instant> oldestUnsubmitted() {
        throw new UnsupportedOperationException();
    }

    @Override
    public List<Job> unsubmittedOf(String ownerId) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Optional<Job> findJob(String id) {
        throw new UnsupportedOperationException();
    }

    @Override
    public HistoryEntry updateEntry(String id, Consumer<HistoryEntry> change) {
        throw new UnsupportedOperationException();
    }

    @Override
    public List<HistoryEntry> updateEntries(Collection<String> ids, Consumer<HistoryEntry> change) {
        throw new UnsupportedOperationException();
    }

    /** Has the listener run if the attempt with this script is ever opened. */
    void onNextAttempt(String script, Consumer<Closed> listener) {
        nextAttemptListeners.put(script, listener);
    }

    @Override
    public boolean startNextAttempt(String id, NextAttempt next, Instant now) {
        Job job = all.get(id);

        boolean started = job.startNextAttempt(next, now).isPresent();
        if (started) {
            assertThat(open).as("the open jobs").containsKey(id);
            job.takeNewEvents();
            set(job, "version", job.version() + 1);
            nextAttemptListeners.remove(next.script()).accept(next.proof());
        }
        return started;
    }

    @Override
    public Map<JobState, Long> countByState() {
        throw new UnsupportedOperationException();
    }

    @Override
    public List<Job> expired(ClusterLogin login, Instant endedBefore, Instant now, int limit) {
        throw new UnsupportedOperationException();
    }

    @Override
    public long bytesOf(String ownerId) {
        return 0;
    }

    @Override
    public long unfinishedOf(String ownerId) {
        throw new UnsupportedOperationException();
    }

    @Override
    public List<Job> movable(int jobs, int runsOfEachSweep) {
        throw new UnsupportedOperationException();
    }
}
