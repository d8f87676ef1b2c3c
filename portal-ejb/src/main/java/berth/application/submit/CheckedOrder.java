package berth.application.submit;

import berth.application.files.Upload;
import berth.description.JobDescription;
import berth.placement.FillAdvice;
import berth.placement.Forecasts;
import berth.placement.Plan;
import berth.placement.Situation;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** An {@link Order} that has passed all checks, and now only needs a queue. */
record CheckedOrder(
        PlanInputs inputs,
        Upload upload,
        List<NewRun> runs,
        FilledInputs filled,
        FillAdvice advice,
        Optional<SweepRetry> retry) {
    static CheckedOrder of(PlanInputs inputs, Upload upload, List<NewRun> runs, Optional<SweepRetry> retry) {
        JobDescription job = inputs.job();
        List<JobDescription> made =
                job.isSweep() ? runs.stream().map(NewRun::job).toList() : List.of(job);
        return new CheckedOrder(
                inputs, upload, runs, new FilledInputs(job, made, upload), upload.fillAdviceFor(job), retry);
    }

    Plan plan(Map<String, List<Situation.OwnJob>> load) {
        return advice.addedTo(
                inputs.withWarningsFirst(retry.map(SweepRetry::warning).stream().toList())
                        .plan(load));
    }

    /** Where all schedulers have refused a trial, the real submission has the last word. */
    Plan planToSubmit(Map<String, List<Situation.OwnJob>> load) {
        Plan plan = plan(load);
        return plan.chosen().isPresent()
                ? plan
                : new CheckedOrder(inputs.with(Forecasts.NONE), upload, runs, filled, advice, retry).plan(load);
    }

    long inputBytes() {
        return upload.size().bytes() + filled.size().bytes();
    }

    boolean waitsForOtherJobs() {
        return !inputs.job().chain().after().isEmpty();
    }

    /** Returns how many jobs will compete for cores as soon as the order is stored. */
    int immediateJobs() {
        return waitsForOtherJobs()
                ? 0
                : Math.min(
                        Math.max(1, runs.size()),
                        inputs.job().study().maxRunning().orElse(Integer.MAX_VALUE));
    }
}
