package berth.cli;

import berth.description.Template;
import berth.text.Json;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import picocli.CommandLine;

/** The commands that keep templates. */
@CommandLine.Command(
        name = "template",
        subcommands = {
            TemplateCommands.ListAll.class,
            TemplateCommands.Show.class,
            TemplateForm.Fill.class,
            TemplateForm.Send.class,
            TemplateCommands.Draft.class,
            TemplateCommands.Save.class,
            TemplateCommands.Share.class,
            TemplateCommands.Remove.class
        })
final class TemplateCommands {
    private TemplateCommands() {}

    static String route(String id) {
        return "/templates/" + Api.encoded(Api.named("TEMPLATE", id));
    }

    @CommandLine.Command(name = "list")
    static final class ListAll extends Subcommand {
        @Override
        int run() throws IOException, InterruptedException {
            print(new Api().get("/templates"), ListAll::table);
            return 0;
        }

        private static String table(JsonObject answer) {
            List<List<String>> rows = new ArrayList<>(List.of(Texts.columns("templates.columns")));
            Json.objects(answer, "templates")
                    .forEach(template -> rows.add(List.of(
                            template.getString("id"),
                            Texts.word(template.getString("scope")),
                            template.getString("title"),
                            Json.objects(template, "fields").stream()
                                    .map(field -> field.getString("name"))
                                    .collect(Collectors.joining(", ")))));
            return Columns.of(rows);
        }
    }

    @CommandLine.Command(name = "show")
    static final class Show extends Subcommand {
        @CommandLine.Parameters(paramLabel = "TEMPLATE", descriptionKey = "template-id")
        String id;

        @CommandLine.Option(names = "--source")
        boolean source;

        @Override
        int run() throws IOException, InterruptedException {
            JsonObject template = new Api().get(route(id));
            if (source) {
                printFile(template, () -> template.getString("source"));
            } else {
                print(template, Show::form);
            }
            return 0;
        }

        private static String form(JsonObject template) {
            List<List<String>> rows = new ArrayList<>(List.of(Texts.columns("templates.field-columns")));
            for (JsonObject field : Json.objects(template, "fields")) {
                String usual = field.getString("default");
                List<String> choices = Json.strings(field, "choices");
                rows.add(List.of(
                        field.getString("name"),
                        usual.isEmpty() && !field.getBoolean("optional") ? Texts.of("templates.required") : usual,
                        field.getString("label")
                                + (choices.isEmpty() ? "" : " (" + String.join(", ", choices) + ")")
                                + (field.getString("hint").isEmpty() ? "" : ". " + field.getString("hint"))));
            }
            return (template.getString("title") + "\n" + template.getString("about")).strip()
                    + (rows.size() == 1 ? "" : "\n\n" + Columns.of(rows));
        }
    }

    @CommandLine.Command(name = "draft")
    static final class Draft extends Subcommand {
        @CommandLine.Parameters(paramLabel = "ID", descriptionKey = "job-id")
        String id;

        @Override
        int run() throws IOException, InterruptedException {
            String source = Template.draftOf(LocalJob.parse(
                    new Api().get(Api.jobRoute(id) + "/description").getJsonObject("job")));
            printFile(Json.object("source", source), () -> source);
            return 0;
        }
    }

    @CommandLine.Command(name = "save")
    static final class Save extends Subcommand {
        @CommandLine.Parameters(paramLabel = "FILE", descriptionKey = "source")
        Path file;

        @CommandLine.Option(names = "--replace", paramLabel = "TEMPLATE")
        Optional<String> replaced = Optional.empty();

        @CommandLine.Option(names = "--shared")
        boolean shared;

        @Override
        int run() throws IOException, InterruptedException {
            String source = TextFile.read(file).text();
            print(
                    new Api()
                            .send(
                                    replaced.isPresent() ? "PUT" : "POST",
                                    replaced.map(TemplateCommands::route).orElse("/templates")
                                            + (shared ? "?shared=true" : ""),
                                    source),
                    template -> template.getString("id"));
            return 0;
        }
    }

    @CommandLine.Command(name = "share")
    static final class Share extends Subcommand {
        @CommandLine.Parameters(paramLabel = "TEMPLATE", descriptionKey = "template-id")
        String id;

        @CommandLine.Option(names = "--withdraw")
        boolean withdraw;

        @Override
        int run() throws IOException, InterruptedException {
            Api api = new Api();
            print(
                    api.send(
                            "PUT",
                            route(id) + "?shared=" + !withdraw,
                            api.get(route(id)).getString("source")),
                    template -> Texts.of("templates.scope", id, Texts.word(template.getString("scope"))));
            return 0;
        }
    }

    @CommandLine.Command(name = "delete")
    static final class Remove extends Subcommand {
        @CommandLine.Parameters(paramLabel = "TEMPLATE", descriptionKey = "template-id")
        String id;

        @Override
        int run() throws IOException, InterruptedException {
            new Api().delete(route(id));
            print(Json.object("deleted", id), () -> Texts.of("templates.deleted", id));
            return 0;
        }
    }
}
