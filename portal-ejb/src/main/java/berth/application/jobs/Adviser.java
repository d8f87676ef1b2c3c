package berth.application.jobs;

import berth.application.submit.Repeat;
import berth.description.JobDescription;
import berth.description.JobType;
import berth.job.Job;
import berth.job.JobState;
import berth.text.DataSize;
import berth.text.Durations;
import berth.text.Message;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Works out from the endings of a job's runs what would fix them, or which resources they could do without.
 *
 * @param again how a failed job is repeated
 * @param fits tells whether any queue takes the job with a change
 */
record Adviser(JobDescription job, RunSummary summary, Repeat again, Predicate<Map<String, Object>> fits) {
    /** Shorter jobs give no advice on memory or cores, because clusters sample memory only every half minute or so. */
    private static final Duration MIN_MEASURABLE_TIME = Duration.ofMinutes(1);

    private static final Duration TIME_STEP = Duration.ofMinutes(5);
    private static final long MEMORY_STEP_MIB = 128;

    List<Advice> advice() {
        List<Advice> advice = new ArrayList<>();
        endedBy("reason.out-of-memory").flatMap(this::moreMemory).ifPresent(advice::add);
        endedBy("reason.time-limit").ifPresent(run -> {
            moreTime(run).ifPresent(advice::add);
            if (run.hasDirectory()) {
                advice.add(new Advice(Message.of("advice.continue"), Repeat.CONTINUE, Map.of(), true));
            }
        });
        endedBy("reason.legs-used")
                .filter(Job::hasDirectory)
                .ifPresent(
                        run -> advice.add(new Advice(Message.of("advice.continue"), Repeat.CONTINUE, Map.of(), true)));
        if (advice.isEmpty()
                && endedBy("reason.node-failure", "reason.preempted", "reason.not-started", "reason.after-failed")
                        .isPresent()
                && fits.test(Map.of())) {
            advice.add(new Advice(Message.of("advice.unchanged"), again, Map.of(), true));
        }
        endedBy("reason.output-missing").flatMap(run -> fetchAll()).ifPresent(advice::add);
        // One amount suits neither runs of several sizes, nor a job whose time is that of all its legs.
        boolean hasOneSize = job.parametersIn(JobDescription.SIZE_FIELDS).isEmpty()
                && job.program().checkpoint().isEmpty();
        if (hasOneSize && summary.examples().stream().allMatch(run -> run.state() == JobState.SUCCEEDED)) {
            summary.use()
                    .filter(Efficiency::settled)
                    .flatMap(this::smallerRequest)
                    .ifPresent(advice::add);
        }
        return advice;
    }

    private Optional<Job> endedBy(String... codes) {
        return summary.examples().stream()
                .filter(run -> run.state().isDone()
                        && List.of(codes).contains(run.reason().code()))
                .max(Comparator.comparingInt(Job::round));
    }

    /** Returns the amounts to try, from twice as much down to a tenth more. */
    private static Stream<Long> largerAmounts(long amount) {
        return Stream.of(2 * amount, amount + amount / 2, amount + amount / 4, amount + amount / 10)
                .filter(more -> more > amount);
    }

    private Optional<Advice> moreTime(Job run) {
        return run.reservation().walltime().stream()
                .flatMap(time -> largerAmounts(Math.max(1, time.toMinutes())))
                .map(Duration::ofMinutes)
                .map(time -> new Advice(
                        Message.of("advice.more-time", time), again, Map.of("walltime", Durations.format(time)), true))
                .filter(advice -> fits.test(advice.change()))
                .findFirst();
    }

    private Optional<Advice> moreMemory(Job run) {
        return run.reservation().memoryPerRank().stream()
                .flatMap(size -> largerAmounts(size.mebibytesUp()))
                .map(DataSize::mebibytes)
                .map(size -> new Advice(Message.of("advice.more-memory", size), again, memory(size), true))
                .filter(advice -> fits.test(advice.change()))
                .findFirst();
    }

    private Map<String, Object> memory(DataSize size) {
        return job.requirements().memoryPerCore().isPresent()
                ? Map.of("memory", size.inDescriptionSyntax(), "memoryPerCore", Optional.empty())
                : Map.of("memory", size.inDescriptionSyntax());
    }

    private Optional<Advice> fetchAll() {
        return Optional.of(new Advice(Message.of("advice.fetch-all"), again, Map.of("output", "*"), true))
                .filter(advice -> job.outputsNotForPortal().isEmpty() && fits.test(advice.change()));
    }

    /**
     * Suggests smaller amounts, each with a safety margin. A change is suggested only if it at least halves the amount.
     */
    private Optional<Advice> smallerRequest(Efficiency use) {
        Map<String, Object> change = new LinkedHashMap<>();
        Duration time = TIME_STEP.multipliedBy(
                use.elapsed().multipliedBy(3).dividedBy(2).dividedBy(TIME_STEP) + 1);
        if (use.walltime()
                .filter(reserved -> reserved.compareTo(time.multipliedBy(2)) >= 0)
                .isPresent()) {
            change.put("walltime", Durations.format(time));
        }
        if (use.elapsed().compareTo(MIN_MEASURABLE_TIME) >= 0) {
            use.peakMemory()
                    .map(peak ->
                            DataSize.mebibytes((peak.mebibytesUp() * 3 / 2 / MEMORY_STEP_MIB + 1) * MEMORY_STEP_MIB))
                    .filter(size -> use.memory()
                            .filter(reserved -> !size.times(2).exceeds(reserved))
                            .isPresent())
                    .ifPresent(size -> change.putAll(memory(size)));
            // Only an OpenMP job can shed idle cores. In other jobs they supply memory, or are ranks that wait for each
            // other.
            long threads = summary.examples().get(0).reservation().threads();
            use.cpuShare()
                    .map(share -> (long) Math.max(1, Math.ceil(share * use.cores())))
                    .filter(busy -> job.layout().type() == JobType.OMP && 2 * busy <= threads)
                    .ifPresent(busy -> {
                        change.put("count", busy);
                        // The memory would otherwise shrink with the threads.
                        if (!change.containsKey("memory")) {
                            use.memory().ifPresent(reserved -> change.putAll(memory(reserved)));
                        }
                    });
        }
        List<String> words = change.entrySet().stream()
                .filter(each -> !(each.getValue() instanceof Optional))
                .map(each -> each.getKey() + ": " + each.getValue())
                .toList();
        return change.isEmpty() || !fits.test(change)
                ? Optional.empty()
                : Optional.of(new Advice(Message.of("advice.tighter", words), Repeat.AGAIN, change, false));
    }
}
