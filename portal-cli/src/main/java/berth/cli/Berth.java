package berth.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.text.Language;
import java.io.PrintWriter;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
        name = "berth",
        mixinStandardHelpOptions = true,
        version = "Berth 0.1.0",
        scope = CommandLine.ScopeType.INHERIT,
        subcommands = {
            Serve.class,
            Check.class,
            PlanJob.class,
            Queues.class,
            Import.class,
            Submit.class,
            Status.class,
            ListHistory.class,
            Logs.class,
            ListFiles.class,
            PrintSeries.class,
            Cancel.class,
            Get.class,
            Fetch.class,
            Replan.class,
            ShowReport.class,
            Describe.class,
            RepeatCommand.Again.class,
            RepeatCommand.Continue.class,
            RepeatCommand.Retry.class,
            Label.class,
            Notes.class,
            Delete.class,
            ShowUsage.class,
            TemplateCommands.class,
            Prefs.class,
            BackUp.class,
            RestoreBackup.class
        })
public final class Berth {
    private Berth() {}

    public static void main(String[] arguments) {
        System.exit(languageOf(System.getenv())
                .speaking(() -> run(
                        new PrintWriter(System.out, true, UTF_8),
                        new PrintWriter(System.err, true, UTF_8),
                        arguments)));
    }

    /** As in POSIX, the first variable that is set decides. */
    static Language languageOf(Map<String, String> environment) {
        return Stream.of("BERTH_LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")
                .map(name -> environment.getOrDefault(name, ""))
                .filter(value -> !value.isBlank())
                .findFirst()
                .flatMap(Language::named)
                .orElse(Language.EN);
    }

    static int run(PrintWriter out, PrintWriter err, String... arguments) {
        CommandLine command = new CommandLine(new Berth());
        command.setResourceBundle(Texts.bundle("help"));
        Examples.addTo(command);
        return command.setParameterExceptionHandler(new FlagErrors(command.getParameterExceptionHandler()))
                .setExpandAtFiles(false)
                .setOut(out)
                .setErr(err)
                .execute(arguments);
    }
}
