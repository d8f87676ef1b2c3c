package berth.application.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.application.Refusal;
import berth.job.sweep.SweepFiles;
import berth.text.Causes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The files of a sweep: the table of its runs, and the results of the finished ones. */
record SweepFileView(SweepFiles tree, boolean forSpreadsheets) implements FileView {
    @Override
    public FileView forBrowser() {
        return new SweepFileView(tree, true);
    }

    @Override
    public List<JobFile> all() {
        return Stream.concat(Stream.of(table()), under(".").stream()).toList();
    }

    @Override
    public Optional<JobFile> named(String path) {
        return path.equals(SweepFiles.TABLE)
                ? Optional.of(table())
                : under(path).stream().filter(file -> file.path().equals(path)).findFirst();
    }

    private JobFile table() {
        byte[] text =
                (forSpreadsheets ? tree.table().forSpreadsheets() : tree.table().forPrograms()).getBytes(UTF_8);
        return new JobFile(
                SweepFiles.TABLE,
                text.length,
                (offset, length) ->
                        Arrays.copyOfRange(text, (int) offset, (int) Math.min(text.length, offset + length)));
    }

    List<JobFile> under(String path) {
        try {
            List<JobFile> files = new ArrayList<>();
            for (Map.Entry<String, Path> file : tree.under(path).entrySet()) {
                files.add(JobFile.at(file.getKey(), file.getValue()));
            }
            return files;
        } catch (IOException e) {
            throw new Refusal(Refusal.Kind.UNAVAILABLE, "refusal.files-unreachable", "Berth", Causes.of(e));
        }
    }
}
