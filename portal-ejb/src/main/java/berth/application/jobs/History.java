package berth.application.jobs;

import berth.application.JobAccess;
import berth.application.Permission;
import berth.application.Refusal;
import berth.audit.AuditEvent;
import berth.identity.Caller;
import berth.identity.User;
import berth.job.HistoryEntry;
import berth.job.JobId;
import berth.job.JobStore;
import berth.job.sweep.SweepStore;
import berth.text.Causes;
import berth.text.InvalidInput;
import berth.text.Spelling;
import berth.text.format.FieldReader;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lets users label, annotate, delete and export their own jobs. */
@Stateless
@RolesAllowed(User.USER)
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class History {
    public static final int LONGEST_NOTES = 10_000;
    public static final int MONTHS = 24;
    private static final int MAX_LABEL_LENGTH = 50;
    private static final int MAX_LABELS = 20;

    /** What can be done to many jobs at once. */
    public enum BulkAction {
        CANCEL,
        LABEL,
        UNLABEL,
        DELETE_FILES,
        DELETE;

        public static BulkAction parse(String text) {
            return Spelling.constant(values(), text);
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    @Inject
    Caller caller;

    @Inject
    JobAccess access;

    @Inject
    JobStore store;

    @Inject
    SweepStore sweeps;

    @Inject
    HistoryStore history;

    @Inject
    Deletions deletions;

    @Inject
    Jobs jobs;

    @Inject
    Clock clock;

    /** Sets a job's labels and notes. An absent value stays as it is. All rounds of a sweep get the change. */
    public HistoryEntry remark(JobId id, Optional<List<String>> typedLabels, Optional<String> notes) {
        Optional<Set<String>> labels =
                typedLabels.map(all -> ignoringCase(all.stream().map(each -> label("labels", each))));
        if (labels.filter(all -> all.size() > MAX_LABELS).isPresent()) {
            throw InvalidInput.of("labels", "value.at-most", MAX_LABELS);
        } else if (notes.filter(text -> text.length() > LONGEST_NOTES).isPresent()) {
            throw InvalidInput.of("notes", "value.too-long", LONGEST_NOTES);
        } else if (notes.filter(text -> text.indexOf(0) >= 0).isPresent()) {
            throw InvalidInput.of("notes", "value.nul");
        }
        HistoryEntry job = access.require(caller, id, Permission.EDIT);
        List<? extends HistoryEntry> rounds = job.isSweep() ? sweeps.rounds(job) : List.of(job);
        // Rounds from earlier releases may differ. Applying only the difference keeps what one round alone has.
        return store
                .updateEntries(
                        rounds.stream().map(HistoryEntry::id).toList(),
                        each -> each.remark(
                                labels.map(wanted -> relabelled(each.labels(), job.labels(), List.copyOf(wanted)))
                                        .orElse(each.labels()),
                                notes.filter(any -> each.id().equals(job.id())
                                                || each.notes().equals(job.notes()))
                                        .orElse(each.notes())))
                .stream()
                .filter(each -> each.id().equals(job.id()))
                .findFirst()
                .orElseThrow(() -> new Refusal(Refusal.Kind.NOT_FOUND, "refusal.no-job", job.id()));
    }

    /** Returns {@code current} with the change applied that turns {@code before} into {@code wanted}. */
    public static List<String> relabelled(List<String> current, List<String> before, List<String> wanted) {
        return List.copyOf(ignoringCase(Stream.concat(
                wanted.stream().filter(label -> !before.contains(label)),
                current.stream().filter(label -> wanted.contains(label) || !before.contains(label)))));
    }

    /** Keeps the first of any labels that differ only in case. */
    private static Set<String> ignoringCase(Stream<String> labels) {
        return labels.collect(Collectors.toCollection(() -> new TreeSet<>(String.CASE_INSENSITIVE_ORDER)));
    }

    private static String label(String field, String typed) {
        String label = InvalidInput.naming(field, () -> FieldReader.oneLine(typed));
        if (label.length() > MAX_LABEL_LENGTH || label.contains(",")) {
            throw InvalidInput.of(field, "value.label", MAX_LABEL_LENGTH);
        }
        return label;
    }

    /** Deletes a finished job from the history, with its files. {@link Deletions} says what is deleted with a sweep. */
    public void delete(JobId id) {
        HistoryEntry job = access.require(caller, id, Permission.EDIT);
        if (job.parentId().isPresent()) {
            throw new Refusal(Refusal.Kind.CONFLICT, "refusal.delete-run");
        } else if (!job.state().isDone() && !job.isRetriedSweep()) {
            throw new Refusal(Refusal.Kind.CONFLICT, "refusal.delete-active");
        }
        deletions.deleteJob(job, () -> access.recordChange(caller, AuditEvent.Action.JOB_DELETE, job));
    }

    /**
     * A bulk action reports only refusals. Without this one, the user would not learn that a sweep's retry is still
     * running.
     */
    private void cancel(HistoryEntry job) {
        if (job.isRetriedSweep()) {
            HistoryEntry latest = sweeps.latest(job);
            if (!latest.state().isDone() && !latest.cancelRequested()) {
                throw new Refusal(Refusal.Kind.CONFLICT, "refusal.cancel-retried", latest.id());
            }
        }
        jobs.cancel(job.jobId());
    }

    /**
     * Applies an action to each job, and returns by id why it was refused for some. One refusal does not stop the
     * others.
     */
    public Map<String, String> bulk(BulkAction action, List<String> ids, String typedLabel) {
        if (ids.isEmpty() || ids.size() > Jobs.LARGEST_PAGE) {
            throw InvalidInput.of("ids", "value.some-jobs", Jobs.LARGEST_PAGE);
        }
        String label = action == BulkAction.LABEL || action == BulkAction.UNLABEL ? label("label", typedLabel) : "";
        Map<String, String> refused = new LinkedHashMap<>();
        for (String typedId : new LinkedHashSet<>(ids)) {
            JobId id = new JobId(typedId);
            try {
                HistoryEntry job = access.require(caller, id, Permission.EDIT);
                Stream<String> others = job.labels().stream().filter(each -> !each.equalsIgnoreCase(label));
                switch (action) {
                    case CANCEL -> cancel(job);
                    case LABEL ->
                        remark(
                                id,
                                Optional.of(
                                        Stream.concat(others, Stream.of(label)).toList()),
                                Optional.empty());
                    case UNLABEL -> remark(id, Optional.of(others.toList()), Optional.empty());
                    case DELETE_FILES -> jobs.deleteFiles(id);
                    case DELETE -> delete(id);
                }
            } catch (InvalidInput | Refusal e) {
                refused.put(typedId, Causes.of(e));
            }
        }
        return refused;
    }

    /** Whether the caller has ever submitted a job. */
    public int countJobs(int limit) {
        return history.countJobs(caller.id().value(), limit);
    }

    public CoreHours coreHours(ZoneId zone) {
        Instant now = clock.instant();
        YearMonth first = YearMonth.from(now.atZone(zone)).minusMonths(MONTHS - 1);
        return CoreHours.of(history.coreTimes(caller.id().value(), CoreHours.startOf(first, zone)), first, zone, now);
    }

    /** Returns a writer of all jobs that match the filter. */
    public HistoryExport export(Jobs.Filter filter, ZoneId zone) {
        return new HistoryExport(store, sweeps, filter.scope(access, caller), filter, zone, clock);
    }
}
