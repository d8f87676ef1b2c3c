package berth.dispatch;

import berth.description.WorkPath;
import berth.text.Csv;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The results of a sweep as one tree: a directory for each run that is done, named by its number, and a table of all runs. */
public record SweepFiles(List<Job> runs, JobFiles files) {
    public static final String TABLE = "runs.csv";

    /** With leading zeros, so that the directories sort. */
    public String directoryOf(Job run) {
        String number = Integer.toString(run.runNumber());
        return "0".repeat(Integer.toString(runs.size()).length() - number.length()) + number;
    }

    public String table() {
        List<String> names = runs.stream()
                .flatMap(run -> run.values().keySet().stream())
                .distinct()
                .toList();
        return runs.stream()
                .map(run -> row(
                        directoryOf(run),
                        names.stream().map(name -> run.values().getOrDefault(name, "")),
                        run.state().toString(),
                        run.id()))
                .collect(Collectors.joining("", row("run", names.stream(), "state", "id"), ""));
    }

    private static String row(String number, Stream<String> values, String state, String id) {
        return Csv.row(Stream.of(Stream.of(number), values, Stream.of(state, id))
                .flatMap(cells -> cells)
                .toArray());
    }

    /** The runs that the first part of a path stands for. */
    public List<Job> named(String directory) {
        int number = directory.matches("\\d{1,9}") ? Integer.parseInt(directory) : 0;
        if (number >= 1
                && number <= runs.size()
                && directoryOf(runs.get(number - 1)).equals(directory)) {
            return List.of(runs.get(number - 1));
        }
        return List.of(".", "*").contains(directory) ? runs : List.of();
    }

    /** A run that has succeeded and has not brought back what the path asks of it. */
    public Optional<Job> lacking(String path) {
        String[] parts = path.split("/", 2);
        return named(parts[0]).stream()
                .filter(run -> parts.length == 2
                        && run.state() == JobState.SUCCEEDED
                        && !Files.exists(files.results(run.id()).resolve(parts[1])))
                .findFirst();
    }

    /** @param path {@code .}, or a run's directory or a star for all, with perhaps a path in it */
    public Map<String, Path> under(String path) throws IOException {
        String[] parts = path.split("/", 2);
        Map<String, Path> found = new TreeMap<>();
        for (Job run : named(parts[0])) {
            if (run.state().isDone()) {
                Path results = files.results(run.id());
                JobFiles.namesIn(results).stream()
                        .filter(name -> parts.length == 1 || WorkPath.isWithin(name, parts[1]))
                        .forEach(name -> found.put(directoryOf(run) + "/" + name, results.resolve(name)));
            }
        }
        return found;
    }

    /** Makes {@code target} what the path stands for, if that is anything. What comes from all runs has the table with it. */
    void link(String path, Path target) throws IOException {
        Optional<Job> lacking = lacking(path);
        if (lacking.isPresent()) {
            throw new Remote.Refused("place.run-lacks", lacking.get().runNumber(), path.split("/", 2)[1]);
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
            Files.writeString(all ? target.resolve(TABLE) : target, table());
        }
    }
}
