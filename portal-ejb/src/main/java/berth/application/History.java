package berth.application;

import berth.dispatch.Job;
import berth.dispatch.JobStore;
import berth.dispatch.StudyStore;
import berth.identity.AuditEvent;
import berth.identity.User;
import berth.text.Causes;
import berth.text.Fields;
import berth.text.InvalidInput;
import berth.text.Spelling;
import jakarta.annotation.Resource;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ejb.SessionContext;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import jakarta.ws.rs.DELETE;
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
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Keeps the caller's own jobs in order. */
@Stateless
@RolesAllowed(User.USER)
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class History {
    public static final int LONGEST_NOTES = 10_000;
    public static final int MONTHS = 24;
    private static final int LONGEST_LABEL = 50;
    private static final int MOST_LABELS = 20;

    /** What can be done to many jobs at once. */
    public enum Deed {
        CANCEL,
        LABEL,
        UNLABEL,
        DELETE_FILES,
        DELETE;

        public static Deed parse(String text) {
            return Spelling.constant(values(), text);
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    @Inject
    Jobs jobs;

    @Inject
    JobStore store;

    @Inject
    StudyStore studies;

    @Inject
    HistoryStore history;

    @Inject
    Trail trail;

    @Resource
    SessionContext caller;

    /** What is absent stays as it is. */
    public Job remark(String id, Optional<List<String>> typedLabels, Optional<String> notes) {
        Optional<Set<String>> labels = typedLabels.map(
                all -> all.stream().map(each -> label("labels", each)).collect(Collectors.toSet()));
        if (labels.filter(all -> all.size() > MOST_LABELS).isPresent()) {
            throw InvalidInput.of("labels", "value.at-most", MOST_LABELS);
        } else if (notes.filter(text -> text.length() > LONGEST_NOTES).isPresent()) {
            throw InvalidInput.of("notes", "value.too-long", LONGEST_NOTES);
        } else if (notes.filter(text -> text.indexOf(0) >= 0).isPresent()) {
            throw InvalidInput.of("notes", "value.nul");
        }
        return store.update(
                jobs.own(id).id(),
                job -> job.remark(labels.map(List::copyOf).orElse(job.labels()), notes.orElse(job.notes())));
    }

    private static String label(String field, String typed) {
        String label = InvalidInput.naming(field, () -> Fields.oneLine(typed));
        if (label.length() > LONGEST_LABEL || label.contains(",")) {
            throw InvalidInput.of(field, "value.label", LONGEST_LABEL);
        }
        return label;
    }

    /** Takes a job that is done out of the history, with its files. A sweep goes with its runs and its earlier rounds. */
    public void delete(String id) {
        Job job = jobs.own(id);
        if (job.parentId().isPresent()) {
            throw new Refusal(Refusal.Kind.CONFLICT, "refusal.delete-run");
        } else if (!job.state().isDone()) {
            throw new Refusal(Refusal.Kind.CONFLICT, "refusal.delete-active");
        }
        jobs.deleteFiles(id);
        history.erase((job.isSweep() ? studies.family(job) : List.of(job))
                .stream().map(Job::id).toList());
        trail.done(job.ownerId(), AuditEvent.Action.JOB_DELETE, job.id(), "");
    }

    /** One job that cannot be dealt with does not stop the others. Returns why, by id. */
    public Map<String, String> bulk(Deed deed, List<String> ids, String typedLabel) {
        if (ids.isEmpty() || ids.size() > Jobs.LARGEST_PAGE) {
            throw InvalidInput.of("ids", "value.some-jobs", Jobs.LARGEST_PAGE);
        }
        String label = deed == Deed.LABEL || deed == Deed.UNLABEL ? label("label", typedLabel) : "";
        Map<String, String> refused = new LinkedHashMap<>();
        for (String id : new LinkedHashSet<>(ids)) {
            try {
                Stream<String> others = jobs.own(id).labels().stream().filter(each -> !each.equals(label));
                switch (deed) {
                    case CANCEL -> jobs.cancel(id);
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
                refused.put(id, Causes.of(e));
            }
        }
        return refused;
    }

    public CoreHours coreHours(ZoneId zone) {
        YearMonth first = YearMonth.now(zone).minusMonths(MONTHS - 1);
        return CoreHours.of(
                history.stints(caller.getCallerPrincipal().getName(), CoreHours.startOf(first, zone)),
                first,
                zone,
                Instant.now());
    }

    /** All that the filter finds. */
    public HistoryExport export(Jobs.Filter filter, ZoneId zone) {
        return new HistoryExport(store, studies, caller.getCallerPrincipal().getName(), filter, zone);
    }
}
