package berth.cli.print;

import berth.cli.Texts;
import berth.wire.jobs.JobDetailsJson;
import berth.wire.jobs.JobJson;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Formats a job for the terminal. */
public record JobText(TimeFormat times) {
    public static String accepted(JobJson job) {
        return job.runs()
                .map(runs -> Texts.of("accepted.sweep", job.id(), job.queue(), runs.total())
                        + (runs.done() == 0 ? "" : " " + Texts.of("accepted.kept", runs.done())))
                .orElseGet(() -> Texts.of("accepted.job", job.id(), job.queue()));
    }

    public static String outcome(JobJson job) {
        return Texts.state(job.state()) + ": " + job.reason();
    }

    public String headline(JobJson job) {
        return outcome(job)
                + job.waitingForText()
                        .map(cause -> " " + Texts.of("status.waiting", cause))
                        .orElse("")
                + job.expectedStart()
                        .map(start -> " " + Texts.of("status.expected", times.format(start)))
                        .orElse("")
                + job.runs().map(runs -> " " + SweepText.progress(runs)).orElse("");
    }

    public String details(JobJson job, JobDetailsJson details) {
        List<List<String>> events = details.events().stream()
                .map(event -> List.of("  " + times.format(event.at()), Texts.state(event.state()), event.reason()))
                .toList();
        List<String> lines =
                new ArrayList<>(List.of(Texts.of("status.title", job.name(), job.id(), job.queue()), headline(job)));
        lines.addAll(extraLines(job, details));
        lines.addAll(List.of("", PlanText.reservation(job.reservation()), "", TextTable.of(events)));
        if (details.attempts().size() > 1) {
            lines.addAll(List.of("", attempts(details)));
        }
        details.keptElsewhere().forEach(output -> lines.add(Texts.of("status.elsewhere", output.from(), output.to())));
        return String.join("\n", lines);
    }

    private String attempts(JobDetailsJson details) {
        List<List<String>> rows = new ArrayList<>(List.of(Texts.columns("attempts.columns")));
        details.attempts()
                .forEach(attempt -> rows.add(List.of(
                        attempt.leg().map(Object::toString).orElse("-"),
                        attempt.queue(),
                        attempt.schedulerId().orElse("-"),
                        attempt.startedAt().map(times::format).orElse("-"),
                        attempt.endedAt().map(times::format).orElse("-"))));
        return TextTable.of(rows);
    }

    private static List<String> extraLines(JobJson job, JobDetailsJson details) {
        return Stream.of(
                        details.sweep()
                                .map(sweep ->
                                        Texts.of("status.run", job.run().orElseThrow(), sweep, SweepText.values(job))),
                        details.retriedAs().map(id -> Texts.of("status.retried", id)),
                        Optional.of(Texts.of("status.files-deleted")).filter(any -> job.filesDeleted()),
                        joined(job.after()).map(ids -> Texts.of("status.after", ids)),
                        job.project().map(project -> Texts.of("status.project", project, details.owner())),
                        joined(job.labels()).map(labels -> Texts.of("status.labels", labels)),
                        Optional.of(job.notes())
                                .filter(notes -> !notes.isBlank())
                                .map(notes ->
                                        Texts.of("status.notes", notes.strip().replaceAll("\\R", "\n  "))))
                .flatMap(Optional::stream)
                .toList();
    }

    private static Optional<String> joined(List<String> items) {
        return Optional.of(String.join(", ", items)).filter(text -> !text.isEmpty());
    }
}
