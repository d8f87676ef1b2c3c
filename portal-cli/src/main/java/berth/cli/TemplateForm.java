package berth.cli;

import berth.text.Json;
import berth.text.Yaml;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;

/** The arguments that make a job of a template, and the two commands that take them. */
final class TemplateForm {
    @CommandLine.Parameters(index = "0", paramLabel = "TEMPLATE", descriptionKey = "template-id")
    String id;

    @CommandLine.Parameters(index = "1..*", paramLabel = "NAME=VALUE", arity = "0..*", descriptionKey = "values")
    List<String> values = new ArrayList<>();

    @CommandLine.Option(names = "--set", paramLabel = "FIELD=VALUE")
    List<String> assignments = new ArrayList<>();

    @CommandLine.Option(names = "--dir", paramLabel = "DIR")
    Path directory = Path.of("");

    private LocalJob filled() throws IOException, InterruptedException {
        String body = Yaml.write(Assignments.read("NAME=VALUE", values));
        Patch patch = Patch.ofAssignments(assignments);
        try {
            JsonObject answer = new Api().post(TemplateCommands.route(id) + "/fill", body);
            return LocalJob.of(answer.getJsonObject("job"), patch, directory.toAbsolutePath());
        } catch (Failure e) {
            throw e.withoutLines();
        }
    }

    @CommandLine.Command(name = "fill")
    static final class Fill extends Subcommand {
        @CommandLine.Mixin
        TemplateForm form = new TemplateForm();

        @Override
        int run() throws IOException, InterruptedException {
            LocalJob local = form.filled();
            printFile(Json.object("job", local.job().fields()), local::text);
            return 0;
        }
    }

    @CommandLine.Command(name = "submit")
    static final class Send extends SubmittingCommand {
        @CommandLine.Mixin
        TemplateForm form = new TemplateForm();

        @Override
        int run() throws IOException, InterruptedException {
            return submit(form.filled());
        }
    }
}
