package berth.application.submit;

import berth.application.JobAccess;
import berth.application.Permission;
import berth.description.FileLocation;
import berth.description.JobDescription;
import berth.identity.Caller;
import berth.identity.UserId;
import berth.identity.keys.ClusterAccount;
import berth.identity.keys.ClusterAccountStore;
import berth.job.HistoryEntry;
import berth.job.Job;
import berth.job.Outputs;
import berth.job.files.JobFiles;
import berth.job.files.JobInputLinker;
import berth.job.sweep.Sweep;
import berth.job.sweep.SweepFiles;
import berth.job.sweep.SweepStore;
import berth.settings.CurrentSettings;
import berth.settings.Transfers;
import berth.text.BadValue;
import berth.text.InputError;
import berth.text.InvalidInput;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.net.URI;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.commons.io.function.Uncheck;

/** Checks the URLs and the other jobs that a description refers to. */
@Singleton
class ReferenceChecks {
    private static final int MAX_ERRORS = 20;

    private final JobAccess access;
    private final SweepStore sweeps;
    private final Supplier<JobInputLinker> linkers;
    private final JobFiles files;
    private final CurrentSettings settings;
    private final ClusterAccountStore accounts;

    @Inject
    ReferenceChecks(
            JobAccess access,
            SweepStore sweeps,
            Supplier<JobInputLinker> linkers,
            JobFiles files,
            CurrentSettings settings,
            ClusterAccountStore accounts) {
        this.access = access;
        this.sweeps = sweeps;
        this.linkers = linkers;
        this.files = files;
        this.settings = settings;
        this.accounts = accounts;
    }

    /** Returns the job. It is tied to another job's cluster if a file that it names is only there. */
    JobDescription checked(Caller who, JobDescription job) {
        job.study().project().filter(project -> !access.isMember(who, project)).ifPresent(project -> {
            throw new InvalidInput(List.of(job.error("project", "project.not-member-or-account", project)));
        });
        return job.withClusterOfInputs(requiredCluster(who, job.runs()));
    }

    /** @param job a description that has passed {@link #checked} */
    DependencyChecks dependenciesOf(JobDescription job) {
        return new DependencyChecks(job, linkers.get(), sweeps);
    }

    /** Checks the runs of one job, and returns the cluster that their files tie them to. */
    Optional<String> requiredCluster(Caller who, List<JobDescription> runs) {
        JobDescription job = runs.get(0);
        List<InputError> errors = new ArrayList<>();
        Set<String> clusters = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        Set<Object> seen = new HashSet<>();
        JobInputLinker others = linkers.get();
        BiConsumer<String, FileLocation> check = (field, place) -> {
            try {
                if (!seen.add(Map.entry(field, place)) || errors.size() >= MAX_ERRORS) {
                    return;
                }
                if (place instanceof FileLocation.Url url) {
                    checkUrl(URI.create(url.text()), who.id());
                } else if (place instanceof FileLocation.OfJob other) {
                    HistoryEntry source = reusable(who, others, other.id());
                    if (!access.allows(who, source, Permission.EDIT)) {
                        requirePortalCopy(field, other, source, others);
                    }
                    clusterNeededFor(
                                    field,
                                    other,
                                    source,
                                    others,
                                    job.chain().after().contains(other.id()))
                            .ifPresent(clusters::add);
                }
            } catch (BadValue e) {
                errors.add(job.error(field, "value", e.message()));
            } catch (IllegalArgumentException e) {
                errors.add(job.error(field, "place.url", place));
            }
        };
        for (JobDescription run : runs) {
            run.requiredCluster().ifPresent(clusters::add);
            run.chain().after().forEach(id -> check.accept("after", new FileLocation.OfJob(id, ".")));
            run.chain().continues().ifPresent(id -> check.accept("continues", new FileLocation.OfJob(id, ".")));
            run.inputs().forEach(input -> check.accept("input", input.from()));
            run.outputs().forEach(output -> output.to().ifPresent(to -> check.accept("output", to)));
        }
        if (clusters.size() > 1) {
            errors.add(job.error("input", "place.two-clusters", clusters.toArray()));
        }
        if (!errors.isEmpty()) {
            throw new InvalidInput(errors);
        }
        return clusters.stream().findFirst();
    }

