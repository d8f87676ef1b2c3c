package berth.application;

import berth.description.JobDescription;
import berth.description.Place;
import berth.dispatch.Gatherer;
import berth.dispatch.Job;
import berth.dispatch.JobStore;
import berth.dispatch.Outputs;
import berth.dispatch.StudyStore;
import berth.dispatch.SweepFiles;
import berth.identity.ClusterAccount;
import berth.identity.ClusterAccountStore;
import berth.settings.Settings;
import berth.settings.Transfers;
import berth.text.BadValue;
import berth.text.InputError;
import berth.text.InvalidInput;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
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
import org.apache.commons.io.function.Uncheck;

/** Checks the URLs and the other jobs that a description names. */
@ApplicationScoped
public class Origins {
    private static final int MOST_ERRORS = 20;

    @Inject
    JobStore store;

    @Inject
    StudyStore studies;

    @Inject
    Site site;

    @Inject
    Settings settings;

    @Inject
    ClusterAccountStore accounts;

    /** Returns the job, tied to the cluster of another if the file that it names is only there. */
    public JobDescription checked(JobDescription job, String userId) {
        return job.tied(tie(job.runs(), userId));
    }

    /** Of the runs of one job, which differ only in their files. */
    Optional<String> tie(List<JobDescription> runs, String userId) {
        JobDescription job = runs.get(0);
        List<InputError> errors = new ArrayList<>();
        Set<String> ties = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        Set<Object> seen = new HashSet<>();
        Gatherer others = new Gatherer(store, studies, site.files());
        BiConsumer<String, Place> check = (field, place) -> {
            try {
                if (!seen.add(Map.entry(field, place)) || errors.size() >= MOST_ERRORS) {
                    return;
                }
                if (place instanceof Place.Url url) {
                    checkUrl(URI.create(url.text()), userId);
                } else if (place instanceof Place.OfJob other) {
                    tie(
                                    field,
                                    other,
                                    own(others, other.id(), userId),
                                    others,
                                    job.chain().after().contains(other.id()))
                            .ifPresent(ties::add);
                }
            } catch (BadValue e) {
                errors.add(job.error(field, "value", e.message()));
            } catch (IllegalArgumentException e) {
                errors.add(job.error(field, "place.url", place));
            }
        };
        for (JobDescription run : runs) {
            run.tiedTo().ifPresent(ties::add);
            run.chain().after().forEach(id -> check.accept("after", new Place.OfJob(id, ".")));
            run.chain().continues().ifPresent(id -> check.accept("continues", new Place.OfJob(id, ".")));
            run.inputs().forEach(input -> check.accept("input", input.from()));
            run.outputs().forEach(output -> output.to().ifPresent(to -> check.accept("output", to)));
        }
        if (ties.size() > 1) {
            errors.add(job.error("input", "place.two-clusters", ties.toArray()));
        }
        if (!errors.isEmpty()) {
            throw new InvalidInput(errors);
        }
        return ties.stream().findFirst();
    }

    private void checkUrl(URI url, String userId) {
        if (!settings.transfers().allows(url)) {
            throw new BadValue("transfer.host", Transfers.serverOf(url));
        } else if (url.getScheme().equalsIgnoreCase("sftp")
                && accounts.find(ClusterAccount.forTransfers(userId).id()).isEmpty()) {
            throw new BadValue("transfer.no-key");
        }
    }

    private static Job own(Gatherer others, String id, String userId) {
        return others.meant(id)
                .filter(found -> found.ownerId().equals(userId))
                .orElseThrow(() -> new BadValue("place.no-job", id));
    }

    /** @param awaited whether the job starts only once the other has succeeded */
    private Optional<String> tie(String field, Place.OfJob place, Job other, Gatherer others, boolean awaited) {
        boolean pending = other.outputs() == Outputs.PENDING;
        if (field.equals("after")) {
            return Optional.empty();
        } else if (pending && !awaited && !field.equals("output")) {
            throw new BadValue("place.job-not-done", place.id());
        } else if (field.equals("input") && returns(other, place.path(), others)) {
            return Optional.empty();
        } else if (other.isSweep()) {
            throw new BadValue("place.of-sweep", place, place.id());
        } else if (!other.hasDirectory() && !(pending && awaited)) {
            throw new BadValue(
                    field.equals("continues") ? "place.no-directory" : "place.job-gone",
                    field.equals("continues") ? place.id() : place);
        }
        return Optional.of(other.cluster());
    }

    /** Whether it is on the portal, or will be if the other job succeeds. */
    private boolean returns(Job other, String path, Gatherer others) {
        if (other.isSweep()) {
            return path.equals(SweepFiles.TABLE) || runsReturn(other, path, others);
        }
        return other.outputs() == Outputs.PENDING
                ? others.descriptionsOf(other).get(0).returns(path)
                : Files.exists(site.files().results(other.id()).resolve(path));
    }

    /** @throws BadValue if only some of the runs that the path names do */
    private static boolean runsReturn(Job sweep, String path, Gatherer others) {
        SweepFiles tree = others.treeOf(sweep);
        String[] parts = path.split("/", 2);
        List<Job> named = tree.named(parts[0]);
        Predicate<Job> promises = run -> parts.length == 1
                || others.descriptionsOf(sweep).get(run.runNumber() - 1).returns(parts[1]);
        boolean pending = sweep.outputs() == Outputs.PENDING;
        boolean any = pending
                ? named.stream().anyMatch(promises)
                : !Uncheck.get(() -> tree.under(path)).isEmpty();
        Optional<Job> lacking =
                pending ? named.stream().filter(promises.negate()).findFirst() : tree.lacking(path);
        if (any && lacking.isPresent()) {
            throw new BadValue("place.run-lacks", lacking.get().runNumber(), parts[1]);
        }
        return any;
    }
}
