package berth.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import berth.description.WorkPath;
import berth.dispatch.SweepFiles;
import berth.text.DataSize;
import berth.text.Json;
import berth.text.Secrets;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Optional;
import java.util.zip.ZipFile;
import picocli.CommandLine;

@CommandLine.Command(name = "get")
final class Get extends Subcommand {
    @CommandLine.Parameters(index = "0", paramLabel = "ID", descriptionKey = "job-id")
    String id;

    @CommandLine.Parameters(index = "1", paramLabel = "DIR", arity = "0..1", descriptionKey = "directory")
    Optional<Path> target = Optional.empty();

    @CommandLine.Option(names = "--archive")
    boolean archive;

    @Override
    int run() throws IOException, InterruptedException {
        Api api = new Api();
        JsonObject job = api.get(Api.jobRoute(id));
        if (archive) {
            return archive(api, target.orElse(Path.of("")).resolve(WorkPath.checked(job.getString("id")) + ".zip"));
        }
        Path directory = target.orElse(Path.of(WorkPath.checked(job.getString("id"))));
        List<JsonObject> files = Json.objects(api.get(Api.jobRoute(id) + "/files"), "files");
        boolean sweep = SweepText.tally(job).isPresent();
        for (JsonObject file : files) {
            String name = WorkPath.checked(file.getString("path"));
            progress(name + " (" + new DataSize(Json.number(file, "size").orElse(0L)) + ")");
            // The table of a sweep changes as its runs do, so the size in the list is no measure of it.
            boolean table = sweep && name.equals(SweepFiles.TABLE);
            new Transfer(api, this::progress)
                    .receive(
                            Api.fileRoute(id, name),
                            table ? 0 : Json.number(file, "size").orElse(0L),
                            (table ? placeOfTable(directory) : directory.resolve(name)).toAbsolutePath());
        }
        if (!job.getString("outputs").equals("complete")) {
            String early = sweep ? Texts.of("get.runs-so-far") : Texts.of("get.logs-so-far");
            progress(job.getBoolean("done") ? Texts.of("get.missing", id) : early);
        }
        print(
                Json.object("directory", directory, "outputs", job.getString("outputs"), "files", files),
                result -> directory.toString());
        return 0;
    }

    /** The user's own table of parameters may well have the same name, and must not be lost. */
    private Path placeOfTable(Path directory) throws IOException {
        Path usual = directory.resolve(SweepFiles.TABLE);
        if (!Files.exists(usual)
                || Files.readString(usual, ISO_8859_1).matches("(?s)\"run\",[^\\n]*\"state\",\"id\"\\r\\n.*")) {
            return usual;
        }
        Path other = directory.resolve(WorkPath.checked(id + "-" + SweepFiles.TABLE));
        progress(Texts.of("get.table-kept", usual, other));
        return other;
    }

    /** It is made as it is sent, so it cannot be resumed. */
    private int archive(Api api, Path file) throws IOException, InterruptedException {
        Path partial = Files.createDirectories(file.toAbsolutePath().resolveSibling(""))
                .resolve(".berth-" + Secrets.random(8));
        try {
            try (OutputStream out = Files.newOutputStream(partial);
                    Gauge gauge = Gauge.of(0)) {
                api.download(Api.jobRoute(id) + "/archive", 0, gauge.writing(out, 0));
            }
            // One that was cut short has no table of contents.
            new ZipFile(partial.toFile()).close();
            Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(partial);
        }
        print(Json.object("file", file), result -> file.toString());
        return 0;
    }
}
