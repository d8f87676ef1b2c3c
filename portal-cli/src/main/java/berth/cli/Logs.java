package berth.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.description.WorkPath;
import berth.text.Json;
import jakarta.json.JsonValue;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine;

@CommandLine.Command(name = "logs")
final class Logs extends Subcommand {
    private static final int TAIL = 32 << 10;

    @CommandLine.Parameters(paramLabel = "ID", descriptionKey = "job-id")
    String id;

    @CommandLine.Option(names = {"-f", "--follow"})
    boolean follow;

    @CommandLine.Option(names = "--file", paramLabel = "NAME")
    Optional<String> file = Optional.empty();

    @CommandLine.Option(names = "--tail")
    boolean tail;

    @Override
    int run() throws IOException, InterruptedException {
        Api api = new Api();
        ByteArrayOutputStream stdout = new ByteArrayOutputStream();
        ByteArrayOutputStream stderr = new ByteArrayOutputStream();
        Log first = new Log(file.orElse(WorkPath.STDOUT), json ? stdout : System.out);
        List<Log> logs = file.isPresent()
                ? List.of(first)
                : List.of(first, new Log(WorkPath.STDERR, json ? stderr : System.err));
        Watch.Step copyNew = job -> {
            for (Log log : logs) {
                copy(api, log, job.getBoolean("done", true));
            }
        };
        try {
            if (follow) {
                new Watch(api, id, this::progress).untilDone(false, copyNew);
            } else {
                copyNew.take(JsonValue.EMPTY_JSON_OBJECT);
            }
        } catch (Failure e) {
            throw e.exitCode() == Failure.BAD_INPUT
                            && file.isEmpty()
                            && SweepText.tally(api.get(Api.jobRoute(id))).isPresent()
                    ? new Failure(Failure.BAD_INPUT, Texts.of("runs.no-logs", id))
                    : e;
        }
        if (json) {
            print(Json.object("stdout", stdout.toString(UTF_8), "stderr", stderr.toString(UTF_8)), Object::toString);
        }
        return 0;
    }

    /** @param last whether there is no later look, so that a file which is not there will not come */
    private void copy(Api api, Log log, boolean last) throws IOException, InterruptedException {
        String route = Api.fileRoute(id, log.name);
        if (file.isPresent() && api.sizeOf(route).isEmpty()) {
            route = route.replaceFirst("/files/", "/work/");
        }
        Optional<Long> size = file.isPresent() || tail ? api.sizeOf(route) : Optional.of(0L);
        if (size.isPresent() || last) {
            log.copied = tail && log.copied == 0 ? Math.max(0, size.orElse(0L) - TAIL) : log.copied;
            api.download(route, log.copied, log);
            log.out.flush();
        }
    }

    /** Counts what has been printed, so that a download that breaks off goes on from there. */
    private static final class Log extends OutputStream {
        private final String name;
        private final OutputStream out;
        private long copied;

        Log(String name, OutputStream out) {
            this.name = name;
            this.out = out;
        }

        @Override
        public void write(int oneByte) throws IOException {
            write(new byte[] {(byte) oneByte}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            out.write(bytes, offset, length);
            copied += length;
        }
    }
}
