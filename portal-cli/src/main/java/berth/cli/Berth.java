package berth.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.cli.client.ApiClient;
import berth.cli.clusters.ClustersCommand;
import berth.cli.clusters.FileCommands;
import berth.cli.clusters.SessionCommands;
import berth.cli.jobs.CancelCommand;
import berth.cli.jobs.DeleteCommand;
import berth.cli.jobs.DescribeCommand;
import berth.cli.jobs.FetchCommand;
import berth.cli.jobs.FilesCommand;
import berth.cli.jobs.GetCommand;
import berth.cli.jobs.LabelCommand;
import berth.cli.jobs.LogsCommand;
import berth.cli.jobs.NotesCommand;
import berth.cli.jobs.ReportCommand;
import berth.cli.jobs.ResultsCommand;
import berth.cli.jobs.SeriesCommand;
import berth.cli.jobs.StatusCommand;
import berth.cli.login.AddCommand;
import berth.cli.login.ConnectCommand;
import berth.cli.server.BackupCommand;
import berth.cli.server.CheckCommand;
import berth.cli.server.RestoreCommand;
import berth.cli.server.ServeCommand;
import berth.cli.submit.ExtendCommand;
import berth.cli.submit.ImportCommand;
import berth.cli.submit.MoveCommand;
import berth.cli.submit.PlanCommand;
import berth.cli.submit.QueuesCommand;
import berth.cli.submit.RepeatCommand;
import berth.cli.submit.ReplanCommand;
import berth.cli.submit.SubmitCommand;
import berth.cli.submit.TemplateCommands;
import berth.text.Language;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The entry point of the {@code berth} command, and the list of its subcommands. */
@Command(
        name = "berth",
        mixinStandardHelpOptions = true,
        version = "Berth 0.1.0",
        scope = CommandLine.ScopeType.INHERIT)
public final class Berth {
    private static final List<Class<?>> SUBCOMMANDS = List.of(
            ServeCommand.class,
            AddCommand.class,
            ConnectCommand.class,
            CheckCommand.class,
            PlanCommand.class,
            QueuesCommand.class,
            ImportCommand.class,
            SubmitCommand.class,
            StatusCommand.class,
            HistoryCommand.class,
            LogsCommand.class,
            FilesCommand.class,
            SeriesCommand.class,
            ResultsCommand.class,
            CancelCommand.class,
            GetCommand.class,
            FetchCommand.class,
            MoveCommand.class,
            ReplanCommand.class,
            ReportCommand.class,
            DescribeCommand.class,
            RepeatCommand.Again.class,
            RepeatCommand.Continue.class,
            RepeatCommand.Retry.class,
            ExtendCommand.class,
            LabelCommand.class,
            NotesCommand.class,
            DeleteCommand.class,
            ClustersCommand.class,
            FileCommands.Ls.class,
            FileCommands.Cat.class,
            FileCommands.Cp.class,
            FileCommands.Mv.class,
            FileCommands.Mkdir.class,
            FileCommands.Rm.class,
            SessionCommands.Jupyter.class,
            SessionCommands.Open.class,
            UsageCommand.class,
            SiteCommand.class,
            TemplateCommands.class,
            ProjectCommands.class,
            PrefsCommand.class,
            BackupCommand.class,
            RestoreCommand.class);

    final Invocation invocation;

    private Berth(Invocation invocation) {
        this.invocation = invocation;
    }

    public static void main(String[] arguments) {
        int exitCode = run(Invocation.ofThisProcess(), arguments);
        ApiClient.stopAll();
        System.exit(exitCode);
    }

    /** As in POSIX, the first variable that is set decides the language. */
    static Language languageOf(Map<String, String> environment) {
        return Stream.of("BERTH_LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")
                .map(name -> environment.getOrDefault(name, ""))
                .filter(value -> !value.isBlank())
                .findFirst()
                .flatMap(Language::named)
                .orElse(Language.EN);
    }

    /** Runs one command, and returns its exit code. */
    public static int run(Invocation invocation, String... arguments) {
        return languageOf(invocation.environment())
                .callWith(() -> commandLine(invocation, arguments).execute(arguments));
    }

    /** Picocli takes long to read a command's annotations, so it gets only the command that the arguments name, if they name one. */
    static CommandLine commandLine(Invocation invocation, String... arguments) {
        CommandLine command = new CommandLine(new Berth(invocation));
        List<Class<?>> named = SUBCOMMANDS.stream()
                .filter(each -> arguments.length > 0
                        && each.getAnnotation(Command.class).name().equals(arguments[0]))
                .toList();
        (named.isEmpty() ? SUBCOMMANDS : named).forEach(command::addSubcommand);
        command.setResourceBundle(Texts.bundle("help"));
        Examples.addTo(command);
        return command.setParameterExceptionHandler(new ArgumentErrorHandler(command.getParameterExceptionHandler()))
                .setExpandAtFiles(false)
                .registerConverter(Path.class, invocation.directory()::resolve)
                .setOut(new PrintWriter(invocation.out(), true, UTF_8))
                .setErr(new PrintWriter(invocation.err(), true, UTF_8));
    }
}