    private void checkUrl(URI url, UserId user) {
        if (!settings.get().transfers().allows(url)) {
            throw new BadValue("transfer.host", Transfers.serverOf(url));
        } else if (url.getScheme().equalsIgnoreCase("sftp")
                && accounts.find(ClusterAccount.forTransfers(user.value()).id()).isEmpty()) {
            throw new BadValue("transfer.no-key");
        }
    }

    private HistoryEntry reusable(Caller who, JobInputLinker others, String id) {
        return others.resolve(id)
                .filter(found -> access.allows(who, found, Permission.REUSE))
                .orElseThrow(() -> new BadValue("place.no-job", id));
    }

    /** A colleague's working directory is closed to other users, even where all share one account on the cluster. */
    private void requirePortalCopy(String field, FileLocation.OfJob place, HistoryEntry other, JobInputLinker others) {
        if (!field.equals("after") && !(field.equals("input") && reachesPortal(other, place.path(), others))) {
            throw new BadValue("place.of-colleague", place.id());
        }
    }

    /**
     * Checks one reference to another job, and returns that job's cluster if the file is only there.
     *
     * @param awaited whether the new job starts only once the other has succeeded
     */
    private Optional<String> clusterNeededFor(
            String field, FileLocation.OfJob place, HistoryEntry other, JobInputLinker others, boolean awaited) {
        boolean pending = other.outputs() == Outputs.PENDING;
        if (field.equals("after")) {
            return Optional.empty();
        } else if (pending && !awaited && !field.equals("output")) {
            throw new BadValue("place.job-not-done", place.id());
        } else if (field.equals("input") && reachesPortal(other, place.path(), others)) {
            return Optional.empty();
        } else if (field.equals("input") && other.filesDeleted() && !other.hasDirectory()) {
            throw new BadValue("input.job-deleted", place, other.id());
        } else if (other.isSweep()) {
            throw new BadValue("place.of-sweep", place, place.id());
        } else if (!other.hasDirectory() && !(pending && awaited)) {
            throw new BadValue(
                    field.equals("continues") ? "place.no-directory" : "place.job-gone",
                    field.equals("continues") ? place.id() : place);
        }
        return Optional.of(other.cluster());
    }

    /** Returns whether the file is on the portal, or will be if the other job succeeds. */
    private boolean reachesPortal(HistoryEntry other, String path, JobInputLinker others) {
        if (other instanceof Sweep sweep) {
            return path.equals(SweepFiles.TABLE) || reachesPortalFromRuns(sweep, path, others);
        }
        return other.outputs() == Outputs.PENDING
                ? others.descriptionsOf(other).get(0).returns(path)
                : Files.exists(files.results(other.id()).resolve(path));
    }

    /** @throws BadValue if only some of the runs that the path names return the file */
    private static boolean reachesPortalFromRuns(Sweep sweep, String path, JobInputLinker others) {
        SweepFiles tree = others.treeOf(sweep);
        String[] parts = path.split("/", 2);
        List<Job> named = tree.named(parts[0]);
        Predicate<Job> willReturn = run -> parts.length == 1
                || (!run.filesDeleted()
                        && others.descriptionsOf(sweep).get(run.runNumber() - 1).returns(parts[1]));
        boolean pending = sweep.outputs() == Outputs.PENDING;
        boolean any = pending
                ? named.stream().anyMatch(willReturn)
                : !Uncheck.get(() -> tree.under(path)).isEmpty();
        Optional<Job> lacking =
                pending ? named.stream().filter(willReturn.negate()).findFirst() : tree.lacking(path);
        if (any && lacking.isPresent()) {
            throw new BadValue(
                    SweepFiles.whyLacking(lacking.get()), lacking.get().runNumber(), parts[1]);
        } else if (!any && named.size() == 1 && named.get(0).filesDeleted()) {
            throw new BadValue("input.run-deleted", named.get(0).runNumber(), path);
        }
        Optional<FileLocation.OfJob> partial = pending ? Optional.empty() : others.partialFolder(sweep, path);
        if (partial.isPresent()) {
            throw new BadValue("output.folder-partial", partial.get());
        }
        return any;
    }
}
