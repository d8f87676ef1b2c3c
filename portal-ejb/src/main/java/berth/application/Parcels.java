package berth.application;

import berth.description.Input;
import berth.description.JobDescription;
import berth.description.Place;
import berth.description.WorkPath;
import berth.dispatch.JobFiles;
import berth.text.InputError;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Shares the files that are sent with a job out among its runs. */
record Parcels(NavigableSet<String> sent) {
    /** For each run the files that its inputs name, and those that no run names. */
    List<Set<String>> of(List<JobDescription> runs, int most) {
        Set<String> common = new TreeSet<>(sent);
        runs.stream()
                .flatMap(run -> run.inputs().stream())
                .map(Input::from)
                .distinct()
                .forEach(from -> named(from).forEach(common::remove));
        List<Set<String>> parcels = new ArrayList<>();
        long total = 0;
        for (JobDescription run : runs) {
            Set<String> parcel = new TreeSet<>(common);
            run.inputs().forEach(input -> named(input.from()).forEach(parcel::add));
            parcels.add(parcel);
            total += parcel.size();
            if (total > most) {
                throw new Refusal(Refusal.Kind.TOO_LARGE, "refusal.too-many-copies", most);
            }
        }
        return parcels;
    }

    private Stream<String> named(Place place) {
        if (!(place instanceof Place.Portal from)) {
            return Stream.empty();
        }
        // "0" is the character after the slash.
        return from.name().equals(".")
                ? sent.stream()
                : Stream.concat(
                        Stream.of(from.name()).filter(sent::contains),
                        sent.subSet(from.name() + "/", from.name() + "0").stream());
    }

    /** What keeps these files from being the inputs of this run. */
    static List<InputError> errors(JobDescription job, Set<String> parcel) {
        List<InputError> errors = new ArrayList<>();
        for (Input input : job.inputs()) {
            if (input.from() instanceof Place.Portal from
                    && parcel.stream().noneMatch(name -> WorkPath.isWithin(name, from.name()))) {
                errors.add(job.error("input", "upload.not-sent", from.name()));
            }
        }
        Set<String> targets = JobFiles.targets(parcel, job.inputs()).keySet();
        targets.stream()
                .filter(WorkPath.LOGS::contains)
                .forEach(name -> errors.add(job.error("input", "place.log-name", name)));
        Stream.concat(targets.stream(), job.inputs().stream().map(Input::to))
                .flatMap(WorkPath::parents)
                .filter(name -> targets.contains(name) || WorkPath.LOGS.contains(name))
                .distinct()
                .forEach(name -> errors.add(job.error("input", "upload.file-and-directory", name)));
        job.program()
                .stdin()
                .filter(name -> !targets.contains(name)
                        && !job.stages(name)
                        && job.chain().continues().isEmpty())
                .ifPresent(name -> errors.add(job.error("stdin", "upload.not-sent", name)));
        return errors;
    }
}
