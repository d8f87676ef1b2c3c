package berth.cli;

import berth.importing.Imported;
import berth.text.Yaml;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine;

@CommandLine.Command(
        name = "import",
        description = "Turns a Slurm, PBS, Grid Engine or xRSL job file into a job description. Needs no server.")
final class Import extends Subcommand {
    @CommandLine.Parameters(
            paramLabel = "SCRIPT",
            description = "The job file, or - for standard input. Files beside it that it names become inputs.")
    Path file;

    @Override
    int run() {
        DescriptionFile source = DescriptionFile.read(file);
        Imported imported = Imported.from(
                source.text(), name -> Files.isRegularFile(source.directory().resolve(name)));
        if (json) {
            print(imported.toJson(), Object::toString);
        } else {
            imported.notCarried().forEach(note -> progress("Not carried over: " + note));
            // Exactly, since it is a file. The YAML escapes all control characters.
            spec.commandLine().getOut().printf("%s", Yaml.write(imported.job().fields()));
        }
        return 0;
    }
}
