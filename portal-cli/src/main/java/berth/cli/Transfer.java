package berth.cli;

import berth.text.Causes;
import berth.text.DataSize;
import berth.text.Json;
import berth.text.Secrets;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.http.HttpRequest;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** Moves files so that a connection which breaks costs only what was on its way. */
record Transfer(Api api, Consumer<String> progress) {
    /** In a row, with no byte gained. */
    private static final int TRIES = 6;

    private interface Attempt<T> {
        T make() throws IOException, InterruptedException;
    }

    /** @return the id of the upload that holds them */
    String send(Map<String, Path> files) throws IOException, InterruptedException {
        String id = api.post("/uploads", "").getString("id");
        try {
            for (Map.Entry<String, Path> file : files.entrySet()) {
                progress.accept(Texts.of("moving.sending", file.getKey(), new DataSize(Files.size(file.getValue()))));
                send("/uploads/" + id + "/" + Api.encodedPath(file.getKey()), file.getValue());
            }
        } catch (Failure e) {
            throw abandoned(id, e);
        }
        return id;
    }

    /** Frees the storage that an upload holds, if the portal can be reached, and returns the failure. */
    Failure abandoned(String id, Failure failure) throws InterruptedException {
        try {
            api.delete("/uploads/" + id);
        } catch (Failure e) {
            failure.addSuppressed(e);
        }
        return failure;
    }

    private void send(String route, Path file) throws IOException, InterruptedException {
        long size = Files.size(file);
        AtomicLong sent = new AtomicLong();
        JsonObject whole = insist(sent::get, () -> {
            sent.set(Json.number(api.get(route), "received").orElse(0L));
            try (FileChannel channel = FileChannel.open(file);
                    Gauge gauge = Gauge.of(size)) {
                InputStream rest = gauge.reading(Channels.newInputStream(channel.position(sent.get())), sent.get());
                return api.json(api.request(route + "?offset=" + sent + "&size=" + size)
                        .header("Content-Type", "application/octet-stream")
                        .PUT(HttpRequest.BodyPublishers.ofInputStream(() -> rest)));
            } catch (Failure e) {
                // The portal may have gone on reading a broken request after it was asked how far that had come.
                throw e.exitCode() == Failure.BAD_INPUT
                                && Json.number(api.get(route), "received").orElse(0L) > sent.get()
                        ? new Failure(Failure.UNREACHABLE, Causes.of(e))
                        : e;
            }
        });
        if (!Json.string(whole, "sha256").equals(Optional.of(Secrets.sha256(file)))) {
            throw new Failure(Failure.BAD_INPUT, Texts.of("moving.changed", file));
        }
    }

    /** The file gets its name only once it is whole. A part that an earlier command left of the same file is completed. */
    void receive(String route, long size, Path file) throws IOException, InterruptedException {
        Path partial = Files.createDirectories(file.resolveSibling(""))
                .resolve(".berth-" + Secrets.sha256(route + size).substring(0, 12));
        insist(() -> partial.toFile().length(), () -> {
            try (OutputStream out =
                            Files.newOutputStream(partial, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
                    Gauge gauge = Gauge.of(size)) {
                api.download(route, Files.size(partial), gauge.writing(out, Files.size(partial)));
            }
            if (Files.size(partial) < size) {
                throw new Failure(Failure.UNREACHABLE, Texts.of("moving.part", file));
            }
            return partial;
        });
        Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
    }

    private <T> T insist(LongSupplier moved, Attempt<T> attempt) throws IOException, InterruptedException {
        long best = 0;
        for (int failures = 1; ; failures++) {
            try {
                return attempt.make();
            } catch (Failure e) {
                failures = moved.getAsLong() > best ? 1 : failures;
                best = Math.max(best, moved.getAsLong());
                if (e.exitCode() != Failure.UNREACHABLE || failures == TRIES) {
                    throw e;
                }
                progress.accept("berth: " + Texts.of("moving.going-on", Causes.of(e)));
                TimeUnit.SECONDS.sleep(failures);
            }
        }
    }
}
