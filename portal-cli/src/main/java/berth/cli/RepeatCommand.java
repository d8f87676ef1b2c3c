package berth.cli;

import berth.description.JobDescription;
import berth.text.Json;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import picocli.CommandLine;

/** A command that makes a new job from an old one. It has the name of its route. */
abstract class RepeatCommand extends SubmittingCommand {
    @CommandLine.Parameters(paramLabel = "ID", descriptionKey = "job-id")
    String id;

    @CommandLine.Option(names = "--set", paramLabel = "FIELD=VALUE")
    List<String> assignments = new ArrayList<>();

    @CommandLine.Option(names = "--file", paramLabel = "[NAME=]PATH", descriptionKey = "replacement")
    List<String> files = new ArrayList<>();

    @CommandLine.Option(names = "--edited", paramLabel = "JOB")
    Optional<Path> edited = Optional.empty();

    @CommandLine.Command(name = "again")
    static final class Again extends RepeatCommand {
        @CommandLine.Option(names = "--fix")
        boolean fix;

        @Override
        int run() throws IOException, InterruptedException {
            return repeat(fix ? Set.of("again", "retry") : Set.of());
        }
    }

    @CommandLine.Command(name = "retry")
    static final class Retry extends RepeatCommand {
        @CommandLine.Option(names = "--fix")
        boolean fix;

        @Override
        int run() throws IOException, InterruptedException {
            return repeat(fix ? Set.of("retry") : Set.of());
        }
    }

    @CommandLine.Command(name = "continue")
    static final class Continue extends RepeatCommand {
        @Override
        int run() throws IOException, InterruptedException {
            return repeat(Set.of());
        }
    }

    /** @param advised the routes whose advice is to be taken */
    int repeat(Set<String> advised) throws IOException, InterruptedException {
        Patch typed = Patch.ofAssignments(assignments);
        Optional<LocalJob> whole = edited.map(LocalJob::read);
        Api api = new Api();
        JsonObject old = api.get(Api.jobRoute(id) + "/description").getJsonObject("job");
        String route = spec.name();
        Patch patch = Patch.NONE;
        for (JsonObject advice : advised.isEmpty() ? List.<JsonObject>of() : advice(api, advised)) {
            progress(advice.getString("text"));
            route = advice.getString("how");
            patch = patch.then(new Patch(advice.getJsonObject("change")));
        }
        if (whole.isPresent()) {
            patch = patch.then(Patch.between(
                    route.equals("again")
                            ? old
                            : ofSweep(api, whole.get().job()).orElse(old),
                    Json.value(whole.get().job().fields()).asJsonObject()));
        }
        Map<String, Path> sent = replacements(whole.map(LocalJob::job).orElseGet(() -> LocalJob.parse(old)));
        try {
            return announce(
                    api,
                    new Sender(api, this::progress)
                            .send(
                                    Api.jobRoute(id) + "/" + route,
                                    patch.then(typed).toString(),
                                    sent));
        } catch (Failure e) {
            throw e.withoutLines();
        }
    }

    /** If the job is a run, the description that its retry changes: that of its sweep as it is now. */
    private Optional<JsonObject> ofSweep(Api api, JobDescription changed) throws InterruptedException {
        Optional<String> parent = Json.string(api.get(Api.jobRoute(id)), "parent");
        if (parent.isEmpty()) {
            return Optional.empty();
        }
        String sweep =
                Json.string(api.get(Api.jobRoute(parent.get())), "retriedAs").orElse(parent.get());
        if (!changed.isSweep()) {
            throw Failure.of("--edited", Texts.of("repeat.edit-sweep", sweep));
        }
        return Optional.of(api.get(Api.jobRoute(sweep) + "/description").getJsonObject("job"));
    }

    /** All of it, since one run of a sweep may lack time and another memory. */
    private List<JsonObject> advice(Api api, Set<String> routes) throws InterruptedException {
        List<JsonObject> advice = Json.objects(api.get(Api.jobRoute(id) + "/report"), "advice").stream()
                .filter(each -> routes.contains(each.getString("how")))
                .toList();
        if (advice.isEmpty()) {
            throw Failure.of("--fix", Texts.of("repeat.no-advice", id));
        }
        return advice;
    }

    private Map<String, Path> replacements(JobDescription job) throws IOException {
        Replacements replacements = Replacements.in(job);
        Map<String, Path> sent = replacements.read(files);
        sent.forEach((name, path) -> progress(
                replacements.isInput(name)
                        ? Texts.of("repeat.replacing", name, path)
                        : Texts.of("repeat.adding", name, path)));
        return sent;
    }
}
