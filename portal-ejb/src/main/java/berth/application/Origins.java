package berth.application;

import berth.description.Input;
import berth.description.JobDescription;
import berth.description.Place;
import berth.dispatch.Job;
import berth.dispatch.JobFiles;
import berth.dispatch.JobStore;
import berth.dispatch.Outputs;
import berth.identity.ClusterAccount;
import berth.identity.ClusterAccountStore;
import berth.settings.Settings;
import berth.settings.Transfers;
import berth.text.BadValue;
import berth.text.InputError;
import berth.text.InvalidInput;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;

/** Checks the URLs and the other jobs that a description names, and takes from those jobs what the portal has. */
@ApplicationScoped
public class Origins {
    @Inject
    JobStore store;

    @Inject
    Site site;

    @Inject
    Settings settings;

    @Inject
    ClusterAccountStore accounts;

    /** Returns the job, tied to the cluster of another if the file that it names is only there. */
    public JobDescription checked(JobDescription job, String userId) {
        List<InputError> errors = new ArrayList<>();
        Set<String> ties = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        job.tiedTo().ifPresent(ties::add);
        BiConsumer<String, Place> check = (field, place) -> {
            try {
                if (place instanceof Place.Url url) {
                    checkUrl(URI.create(url.text()), userId);
                } else if (place instanceof Place.OfJob other) {
                    tie(other, field.equals("input"), userId).ifPresent(ties::add);
                }
            } catch (BadValue e) {
                errors.add(job.error(field, "value", e.message()));
            } catch (IllegalArgumentException e) {
                errors.add(job.error(field, "place.url", place));
            }
        };
        job.inputs().forEach(input -> check.accept("input", input.from()));
        job.outputs().forEach(output -> output.to().ifPresent(to -> check.accept("output", to)));
        if (ties.size() > 1) {
            errors.add(job.error("input", "place.two-clusters", ties.toArray()));
        }
        if (!errors.isEmpty()) {
            throw new InvalidInput(errors);
        }
        return job.tied(ties.stream().findFirst());
    }

    private void checkUrl(URI url, String userId) {
        if (!settings.transfers().allows(url)) {
            throw new BadValue("transfer.host", Transfers.serverOf(url));
        } else if (url.getScheme().equalsIgnoreCase("sftp")
                && accounts.find(ClusterAccount.forTransfers(userId).id()).isEmpty()) {
            throw new BadValue("transfer.no-key");
        }
    }

    private Optional<String> tie(Place.OfJob place, boolean input, String userId) {
        Job other = Jobs.stored(store, place.id())
                .filter(found -> found.ownerId().equals(userId))
                .orElseThrow(() -> new BadValue("place.no-job", place.id()));
        if (input && other.outputs() == Outputs.PENDING) {
            throw new BadValue("place.job-not-done", place.id());
        } else if (input && Files.exists(stored(place))) {
            return Optional.empty();
        } else if (!other.hasDirectory()) {
            throw new BadValue("place.job-gone", place);
        }
        return Optional.of(other.cluster());
    }

    private Path stored(Place.OfJob place) {
        return site.files().results(place.id()).resolve(place.path());
    }

    /** Links the results of other jobs under {@code target}, unless they can be copied within the cluster. */
    public void gather(JobDescription job, String cluster, Path target) throws IOException {
        for (Input input : job.inputs()) {
            if (input.from() instanceof Place.OfJob place && Files.exists(stored(place)) && !isOn(cluster, place)) {
                Path to = target.resolve(input.to());
                if (Files.isDirectory(stored(place))) {
                    JobFiles.link(stored(place), JobFiles.namesIn(stored(place)), to);
                } else {
                    Files.createLink(
                            Files.createDirectories(to.resolveSibling("")).resolve(to.getFileName()), stored(place));
                }
            }
        }
    }

    /** A result that was renamed on its way to the portal has another name on the cluster. */
    private boolean isOn(String cluster, Place.OfJob place) {
        return store.find(place.id())
                        .filter(other -> other.cluster().equals(cluster) && other.hasDirectory())
                        .isPresent()
                && store.record(place.id()).job().outputs().stream()
                        .noneMatch(output -> output.to().orElse(null) instanceof Place.Portal);
    }
}
