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

    @Option(names = "--json")
    boolean json;

    /** Is worked out only if it is shown, and so may ask the portal for more. */
    interface Rendering {
        String text() throws InterruptedException;
    }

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
            progress("berth: " + Texts.of("home.errors", home.settingsFile()));
            throw e;
        }
    }

    void print(JsonObject result, Function<JsonObject, String> asText) {
        spec.commandLine().getOut().println(json ? Json.pretty(result) : printable(asText.apply(result)));
    }

    void print(JsonObject result, Rendering asText) throws InterruptedException {
        spec.commandLine().getOut().println(json ? Json.pretty(result) : printable(asText.text()));
    }

    void printFile(JsonObject result, Rendering asFile) throws InterruptedException {
        if (json) {
            print(result, asFile);
        } else {
            printFile(asFile.text());
        }
    }

    /** Keeps the tabs and the ends of lines, which a file needs. */
    void printFile(String text) {
        spec.commandLine().getOut().printf("%s", text.replaceAll("[\\p{Cc}&&[^\\t\\r\\n]]|\\r(?!\\n)", " "));
    }

    /** Refuses {@code option} together with any of the others. */
    void exclude(String option, String... others) {
        CommandLine.ParseResult given = spec.commandLine().getParseResult();
        for (String other : others) {
            if (given.hasMatchedOption(option) && given.hasMatchedOption(other)) {
                throw Failure.of(option, Texts.of("flag.excludes", other));
            }
        }
    }

    void progress(String line) {
        spec.commandLine().getErr().println(printable(line));
    }

    /** Names and published text must not be able to drive the terminal. */
    static String printable(String text) {
        return text.replaceAll("[\\p{Cc}&&[^\\n]]", " ").stripTrailing();
    }
}
