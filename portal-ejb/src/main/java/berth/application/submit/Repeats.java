package berth.application.submit;

import berth.application.JobAccess;
import berth.application.Permission;
import berth.application.Refusal;
import berth.application.files.SentFiles;
import berth.application.files.Upload;
import berth.description.FileLocation;
import berth.description.Input;
import berth.description.JobDescription;
import berth.description.Parameters;
import berth.description.WorkPath;
import berth.description.reading.SweepExtension;
import berth.identity.Caller;
import berth.identity.User;
import berth.job.HistoryEntry;
import berth.job.JobId;
import berth.job.JobStore;
import berth.job.files.JobFiles;
import berth.job.sweep.Sweep;
import berth.job.sweep.SweepStore;
import berth.placement.Plan;
import berth.settings.CurrentSettings;
import berth.text.InputError;
import berth.text.InvalidInput;
import berth.text.format.Json;
import berth.text.format.YamlNode;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.commons.io.function.Uncheck;

/** Makes new jobs from the caller's old ones. */
@Stateless
@RolesAllowed(User.USER)
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class Repeats {
    @Inject
    Caller caller;

    @Inject
    JobAccess access;

    @Inject
    JobStore store;

    @Inject
    SweepStore sweeps;

    @Inject
    JobFiles files;

    @Inject
    SentFiles sentFiles;

    @Inject
    CurrentSettings settings;

    @Inject
    ReferenceChecks references;

    @Inject
    RetryChecks retries;

    @Inject
    IdempotentRequests requests;

    @Inject
    Acceptance acceptance;

    private static boolean staysInSweep(HistoryEntry job, Repeat how) {
        return how != Repeat.AGAIN && job.belongsToSweep();
    }

    private HistoryEntry source(HistoryEntry job, Repeat how) {
        return staysInSweep(job, how) ? sweeps.latest(job) : job;
    }

    /** Returns the description that the new job has if the user changes nothing. */
    public JobDescription description(JobId id, Repeat how) {
        return description(id, how, input -> false);
    }

    /** @param replaced the inputs for which new files have been sent */
    private JobDescription description(JobId id, Repeat how, Predicate<Input> replaced) {
        HistoryEntry source = source(reusable(id, how), how);
        JobDescription old = CurrentDescription.of(source, store);
        if (how == Repeat.CONTINUE && !source.isSweep()) {
            return old.continuing(source.id(), replaced, List.of());
        }
        // Naming the deleted files makes the new job fail its checks until they are sent again or taken out.
        return source.filesDeleted() ? SentFiles.naming(old, sentFiles.neededByRepeat(source)) : old;
    }

    /**
     * Returns the job's description with all its files named in {@code input}, so that it can run without any earlier
     * working directory.
     */
    public JobDescription standalone(JobId id) {
        return standalone(withSentFiles(access.require(caller, id, Permission.READ)));
    }

    /** Replaces {@code continues} by the inputs of the jobs that it leads to. */
    public JobDescription standalone(JobDescription job) {
        Map<String, Object> byTarget = new LinkedHashMap<>();
        JobDescription current = job;
        while (true) {
            List<Object> written = SentFiles.writtenInputs(current);
            for (int i = 0; i < written.size(); i++) {
                byTarget.putIfAbsent(current.inputs().get(i).to(), written.get(i));
            }
            Optional<String> earlier = current.chain().continues();
            if (earlier.isEmpty()) {
                break;
            } else if (store.find(earlier.get()).filter(HistoryEntry::isDeleted).isPresent()) {
                throw new Refusal(Refusal.Kind.CONFLICT, "refusal.continued-deleted", earlier.get());
            }
            current = withSentFiles(access.require(caller, new JobId(earlier.get()), Permission.READ));
        }
        return job.chain().continues().isEmpty()
                ? job
                : job.with(Map.of(
                        "continues",
                        Optional.empty(),
                        "input",
                        byTarget.isEmpty() ? Optional.empty() : List.copyOf(byTarget.values())));
    }

    private JobDescription withSentFiles(HistoryEntry job) {
        return SentFiles.naming(CurrentDescription.of(job, store), sentFiles.neededByRepeat(job));
    }

    /** A colleague may run a job again as their own. A retry would change the owner's sweep. */
    private HistoryEntry reusable(JobId id, Repeat how) {
        return access.require(caller, id, how == Repeat.AGAIN ? Permission.REUSE : Permission.EDIT);
    }

    /** Returns the plan of a repeat. It is refused whenever the repeat itself would be. */
    public Plan plan(JobId id, Repeat how, JobDescription typed, Upload upload) {
        return acceptance.plan(caller, order(id, how, typed, upload, Optional.empty()));
    }

    /** Adds the old job's input files to the upload, except those that the user has replaced. */
    public void adoptFiles(JobId id, Repeat how, Upload upload) {
        HistoryEntry source = source(reusable(id, how), how);
        if ((how != Repeat.CONTINUE || source.isSweep()) && !source.filesDeleted()) {
            upload.adopt(files.sent(source.id()));
        }
    }

    /** Repeats a job, with a merge patch on its description. */
    public HistoryEntry repeat(JobId id, Repeat how, YamlNode patch, Upload upload, Optional<String> key) {
        String content = how + reusable(id, how).id() + Json.value(patch.plain()) + upload.digest();
        return requests.once(caller.id(), key, content, request -> {
            adoptFiles(id, how, upload);
            JobDescription patched = description(id, how, upload::replaces).patched(patch, upload::table);
            return acceptance.accept(caller, request, order(id, how, patched, upload, Optional.empty()));
        });
    }

    /** Repeats a job with the description and the files as the user has edited them. */
    public HistoryEntry repeat(
            JobId id, Repeat how, JobDescription typed, Upload upload, String key, String shownQueue) {
        return requests.once(
                caller.id(),
                Optional.of(key),
                how + id.value(),
                request -> acceptance.accept(caller, request, order(id, how, typed, upload, Optional.of(shownQueue))));
    }

    /**
     * Adds runs to the newest round of a sweep. They go to its queue if they fit there, so that all runs have the same
     * software and nodes.
     *
     * @param request has the {@code parameters} to add
     */
    public HistoryEntry extend(JobId id, YamlNode request, Upload upload, Optional<String> key) {
        HistoryEntry named = access.require(caller, id, Permission.EDIT);
        if (!named.isSweep()) {
            throw new Refusal(Refusal.Kind.CONFLICT, "extend.no-sweep");
        }
        String content = "extend" + named.id() + Json.value(request.plain()) + upload.digest();
        return requests.once(caller.id(), key, content, stored -> {
            Sweep sweep = sweeps.latest(named);
            adoptFiles(sweep.jobId(), Repeat.RETRY, upload);
            JobDescription extended =
                    SweepExtension.of(description(sweep.jobId(), Repeat.RETRY), request, upload::table);
            if (sweep.filesDeleted()) {
                requireSentAgain(sweep, extended, upload);
            }
            Optional<SweepRetry> round = Optional.of(new SweepRetry(sweep, List.of(), List.of()));
            try {
                return acceptance.accept(
                        caller, stored, new Order(extended, upload, Optional.of(sweep.queueId()), round));
            } catch (Refusal e) {
                if (e.kind() != Refusal.Kind.NOTHING_FITS) {
                    throw e;
                }
                return acceptance.accept(caller, stored, new Order(extended, upload, Optional.empty(), round));
            }
        });
    }

    private Order order(JobId id, Repeat how, JobDescription typed, Upload upload, Optional<String> shownQueue) {
        HistoryEntry job = reusable(id, how);
        HistoryEntry source = source(job, how);
        JobDescription before = store.record(source.id()).job();
        if (typed.isSweep() && typed.parameters().equals(before.parameters())) {
            requireNoNewerTable(typed, upload);
        }
        Optional<SweepRetry> retry = staysInSweep(job, how)
                ? Optional.of(retries.retryOf(job, source.asSweep().orElseThrow(), how, typed, before))
                : Optional.empty();
        if (source.filesDeleted()) {
            requireSentAgain(source, typed, upload);
        }
        if (!typed.chain().after().isEmpty()) {
            references.dependenciesOf(references.checked(caller, typed)).requireNoneFailed();
        }
        return new Order(typed, upload, shownQueue, retry);
    }

    private static void requireSentAgain(HistoryEntry source, JobDescription typed, Upload upload) {
        List<InputError> errors = upload.errorsFor(typed).stream()
                .map(error -> error.message().code().equals("upload.not-sent")
                        ? typed.error(
                                error.field(),
                                "input.deleted",
                                error.message().arguments().get(0),
                                source.id())
                        : error)
                .toList();
        if (!errors.isEmpty()) {
            throw new InvalidInput(errors);
        }
    }

    /**
     * The description holds a copy of the parameter table, so uploading a corrected file alone would silently change
     * nothing.
     */
    private void requireNoNewerTable(JobDescription typed, Upload upload) {
        for (String name : upload.sizes().keySet()) {
            if (!upload.isAdopted(name)
                    && Parameters.isTableFileName(name)
                    && typed.inputs().stream()
                            .noneMatch(input -> input.from() instanceof FileLocation.Portal from
                                    && WorkPath.isWithin(name, from.name()))
                    && Uncheck.get(() ->
                                    upload.content(name, settings.get().limits().description()))
                            .filter(typed.parameters()::differFromTableIn)
                            .isPresent()) {
                throw new InvalidInput(List.of(typed.error("parameters", "sweep.newer-table", name)));
            }
        }
    }
}
