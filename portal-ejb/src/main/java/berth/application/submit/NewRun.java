package berth.application.submit;

import berth.application.files.Upload;
import berth.description.FileLocation;
import berth.description.Input;
import berth.description.JobDescription;
import berth.description.WorkPath;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A run of a sweep that is about to be stored.
 *
 * @param files the names of the uploaded files that it gets
 */
record NewRun(int number, JobDescription job, Set<String> files) {
    /** Returns the runs to create: all of a new sweep, the repeated ones of a retry, the added ones of an extension, and none for a single job. */
    static List<NewRun> of(JobDescription description, Upload upload, Optional<SweepRetry> retry) {
        List<JobDescription> runs = description.isSweep() ? description.runs() : List.of();
        List<Set<String>> files = upload.filesByRun(runs);
        IntFunction<NewRun> fromScratch = number -> new NewRun(number, runs.get(number - 1), files.get(number - 1));
        if (retry.isEmpty()) {
            return IntStream.rangeClosed(1, runs.size()).mapToObj(fromScratch).toList();
        }
        SweepRetry again = retry.get();
        Stream<NewRun> added =
                IntStream.rangeClosed(again.sweep().runs() + 1, runs.size()).mapToObj(fromScratch);
        Stream<NewRun> repeated = again.replaced().stream().map(old -> {
            NewRun run = fromScratch.apply(old.runNumber());
            return again.continuing()
                    ? run.continuing(old.id(), again.continued().get(old.runNumber() - 1), upload)
                    : run;
        });
        return Stream.concat(repeated, added).toList();
    }

    /**
     * Makes this run continue an earlier one. It keeps only the files, inputs and dependencies that the earlier run did
     * not have.
     */
    private NewRun continuing(String earlierId, JobDescription earlier, Upload upload) {
        List<Input> addedInputs = job.inputs().stream()
                .filter(input -> !earlier.inputs().contains(input))
                .toList();
        List<String> addedDependencies = job.chain().after().stream()
                .filter(other -> !earlier.chain().after().contains(other))
                .toList();
        Predicate<String> isInAddedInput = name -> addedInputs.stream()
                .anyMatch(input ->
                        input.from() instanceof FileLocation.Portal from && WorkPath.isWithin(name, from.name()));
        return new NewRun(
                number,
                job.continuing(
                        earlierId, input -> addedInputs.contains(input) || upload.replaces(input), addedDependencies),
                files.stream()
                        .filter(name -> !upload.isAdopted(name) || isInAddedInput.test(name))
                        .collect(Collectors.toSet()));
    }

    /** Returns whether the run must be held until other jobs have ended, or their files have been linked. */
    boolean dependsOnOtherJobs() {
        return !job.chain().after().isEmpty()
                || job.inputs().stream().anyMatch(input -> input.from() instanceof FileLocation.OfJob);
    }
}
