package berth.cli;

import berth.importing.Imported;
import berth.text.Yaml;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine;

@CommandLine.Command(name = "import")
final class Import extends Subcommand {
    @CommandLine.Parameters(paramLabel = "SCRIPT", descriptionKey = "script")
    Path file;

    @Override
    int run() {
        TextFile source = TextFile.read(file);
        Imported imported = Imported.from(
                source.text(), name -> Files.isRegularFile(source.directory().resolve(name)));
        if (json) {
            print(imported.toJson(), Object::toString);
        } else {
            imported.notCarried().forEach(note -> progress(Texts.of("said.not-carried", note)));
            // Exactly, since it is a file. The YAML escapes all control characters.
            spec.commandLine().getOut().printf("%s", Yaml.write(imported.job().fields()));
        }
        return 0;
    }
}
