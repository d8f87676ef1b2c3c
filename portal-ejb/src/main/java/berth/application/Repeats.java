package berth.application;

import berth.description.Input;
import berth.description.JobDescription;
import berth.description.Parameters;
import berth.description.Place;
import berth.description.WorkPath;
import berth.dispatch.Job;
import berth.dispatch.JobState;
import berth.dispatch.JobStore;
import berth.dispatch.Studies;
import berth.dispatch.StudyStore;
import berth.identity.User;
import berth.settings.Settings;
import berth.text.InvalidInput;
import berth.text.Json;
import berth.text.Node;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.commons.io.function.Uncheck;

/** Makes new jobs from the caller's old ones. */
@Stateless
@RolesAllowed(User.USER)
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class Repeats {
    @Inject
    Jobs jobs;

    @Inject
    JobStore store;

    @Inject
    StudyStore studies;

    @Inject
    Site site;

    @Inject
    Settings settings;

    @Inject
    Submissions submissions;

    private static boolean staysInSweep(Job job, Repeat how) {
        return how != Repeat.AGAIN && (job.isSweep() || job.parentId().isPresent());
    }

    private Job source(Job job, Repeat how) {
        return staysInSweep(job, how) ? studies.latest(job) : job;
    }

    /** What the new job would be if nothing were changed. */
    public JobDescription description(String id, Repeat how) {
        return description(id, how, input -> false);
    }

    /** @param replaced the inputs for which new files have been sent */
    private JobDescription description(String id, Repeat how, Predicate<Input> replaced) {
        Job source = source(jobs.own(id), how);
        JobDescription old = store.record(source.id()).job();
        return how == Repeat.CONTINUE && !source.isSweep() ? old.continuing(source.id(), replaced, List.of()) : old;
    }

    /** Adds the files that were sent with the old job, but for those that the upload has others in the place of. */
    public void bringFiles(String id, Repeat how, Upload upload) {
        Job source = source(jobs.own(id), how);
        if (how != Repeat.CONTINUE || source.isSweep()) {
            upload.adopt(site.files().sent(source.id()));
        }
    }

    /** With a merge patch on the description. */
    public Job repeat(String id, Repeat how, Node patch, Upload upload, Optional<String> key) throws IOException {
        Job job = jobs.own(id);
        String request = how + id + Json.value(patch.plain()) + upload.digest();
        return submissions.once(key, request, () -> {
            bringFiles(job.id(), how, upload);
            return order(
                    job.id(),
                    how,
                    description(job.id(), how, upload::replaces).patched(patch, upload::table),
                    upload,
                    Optional.empty());
        });
    }

    /** With the description and the files as the user has edited them. */
    public Job repeat(String id, Repeat how, JobDescription typed, Upload upload, String key, String shownQueue)
            throws IOException {
        return submissions.once(
                Optional.of(key), how + id, () -> order(id, how, typed, upload, Optional.of(shownQueue)));
    }

    private Submissions.Order order(
            String id, Repeat how, JobDescription typed, Upload upload, Optional<String> shownQueue) {
        Job job = jobs.own(id);
        JobDescription before = store.record(source(job, how).id()).job();
        if (typed.isSweep() && typed.parameters().equals(before.parameters())) {
            requireNoNewerTable(typed, upload);
        }
        if (!staysInSweep(job, how)) {
            return new Submissions.Order(typed, upload, shownQueue, Optional.empty());
        }
        Job sweep = studies.latest(job);
        List<Job> runs = studies.runs(sweep);
        List<Job> replaced = runs.stream()
                .filter(run -> run.state().isDone()
                        && (job.isSweep()
                                ? how == Repeat.CONTINUE
                                        ? run.state() == JobState.TIMED_OUT
                                        : run.state() != JobState.SUCCEEDED
                                : run.id().equals(job.id())))
                .toList();
        if (replaced.isEmpty() || (job.isSweep() && !job.id().equals(sweep.id()))) {
            throw new Refusal(
                    Refusal.Kind.CONFLICT,
                    job.round() < sweep.round()
                            ? "refusal.retried"
                            : job.isSweep() && how == Repeat.CONTINUE ? "refusal.no-continue" : "refusal.no-retry",
                    sweep.id());
        }
        requireSameRuns(typed, runs, replaced);
        if (new Studies(store, studies, site.files(), Clock.systemUTC(), site::wake)
                .leadsTo(typed.chain().after(), sweep)) {
            throw new InvalidInput(List.of(typed.error("after", "sweep.after-itself")));
        }
        return new Submissions.Order(
                typed,
                upload,
                shownQueue,
                Optional.of(new Acceptance.Retry(sweep, replaced, how == Repeat.CONTINUE ? before.runs() : List.of())));
    }

    /** The table is part of the description, so a mended file alone would change nothing. */
    private void requireNoNewerTable(JobDescription typed, Upload upload) {
        for (String name : upload.sizes().keySet()) {
            if (!upload.isAdopted(name)
                    && Parameters.mayBeIn(name)
                    && typed.inputs().stream()
                            .noneMatch(input ->
                                    input.from() instanceof Place.Portal from && WorkPath.isWithin(name, from.name()))
                    && Uncheck.get(() -> upload.content(name, settings.limits().description()))
                            .filter(typed.parameters()::areChangedIn)
                            .isPresent()) {
                throw new InvalidInput(List.of(typed.error("parameters", "sweep.newer-table", name)));
            }
        }
    }

    /** A run that is kept must still be what the description says. */
    private static void requireSameRuns(JobDescription typed, List<Job> runs, List<Job> replaced) {
        List<Map<String, String>> wanted = typed.parameters().runs();
        if (wanted.size() != runs.size()) {
            throw new InvalidInput(List.of(typed.error("parameters", "sweep.other-runs", runs.size())));
        }
        Set<Job> going = Set.copyOf(replaced);
        runs.stream()
                .filter(run -> !going.contains(run) && !run.values().equals(wanted.get(run.runNumber() - 1)))
                .findFirst()
                .ifPresent(run -> {
                    throw new InvalidInput(
                            List.of(typed.error("parameters", "sweep.kept-run", run.runNumber(), run.values())));
                });
    }
}
