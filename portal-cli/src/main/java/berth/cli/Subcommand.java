package berth.cli;

import berth.settings.Home;
import berth.settings.Settings;
import berth.text.Causes;
import berth.text.InvalidInput;
import berth.text.Json;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** What the commands share: {@code --json}, results on stdout, progress on stderr, and the exit codes. */
abstract class Subcommand implements Callable<Integer> {
    @CommandLine.Spec
    CommandSpec spec;

    @Option(names = "--json", description = "Print JSON, and nothing else, on stdout.")
    boolean json;

    abstract int run() throws IOException, InterruptedException;

    @Override
    public final Integer call() throws InterruptedException {
        try {
            return run();
        } catch (InvalidInput e) {
            return report(Failure.badInput(e.errorsAsJson()));
        } catch (IOException e) {
            return report(new Failure(Failure.BAD_INPUT, Causes.of(e)));
        } catch (Failure e) {
            return report(e);
        }
    }

    private int report(Failure failure) {
        progress("berth: " + failure.getMessage());
        if (json) {
            spec.commandLine().getOut().println(Json.pretty(failure.body()));
        }
        return failure.exitCode();
    }

    Settings settings(Home home) {
        try {
            return Settings.load(home);
        } catch (InvalidInput e) {
            progress("berth: " + home.settingsFile() + " has errors");
            throw e;
        }
    }

    void print(JsonObject result, Function<JsonObject, String> asText) {
        spec.commandLine().getOut().println(json ? Json.pretty(result) : printable(asText.apply(result)));
    }

    void progress(String line) {
        spec.commandLine().getErr().println(printable(line));
    }

    /** Names and published text must not be able to drive the terminal. */
    private static String printable(String text) {
        return text.replaceAll("[\\p{Cc}&&[^\\n]]", " ").stripTrailing();
    }
}
