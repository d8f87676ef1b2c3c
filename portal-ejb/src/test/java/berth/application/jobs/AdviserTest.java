package berth.application.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import berth.application.submit.Repeat;
import berth.description.JobDescription;
import berth.description.Requirements;
import berth.dispatch.EndedJobs;
import berth.job.Job;
import berth.scheduler.Ending;
import berth.scheduler.ResourceUsage;
import berth.text.DataSize;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdviserTest {
    private static JobDescription job(String fields) {
        return JobDescription.parse(
                "{executable: x, " + (fields.contains("queue") ? "" : "queue: alpha, ") + fields + "}");
    }

    private static ResourceUsage used(long seconds, long cpuSeconds, long peakMiB) {
        return new ResourceUsage(
                Optional.of(Duration.ofSeconds(seconds)),
                Optional.of(Duration.ofSeconds(cpuSeconds)),
                Optional.of(DataSize.mebibytes(peakMiB)),
                true);
    }

    private static List<Advice> advice(JobDescription job, Job... runs) {
        return new Adviser(
                        job,
                        RunSummary.of(List.of(runs)),
                        Repeat.AGAIN,
                        change -> EndedJobs.plan(job.with(change)).chosen().isPresent())
                .advice();
    }

    private static String inShort(List<Advice> advice) {
        return advice.stream()
                .map(each -> each.code() + new TreeMap<>(each.change()))
                .collect(Collectors.joining(" "));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "walltime: 10m|TIMED_OUT|more-time{walltime=20 min} continue{}",
                "walltime: 40m, queue: alpha/short|TIMED_OUT|more-time{walltime=1 h} continue{}",
                "walltime: 1h, queue: alpha/short|TIMED_OUT|continue{}",
                "memory: 1G|OUT_OF_MEMORY|more-memory{memory=2GiB}",
                "memory: 24G|OUT_OF_MEMORY|more-memory{memory=30GiB}",
                "memory: 31G|OUT_OF_MEMORY|''",
                "jobType: omp, count: 2, memoryPerCore: 1G|OUT_OF_MEMORY|more-memory{memory=4GiB, memoryPerCore=Optional.empty}",
                "walltime: 1h|NODE_FAILED|unchanged{}",
                "walltime: 1h|PREEMPTED|unchanged{}",
                "walltime: 1h|KILLED|''",
                "walltime: 1h|CANCELLED|''"
            })
    void failureGetsTheLargestRemedyThatFits(String fields, Ending ending, String expected) {
        JobDescription job = job(fields);
        assertThat(inShort(advice(job, EndedJobs.job(job, ending, used(100, 100, 100)))))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "walltime: 1h, memory: 1G|3000|3000|900|''",
                "walltime: 1h, memory: 1G|1200|1200|900|''",
                "walltime: 1h, memory: 1G|1199|1199|900|tighter{walltime=30 min}",
                "walltime: 1h, memory: 3G|3000|3000|500|tighter{memory=768MiB}",
                "walltime: 1h, memory: 3G, jobType: omp, count: 8|59|1|1|tighter{walltime=5 min}",
                "walltime: 1h, memory: 1G, jobType: omp, count: 8|3000|5000|900|tighter{count=2, memory=1GiB}",
                "walltime: 1h, memory: 1G, jobType: omp, count: 8|3000|13000|900|''",
                "walltime: 1h, memory: 1G, jobType: mpi, count: 8|3000|3000|900|''"
            })
    void onlyWhatHalvesAnAmountIsOffered(String fields, long seconds, long cpuSeconds, long peakMiB, String expected) {
        JobDescription job = job(fields);
        assertThat(inShort(advice(job, EndedJobs.job(job, Ending.EXITED, used(seconds, cpuSeconds, peakMiB)))))
                .isEqualTo(expected);
    }

    @Test
    void tighterRequestAlwaysLeavesHalfAsMuchAgainAsWasUsed() {
        Random random = new Random(7);
        JobDescription job = job("walltime: 24h, memory: 30G, jobType: omp, count: 8");
        for (int i = 0; i < 100; i++) {
            long seconds = 60L + random.nextInt(20_000);
            long peak = 1L + random.nextInt(9000);
            Requirements needs = job.with(advice(
                                    job,
                                    EndedJobs.job(
                                            job, Ending.EXITED, used(seconds, random.nextLong(8 * seconds), peak)))
                            .get(0)
                            .change())
                    .requirements();
            assertThat(needs.walltime().orElseThrow().toSeconds()).isBetween(seconds * 3 / 2, 12 * 3600L);
            assertThat(needs.memory().orElseThrow().mebibytesUp()).isBetween(peak * 3 / 2, 15 * 1024L);
        }
    }

    @Test
    void nothingIsTightenedBeforeAccountingHasReportedOrBesideAFailure() {
        JobDescription job = job("walltime: 1h");
        Job quick = EndedJobs.job(job, Ending.EXITED, used(1, 1, 1));
        assertThat(advice(job, quick)).hasSize(1);
        assertThat(advice(
                        job,
                        quick,
                        EndedJobs.job(
                                job,
                                Ending.EXITED,
                                new ResourceUsage(Optional.empty(), Optional.empty(), Optional.empty(), false))))
                .isEmpty();
        assertThat(advice(job, quick, EndedJobs.job(job, Ending.KILLED, used(1, 1, 1))))
                .isEmpty();
    }

    @Test
    void useOfASweepIsThatOfItsNeediestRunsAndTheSumOfAll() {
        JobDescription job = job("walltime: 1h, memory: 1G, jobType: omp, count: 4");
        Efficiency use = Efficiency.of(List.of(
                        EndedJobs.job(job, Ending.EXITED, used(1800, 7200, 256)),
                        EndedJobs.job(job, Ending.EXITED, used(900, 900, 512))))
                .orElseThrow();
        assertThat(List.of(use.timeShare(), use.memoryShare(), use.cpuShare()))
                .containsExactly(Optional.of(0.5), Optional.of(0.5), Optional.of(0.75));
        assertThat(use.coreHours()).isEqualTo(3);
    }

    @Test
    void whatWasNotMeasuredIsUnknownAndNotZero() {
        Efficiency use = Efficiency.of(
                        List.of(EndedJobs.job(job("walltime: 1h"), Ending.EXITED, ResourceUsage.UNKNOWN)))
                .orElseThrow();
        assertThat(List.of(use.cpuShare(), use.memoryShare())).containsOnly(Optional.empty());
        assertThat(Efficiency.of(List.of())).isEmpty();
    }
}
