package berth.gridengine;

import berth.batch.BatchSystem;
import berth.batch.JobNames;
import berth.batch.qsub.QsubSubmitter;
import berth.text.Message;
import berth.text.format.Xml;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads {@code qstat -xml}, and the reasons for waiting that {@code qstat -j} gives for all jobs at once. */
final class JobList {
    private static final Pattern RANGE = Pattern.compile("(\\d{1,7})(?:-(\\d{1,7})(?::([1-9]\\d{0,6}))?)?");
    private static final Pattern REASON = Pattern.compile("(?m)^(Jobs? .+)\\n((?:\\t.*\\n?)+)");

    /** The scheduler says this of each other queue, and of a job whose own queue is full it may say nothing else. */
    private static final String OTHER_QUEUE = "hard queue list";

    /** @param tasks the ranges of an array's tasks that this row stands for, or empty text */
    record Row(String number, String name, String state, String queue, String tasks) {
        boolean waits() {
            return state.contains("q");
        }

        IntStream taskIds() {
            return RANGE.matcher(tasks).results().flatMapToInt(range -> {
                int last = Integer.parseInt(range.group(range.group(2) == null ? 1 : 2));
                int step = range.group(3) == null ? 1 : Integer.parseInt(range.group(3));
                return IntStream.iterate(Integer.parseInt(range.group(1)), task -> task <= last, task -> task + step);
            });
        }
    }

    private JobList() {}

    static List<Row> rows(String xml) throws IOException {
        return Xml.parse(xml.substring(Math.max(0, xml.indexOf("<?xml")))).find("job_list").stream()
                .map(job -> new Row(
                        job.textOf("JB_job_number").orElse(""),
                        job.textOf("JB_name").orElse(""),
                        job.textOf("state").orElse(""),
                        job.textOf("queue_name")
                                .filter(name -> !name.isEmpty())
                                .or(() -> job.textOf("hard_req_queue"))
                                .orElse("")
                                .replaceFirst("@.*", ""),
                        job.textOf("tasks").orElse("")))
                .toList();
    }

    static List<BatchSystem.Copy> copies(String xml, String reasons) throws IOException {
        Map<String, String> reasonByJob = new HashMap<>();
        REASON.matcher(reasons)
                .results()
                .forEach(group -> Stream.of(group.group(2).split("\\D+"))
                        .forEach(job -> reasonByJob.merge(
                                job, group.group(1), (first, later) -> first.contains(OTHER_QUEUE) ? later : first)));
        return rows(xml).stream()
                .filter(row -> JobNames.isOfBerth(row.name()))
                .flatMap(row -> {
                    BatchSystem.Status status = row.waits()
                            ? new BatchSystem.Pending(
                                    cause(row.state(), Optional.ofNullable(reasonByJob.get(row.number()))))
                            : new BatchSystem.Active();
                    return row.tasks().isEmpty()
                            ? QsubSubmitter.tokenOf(row.name(), Optional.empty())
                                    .map(token -> new BatchSystem.Copy(token, row.number(), status))
                                    .stream()
                            : row.taskIds()
                                    .boxed()
                                    .flatMap(task -> QsubSubmitter.tokenOf(row.name(), Optional.of(task - 1))
                                            .map(token ->
                                                    new BatchSystem.Copy(token, row.number() + "." + task, status))
                                            .stream());
                })
                .toList();
    }

    private static Optional<Message> cause(String state, Optional<String> reason) {
        if (state.contains("E")) {
            return Optional.of(Message.of("waiting.held", Message.of("gridengine.error-state", state)));
        } else if (state.contains("h")) {
            return Optional.of(Message.of("waiting.held", state));
        }
        return reason.map(text -> text.matches("(?i).*(limit|quota).*")
                ? Message.of("waiting.limit", text)
                : text.matches("(?i).*(resource requirements|slots|no host can satisfy|" + OTHER_QUEUE + ").*")
                        ? Message.of("waiting.resources")
                        : Message.of("waiting.scheduler", text));
    }
}
