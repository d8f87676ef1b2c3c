package berth.cli.submit;

import berth.cli.Assignments;
import berth.cli.Failure;
import berth.cli.client.ApiClient;
import berth.cli.client.JobSender;
import berth.cli.client.LocalJob;
import berth.cli.client.ReplacementFiles;
import berth.description.JobDescription;
import berth.description.reading.ValueList;
import berth.text.InvalidInput;
import berth.text.format.Json;
import berth.wire.plans.DescriptionJson;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;

@CommandLine.Command(name = "extend")
public final class ExtendCommand extends SubmittingCommand {
    @CommandLine.Parameters(index = "0", paramLabel = "ID", descriptionKey = "job-id")
    String id;

    @CommandLine.Parameters(index = "1..*", arity = "1..*", paramLabel = "NAME=VALUES", descriptionKey = "values")
    List<String> assignments;

    @CommandLine.Option(names = "--file", paramLabel = "[NAME=]PATH", descriptionKey = "added-file")
    List<String> files = new ArrayList<>();

    @Override
    protected int run() throws IOException, InterruptedException {
        Map<String, Object> parameters = new LinkedHashMap<>();
        Assignments.read("NAME=VALUES", assignments)
                .forEach((name, values) ->
                        parameters.put(name, InvalidInput.naming(name, () -> ValueList.read(name, values))));
        ApiClient api = connect();
        JobDescription sweep = LocalJob.parse(api.get(ApiClient.jobRoute(id) + "/description")
                .as(DescriptionJson.class)
                .job());
        Map<String, Path> sent =
                ReplacementFiles.in(sweep, invocation().directory()).read(files);
        try {
            return printAccepted(
                    api,
                    new JobSender(api, this::progress)
                            .send(
                                    ApiClient.jobRoute(id) + "/extend",
                                    Json.object("parameters", parameters).toString(),
                                    sent));
        } catch (Failure e) {
            throw e.withoutLines();
        }
    }
}
