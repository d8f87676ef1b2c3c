package berth.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.description.WorkPath;
import berth.text.Json;
import jakarta.json.JsonValue;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import picocli.CommandLine;

@CommandLine.Command(name = "logs", description = "Prints a job's stdout on stdout, and its stderr on stderr.")
final class Logs extends Subcommand {
    @CommandLine.Parameters(paramLabel = "ID")
    String id;

    @CommandLine.Option(
            names = {"-f", "--follow"},
            description = "Go on until the job is done.")
    boolean follow;

    @Override
    int run() throws IOException, InterruptedException {
        Api api = new Api();
        ByteArrayOutputStream stdout = new ByteArrayOutputStream();
        ByteArrayOutputStream stderr = new ByteArrayOutputStream();
        List<Log> logs = List.of(
                new Log(WorkPath.STDOUT, json ? stdout : System.out),
                new Log(WorkPath.STDERR, json ? stderr : System.err));
        Watch.Step copyNew = job -> {
            for (Log log : logs) {
                api.download(Api.fileRoute(id, log.name), log.copied, log);
                log.out.flush();
            }
        };
        if (follow) {
            new Watch(api, id, this::progress).untilDone(false, copyNew);
        } else {
            copyNew.take(JsonValue.EMPTY_JSON_OBJECT);
        }
        if (json) {
            print(Json.object("stdout", stdout.toString(UTF_8), "stderr", stderr.toString(UTF_8)), Object::toString);
        }
        return 0;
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
