package berth.cli;

import berth.text.Causes;
import berth.text.Json;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.function.Consumer;

/** Follows a job to its end, through a restart of the portal too. */
record Watch(Api api, String id, Consumer<String> progress) {
    private static final Duration LONGEST_OUTAGE = Duration.ofMinutes(5);

    interface Step {
        void take(JsonObject job) throws IOException, InterruptedException;
    }

    /** Reports each change. */
    JsonObject untilDone() throws IOException, InterruptedException {
        return untilDone(true, job -> {});
    }

    /** Takes the step after each look at the job, the last one too. */
    JsonObject untilDone(boolean reportStates, Step step) throws IOException, InterruptedException {
        UserClock clock = new UserClock(ZoneId.systemDefault());
        boolean zoneKnown = false;
        Instant start = Instant.now();
        Instant lastAnswer = Instant.MIN;
        String reported = "";
        while (true) {
            String news = reported;
            try {
                JsonObject job = api.get(Api.jobRoute(id));
                lastAnswer = Instant.now();
                step.take(job);
                if (reportStates
                        && !zoneKnown
                        && Json.string(job, "expectedStart").isPresent()) {
                    clock = UserClock.of(api);
                    zoneKnown = true;
                }
                news = reportStates ? new JobText(clock).headline(job) : "";
                if (job.getBoolean("done")) {
                    report(reported, news);
                    return job;
                }
            } catch (Failure e) {
                if (e.exitCode() != Failure.UNREACHABLE
                        || lastAnswer.plus(LONGEST_OUTAGE).isBefore(Instant.now())) {
                    throw e;
                }
                news = "berth: " + Texts.of("portal.trying-again", Causes.of(e));
            }
            report(reported, news);
            reported = news;
            Thread.sleep(Math.min(
                    2000, 200 + Duration.between(start, Instant.now()).toMillis() / 20));
        }
    }

    private void report(String before, String news) {
        if (!news.isEmpty() && !news.equals(before)) {
            progress.accept(news);
        }
    }
}
