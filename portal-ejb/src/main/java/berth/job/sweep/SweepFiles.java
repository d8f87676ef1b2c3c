package berth.job.sweep;

import berth.description.WorkPath;
import berth.job.Job;
import berth.job.JobState;
import berth.job.Outputs;
import berth.job.files.JobFiles;
import berth.job.files.RemoteTransfers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The results of a sweep as one tree: a directory for each run that is done, named by its number, and a table of all runs. */
public record SweepFiles(List<Job> runs, int runsOfSweep, JobFiles files) {
    public static final String TABLE = "runs.csv";

    public SweepFiles(List<Job> allRuns, JobFiles files) {
        this(allRuns, allRuns.size(), files);
    }

    /** The run's number has leading zeros, so that the directories sort by name. */
    public String directoryOf(Job run) {
        String number = Integer.toString(run.runNumber());
        return "0".repeat(Integer.toString(runsOfSweep).length() - number.length()) + number;
    }

    public RunTable table() {
        return new RunTable(this);
    }

    /** Whether the run's files were deleted, or not all of them came back. */
    public static boolean lacksFiles(Job run) {
        return run.filesDeleted() || run.outputs() == Outputs.PARTIAL;
    }

    /** The runs that a directory name selects: one by its number, or all by {@code .} or a star. */
    public List<Job> named(String directory) {
        int number = directory.matches("\\d{1,9}") ? Integer.parseInt(directory) : 0;
        if (number >= 1
                && number <= runs.size()
                && directoryOf(runs.get(number - 1)).equals(directory)) {
            return List.of(runs.get(number - 1));
        }
        return List.of(".", "*").contains(directory) ? runs : List.of();
    }

    /** Finds a run that has succeeded, but whose results lack the file that the path names. */
    public Optional<Job> lacking(String path) {
        String[] parts = path.split("/", 2);
        return named(parts[0]).stream()
                .filter(run -> parts.length == 2
                        && run.state() == JobState.SUCCEEDED
                        && !Files.exists(files.results(run.id()).resolve(parts[1])))
                .findFirst();
    }

    /** The code of the message that says why a run lacks a file. Its arguments are the run's number and the path. */
    public static String whyLacking(Job run) {
        return run.filesDeleted() ? "input.run-deleted" : "place.run-lacks";
    }

    /** @param path {@code .}, or a run's directory or a star for all, with perhaps a path in it */
    public Map<String, Path> under(String path) throws IOException {
        String[] parts = path.split("/", 2);
        Map<String, Path> found = new TreeMap<>();
        for (Job run : named(parts[0])) {
            if (run.state().isDone() && !run.filesDeleted()) {
                Path results = files.results(run.id());
                JobFiles.namesIn(results).stream()
                        .filter(name -> parts.length == 1 || WorkPath.isWithin(name, parts[1]))
                        .forEach(name -> found.put(directoryOf(run) + "/" + name, results.resolve(name)));
            }
        }
        return found;
    }

    /** Links the files that the path selects under {@code target}. A path that selects all runs also gets {@code runs.csv}. */
    public void link(String path, Path target) throws IOException {
        Optional<Job> lacking = lacking(path);
        if (lacking.isPresent()) {
            throw new RemoteTransfers.Refused(
                    whyLacking(lacking.get()), lacking.get().runNumber(), path.split("/", 2)[1]);
        }
        boolean all = path.matches("\\.|\\*(/.*)?");
        Map<String, Path> found = under(path);
        for (Map.Entry<String, Path> file : found.entrySet()) {
            Path to = all
                    ? target.resolve(file.getKey())
                    : target.resolve("." + file.getKey().substring(path.length()))
                            .normalize();
            Files.createDirectories(to.resolveSibling(""));
            Files.createLink(to, file.getValue());
        }
        if (path.equals(TABLE) || (all && !found.isEmpty())) {
            Files.createDirectories(target.resolveSibling(""));
            Files.writeString(all ? target.resolve(TABLE) : target, table().forPrograms());
        }
    }
}
