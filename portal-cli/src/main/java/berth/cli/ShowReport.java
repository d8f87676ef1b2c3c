package berth.cli;

import berth.text.DataSize;
import berth.text.Json;
import berth.text.Times;
import jakarta.json.JsonNumber;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import picocli.CommandLine;

@CommandLine.Command(name = "report")
final class ShowReport extends Subcommand {
    @CommandLine.Parameters(paramLabel = "ID", descriptionKey = "job-id")
    String id;

    @Override
    int run() throws IOException, InterruptedException {
        Api api = new Api();
        JsonObject report = api.get(Api.jobRoute(id) + "/report");
        print(report, () -> text(api.get(Api.jobRoute(id)), report));
        return 0;
    }

    static String text(JsonObject job, JsonObject report) {
        List<String> lines = new ArrayList<>(List.of(JobText.outcome(job)));
        Json.string(report, "cause").ifPresent(lines::add);
        Json.string(report, "quote").ifPresent(quote -> lines.add(Texts.of("used.quote", quote)));
        Json.string(job, "retriedAs").ifPresent(id -> lines.add(Texts.of("status.retried", id)));
        lines.add("");
        if (report.get("used") instanceof JsonObject used) {
            lines.add(table(used));
            SweepText.tally(job).ifPresent(any -> lines.add(Texts.of("used.of-sweep")));
            if (!used.getBoolean("settled")) {
                lines.add(Texts.of("used.unsettled"));
            }
        } else {
            lines.add(Texts.of("used.nothing"));
        }
        for (JsonObject advice : Json.objects(report, "advice")) {
            String how = advice.getString("how");
            lines.add("\n" + advice.getString("text") + "\n  berth " + how + " " + job.getString("id")
                    + (how.equals("continue") ? "" : " --fix"));
        }
        if (needsMending(job) && Json.objects(report, "advice").isEmpty()) {
            boolean inSweep = SweepText.tally(job).isPresent()
                    || Json.string(job, "parent").isPresent();
            lines.add("\n" + Texts.of("used.mend") + "\n  berth " + (inSweep ? "retry " : "again ")
                    + job.getString("id"));
        }
        return String.join("\n", lines);
    }

    private static boolean needsMending(JsonObject job) {
        return Status.endedBadly(job)
                && !job.getString("state").equals("cancelled")
                && Json.string(job, "retriedAs").isEmpty();
    }

    private static String table(JsonObject used) {
        String unknown = Texts.of("used.unknown");
        return Columns.of(List.of(
                Texts.columns("used.columns"),
                List.of(
                        Texts.of("used.time"),
                        time(used, "elapsedSeconds").orElse(unknown),
                        time(used, "walltimeSeconds").orElse(Texts.of("room.no-limit")),
                        percent(used, "timeShare")),
                List.of(
                        Texts.of("used.cores"),
                        used.get("cpuShare") instanceof JsonNumber share
                                ? String.format(Locale.ROOT, "%.1f", share.doubleValue() * used.getInt("cores"))
                                : unknown,
                        Integer.toString(used.getInt("cores")),
                        percent(used, "cpuShare")),
                List.of(
                        Texts.of("used.memory"),
                        size(used, "peakMemoryMiB").orElse(unknown),
                        size(used, "memoryPerRankMiB").orElse(Texts.of("room.default")),
                        percent(used, "memoryShare")),
                List.of(
                        Texts.of("used.core-hours"),
                        used.getJsonNumber("coreHours").bigDecimalValue().toPlainString(),
                        "",
                        "")));
    }

    private static Optional<String> time(JsonObject used, String name) {
        return Json.number(used, name).map(Duration::ofSeconds).map(Times::inWords);
    }

    private static Optional<String> size(JsonObject used, String name) {
        return Json.number(used, name).map(DataSize::mebibytes).map(DataSize::toString);
    }

    private static String percent(JsonObject used, String name) {
        return used.get(name) instanceof JsonNumber share ? Math.round(100 * share.doubleValue()) + "%" : "";
    }
}
