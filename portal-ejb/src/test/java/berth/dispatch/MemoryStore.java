package berth.dispatch;

import berth.placement.Situation;
import berth.scheduler.Lane;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The stores in memory, for the simulation. It reads a job's fields as the database would, and hands out copies. */
final class MemoryStore implements JobStore, DutyStore {
    private static final Map<String, Field> FIELDS = Stream.of(Job.class, JobEntry.class)
            .flatMap(type -> Stream.of(type.getDeclaredFields()))
            .filter(field -> !Modifier.isStatic(field.getModifiers())
                    && !Modifier.isFinal(field.getModifiers())
                    && field.trySetAccessible())
            .collect(Collectors.toMap(Field::getName, field -> field));

    final Map<String, Job> all = new HashMap<>();
    final Map<String, Job> open = new LinkedHashMap<>();
    private final Map<String, Map.Entry<String, Instant>> duties = new HashMap<>();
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

    private static Job copy(Job job) {
        Job copy = new Job();
        FIELDS.keySet().forEach(field -> set(copy, field, get(job, field)));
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
                && job.ticket().restartable();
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
    public List<Job> tracked(Lane lane) {
        return open.values().stream()
                .filter(job -> job.state().isBefore(JobState.STAGING_OUT)
                        && (job.schedulerId().isPresent() || job.cancelRequested()))
                .map(MemoryStore::copy)
                .toList();
    }

    @Override
    public List<Job> lease(Lane lane, Work work, int limit, String holder, Instant now, Instant until) {
        return open.values().stream()
                .filter(job -> work == Work.FETCH
                        ? job.state() == JobState.STAGING_OUT
                        : job.state().isBefore(JobState.QUEUED) && !job.cancelRequested())
                .filter(job -> !((Instant) get(job, "dueAt")).isAfter(now))
                .limit(limit)
                .toList()
                .stream()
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
        return duties.merge(
                        name,
                        Map.entry(holder, until),
                        (old, wanted) ->
                                old.getKey().equals(holder) || !old.getValue().isAfter(now) ? wanted : old)
                .getKey()
                .equals(holder);
    }

    @Override
    public void release(String prefix, Instant now) {
        duties.values().removeIf(duty -> duty.getKey().startsWith(prefix));
    }

    @Override
    public void describe(String name, String holder, Optional<String> detail) {}

    @Override
    public List<Job> abandoned(Lane lane) {
        return List.of();
    }

    @Override
    public List<Job> unmeasured(Lane lane, int limit) {
        throw new UnsupportedOperationException();
    }

    @Override
    public List<Duty> all() {
        throw new UnsupportedOperationException();
    }

    @Override
    public void extendLeases(Collection<String> holders, Instant until) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Optional<Job> find(String id) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Optional<Job> findByKey(String ownerId, String idempotencyKey) {
        throw new UnsupportedOperationException();
    }

    @Override
    public List<JobEvent> events(String id) {
        throw new UnsupportedOperationException();
    }

    @Override
    public List<Job> search(Search search) {
        throw new UnsupportedOperationException();
    }

    @Override
    public List<Situation.OwnJob> load() {
        throw new UnsupportedOperationException();
    }

    @Override
    public List<Job> unfinished() {
        throw new UnsupportedOperationException();
    }

    @Override
    public Map<JobState, Long> countByState() {
        throw new UnsupportedOperationException();
    }

    @Override
    public List<Job> expired(Lane lane, Instant endedBefore, Instant now, int limit) {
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
    public Set<Lane> personalLanes(Optional<Instant> endedBefore, Instant now) {
        throw new UnsupportedOperationException();
    }
}
