package berth.cli;

import java.util.List;
import picocli.CommandLine;

/** Ends each command's help with the ways in which it is mostly used. */
final class Examples {
    private Examples() {}

    static List<String> of(CommandLine command) {
        return Texts.bundle("examples")
                .getString(command.getCommandSpec().qualifiedName("."))
                .lines()
                .toList();
    }

    /** To its subcommands too. */
    static void addTo(CommandLine command) {
        command.getCommandSpec()
                .usageMessage()
                .footer(of(command).stream().map(line -> "  " + line).toArray(String[]::new));
        command.getSubcommands().values().forEach(Examples::addTo);
    }
}
