package berth.cli;

import berth.description.WorkPath;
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

@CommandLine.Command(name = "get", description = "Downloads a job's logs and outputs.")
final class Get extends Subcommand {
    @CommandLine.Parameters(index = "0", paramLabel = "ID")
    String id;

    @CommandLine.Parameters(
            index = "1",
            paramLabel = "DIR",
            arity = "0..1",
            description = "Where to put them. By default, a directory named after the id.")
    Optional<Path> target = Optional.empty();

    @CommandLine.Option(
            names = "--archive",
            description =
                    "Write DIR/ID.zip instead, with the description, script, software versions, inputs and checksums too.")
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
        for (JsonObject file : files) {
            String name = WorkPath.checked(file.getString("path"));
            progress(name + " (" + new DataSize(Json.number(file, "size").orElse(0L)) + ")");
            new Transfer(api, this::progress)
                    .receive(
                            Api.fileRoute(id, name),
                            Json.number(file, "size").orElse(0L),
                            directory.resolve(name).toAbsolutePath());
        }
        if (!job.getString("outputs").equals("complete")) {
            progress(
                    job.getBoolean("done")
                            ? "Some outputs are missing; \"berth status " + id + "\" says which, and \"berth fetch "
                                    + id + "\" tries again."
                            : "The job is not done, so these are only its logs so far.");
        }
        print(
                Json.object("directory", directory, "outputs", job.getString("outputs"), "files", files),
                result -> directory.toString());
        return 0;
    }

    /** It is made as it is sent, so it cannot be resumed. */
    private int archive(Api api, Path file) throws IOException, InterruptedException {
        Path partial = Files.createDirectories(file.toAbsolutePath().resolveSibling(""))
                .resolve(".berth-" + Secrets.random(8));
        try {
            try (OutputStream out = Files.newOutputStream(partial)) {
                api.download(Api.jobRoute(id) + "/archive", 0, out);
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
