package berth.cli;

import berth.cli.client.ApiClient;
import berth.cli.client.Reply;
import berth.cli.print.TextTable;
import berth.text.format.Json;
import berth.wire.users.ProjectJson;
import berth.wire.users.ProjectsJson;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine;

/** The {@code project} command, whose subcommands make projects, choose their members and put jobs into them. */
@CommandLine.Command(
        name = "project",
        subcommands = {
            ProjectCommands.ListAll.class,
            ProjectCommands.Create.class,
            ProjectCommands.Add.class,
            ProjectCommands.Remove.class,
            ProjectCommands.Share.class,
            ProjectCommands.Delete.class
        })
public final class ProjectCommands {
    private ProjectCommands() {}

    private static String route(String name) {
        return "/projects/" + ApiClient.encoded(ApiClient.requireId("PROJECT", name));
    }

    private static String memberRoute(String name, String user) {
        return route(name) + "/members/" + ApiClient.encoded(ApiClient.requireId("USER", user));
    }

    private static String table(List<ProjectJson> projects) {
        List<List<String>> rows = new ArrayList<>(List.of(Texts.columns("projects.columns")));
        projects.forEach(
                project -> rows.add(List.of(project.name(), project.owner(), String.join(", ", project.members()))));
        return projects.isEmpty() ? Texts.of("projects.none") : TextTable.of(rows);
    }

    @CommandLine.Command(name = "list")
    static final class ListAll extends Subcommand {

        @Override
        protected int run() throws IOException, InterruptedException {
            Reply reply = connect().get("/projects");
            print(reply, () -> table(reply.as(ProjectsJson.class).projects()));
            return 0;
        }
    }

    @CommandLine.Command(name = "create")
    static final class Create extends Subcommand {
        @CommandLine.Parameters(index = "0", paramLabel = "PROJECT", descriptionKey = "project-name")
        String name;

        @Override
        protected int run() throws IOException, InterruptedException {
            Reply reply = connect().post("/projects", Json.object("name", name).toString());
            print(reply, () -> table(List.of(reply.as(ProjectJson.class))));
            return 0;
        }
    }

    @CommandLine.Command(name = "add")
    static final class Add extends Subcommand {
        @CommandLine.Parameters(index = "0", paramLabel = "PROJECT", descriptionKey = "project-name")
        String name;

        @CommandLine.Parameters(index = "1", paramLabel = "USER", descriptionKey = "member-name")
        String user;

        @Override
        protected int run() throws IOException, InterruptedException {
            Reply reply = connect().send("PUT", memberRoute(name, user), "");
            print(reply, () -> table(List.of(reply.as(ProjectJson.class))));
            return 0;
        }
    }

    @CommandLine.Command(name = "remove")
    static final class Remove extends Subcommand {
        @CommandLine.Parameters(index = "0", paramLabel = "PROJECT", descriptionKey = "project-name")
        String name;

        @CommandLine.Parameters(index = "1", paramLabel = "USER", descriptionKey = "member-name")
        String user;

        @Override
        protected int run() throws IOException, InterruptedException {
            connect().delete(memberRoute(name, user));
            print(Json.object("removed", user), () -> Texts.of("projects.removed", user, name));
            return 0;
        }
    }

    @CommandLine.Command(name = "share")
    static final class Share extends Subcommand {
        @CommandLine.Parameters(index = "0", paramLabel = "ID", descriptionKey = "job-id")
        String id;

        @CommandLine.Parameters(index = "1", arity = "0..1", paramLabel = "PROJECT", descriptionKey = "target")
        Optional<String> name = Optional.empty();

        @Override
        protected int run() throws IOException, InterruptedException {
            Reply reply = connect()
                    .send(
                            "PATCH",
                            ApiClient.jobRoute(id),
                            Json.object("project", name).toString());
            print(
                    reply,
                    () -> name.map(project -> Texts.of("projects.shared", id, project))
                            .orElseGet(() -> Texts.of("projects.unshared", id)));
            return 0;
        }
    }

    @CommandLine.Command(name = "delete")
    static final class Delete extends Subcommand {
        @CommandLine.Parameters(index = "0", paramLabel = "PROJECT", descriptionKey = "project-name")
        String name;

        @Override
        protected int run() throws IOException, InterruptedException {
            connect().delete(route(name));
            print(Json.object("deleted", name), () -> Texts.of("projects.deleted", name));
            return 0;
        }
    }
}
