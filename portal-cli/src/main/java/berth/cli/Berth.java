package berth.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintWriter;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
        name = "berth",
        mixinStandardHelpOptions = true,
        version = "Berth 0.1.0",
        scope = CommandLine.ScopeType.INHERIT,
        description = "Finds the queue for a parallel job, and runs it exactly once.",
        subcommands = {
            Serve.class,
            Check.class,
            PlanJob.class,
            Queues.class,
            Import.class,
            Submit.class,
            Status.class,
            Logs.class,
            ListFiles.class,
            PrintSeries.class,
            Cancel.class,
            Get.class,
            Fetch.class,
            Replan.class,
            BackUp.class,
            RestoreBackup.class
        })
public final class Berth {
    private Berth() {}

    public static void main(String[] arguments) {
        System.exit(run(new PrintWriter(System.out, true, UTF_8), new PrintWriter(System.err, true, UTF_8), arguments));
    }

    static int run(PrintWriter out, PrintWriter err, String... arguments) {
        return new CommandLine(new Berth())
                .setExpandAtFiles(false)
                .setOut(out)
                .setErr(err)
                .execute(arguments);
    }
}
