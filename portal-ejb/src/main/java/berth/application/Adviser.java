package berth.application;

import berth.description.JobDescription;
import berth.description.JobType;
import berth.dispatch.Job;
import berth.dispatch.JobState;
import berth.text.DataSize;
import berth.text.Message;
import berth.text.Times;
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
 * Works out from how a job's runs ended what would mend them, or what they could do without.
 *
 * @param again how a failure is repeated
 * @param fits whether any queue takes the job with this change
 */
record Adviser(JobDescription job, List<Job> runs, Repeat again, Predicate<Map<String, Object>> fits) {
    /** Clusters sample memory every half minute or so, and starting up is much of a shorter job. */
    private static final Duration TELLING = Duration.ofMinutes(1);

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
        if (advice.isEmpty()
                && endedBy("reason.node-failure", "reason.preempted", "reason.not-started")
                        .isPresent()
                && fits.test(Map.of())) {
            advice.add(new Advice(Message.of("advice.unchanged"), again, Map.of(), true));
        }
        endedBy("reason.output-missing").flatMap(run -> fetchAll()).ifPresent(advice::add);
        if (runs.stream().allMatch(run -> run.state() == JobState.SUCCEEDED)) {
            Efficiency.of(runs)
                    .filter(Efficiency::settled)
                    .flatMap(this::tighter)
                    .ifPresent(advice::add);
        }
        return advice;
    }

    private Optional<Job> endedBy(String... codes) {
        return runs.stream()
                .filter(run -> run.state().isDone()
                        && List.of(codes).contains(run.reason().code()))
                .max(Comparator.comparingInt(Job::round));
    }

    /** Twice as much, or else the most of a little more that fits. */
    private static Stream<Long> raised(long amount) {
        return Stream.of(2 * amount, amount + amount / 2, amount + amount / 4, amount + amount / 10)
                .filter(more -> more > amount);
    }

    private Optional<Advice> moreTime(Job run) {
        return run.reservation().walltime().stream()
                .flatMap(time -> raised(Math.max(1, time.toMinutes())))
                .map(Duration::ofMinutes)
                .map(time -> new Advice(
                        Message.of("advice.more-time", time), again, Map.of("walltime", Times.format(time)), true))
                .filter(advice -> fits.test(advice.change()))
                .findFirst();
    }

    private Optional<Advice> moreMemory(Job run) {
        return run.reservation().memoryPerRank().stream()
                .flatMap(size -> raised(size.mebibytesUp()))
                .map(DataSize::mebibytes)
                .map(size -> new Advice(Message.of("advice.more-memory", size), again, memory(size), true))
                .filter(advice -> fits.test(advice.change()))
                .findFirst();
    }

    private Map<String, Object> memory(DataSize size) {
        return job.needs().memoryPerCore().isPresent()
                ? Map.of("memory", size.spelled(), "memoryPerCore", Optional.empty())
                : Map.of("memory", size.spelled());
    }

    private Optional<Advice> fetchAll() {
        return Optional.of(new Advice(Message.of("advice.fetch-all"), again, Map.of("output", "*"), true))
                .filter(advice -> job.keptElsewhere().isEmpty() && fits.test(advice.change()));
    }

    /** Only what at least halves an amount is worth a change, and each keeps a margin. */
    private Optional<Advice> tighter(Efficiency use) {
        Map<String, Object> change = new LinkedHashMap<>();
        Duration time = TIME_STEP.multipliedBy(
                use.elapsed().multipliedBy(3).dividedBy(2).dividedBy(TIME_STEP) + 1);
        if (use.walltime()
                .filter(had -> had.compareTo(time.multipliedBy(2)) >= 0)
                .isPresent()) {
            change.put("walltime", Times.format(time));
        }
        if (use.elapsed().compareTo(TELLING) >= 0) {
            use.peakMemory()
                    .map(peak ->
                            DataSize.mebibytes((peak.mebibytesUp() * 3 / 2 / MEMORY_STEP_MIB + 1) * MEMORY_STEP_MIB))
                    .filter(size -> use.memory()
                            .filter(had -> !size.times(2).exceeds(had))
                            .isPresent())
                    .ifPresent(size -> change.putAll(memory(size)));
            // Idle cores of any other type of job are there for its memory, or are ranks that wait for each other.
            long threads = runs.get(0).reservation().threads();
            use.cpuShare()
                    .map(share -> (long) Math.max(1, Math.ceil(share * use.cores())))
                    .filter(busy -> job.layout().type() == JobType.OMP && 2 * busy <= threads)
                    .ifPresent(busy -> {
                        change.put("count", busy);
                        // The memory would otherwise shrink with the threads.
                        if (!change.containsKey("memory")) {
                            use.memory().ifPresent(had -> change.putAll(memory(had)));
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
