package berth.placement;

import static org.assertj.core.api.Assertions.assertThat;

import berth.description.JobDescription;
import berth.placement.checks.Check;
import berth.support.Example;
import berth.text.Message;
import berth.text.format.Json;
import berth.text.format.Yaml;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ForecastsTest {
    private static JobDescription job(String fields) {
        return JobDescription.of(
                Yaml.parse("{walltime: 1h, " + (fields.contains("executable") ? "" : "executable: x, ") + fields + "}"),
                name -> Optional.empty());
    }

    private static Plan plan(String fields, List<Situation.OwnJob> onBeta, Forecasts forecasts) {
        return new Planner(
                        Example.catalogue(),
                        new Situation(Example.NOW, Optional.empty(), Map.of("beta", onBeta), Map.of()))
                .plan(job(fields), Optional.empty(), forecasts);
    }

    /** A wait of -1 minutes stands for a refusal. */
    private static Forecasts waits(Map<String, Integer> minutes) {
        return candidate -> Optional.ofNullable(minutes.get(candidate.queue().id()))
                .map(wait -> wait < 0
                        ? Forecast.refusing(Example.NOW, Message.of("offered.refusal", "no"))
                        : Forecast.starting(Example.NOW, Duration.ofMinutes(wait)));
    }

    private static String chosen(Plan plan) {
        return plan.chosen().map(each -> each.queue().id()).orElse("nothing");
    }

    @ParameterizedTest
    @CsvSource({
        "0,0,0,alpha/short",
        "55,55,0,beta/big",
        "55,55,20,beta/big",
        "20,20,55,alpha/short",
        "55,10,20,beta/big",
        "55,0,20,alpha/long",
        "-1,-1,90,beta/big"
    })
    void soonestStartWinsAmongQueuesThatFitEquallyButNeverAGpuQueue(int onShort, int onLong, int onBig, String queue) {
        assertThat(chosen(plan(
                        "memory: 1G",
                        List.of(),
                        waits(Map.of("alpha/short", onShort, "alpha/long", onLong, "beta/big", onBig, "beta/gpu", 0)))))
                .isEqualTo(queue);
    }

    @Test
    void refusalIsTheCheckSchedulerWithTheVerdictNo() {
        Plan plan = plan("queue: alpha/short", List.of(), waits(Map.of("alpha/short", -1)));
        assertThat(chosen(plan)).isEqualTo("nothing");
        assertThat(plan.candidates().get(0).failedChecks())
                .extracting(Check::requirement)
                .containsExactly("scheduler");
    }

    @Test
    void answerIsOutdatedByJobsThatTheSchedulerDidNotHaveYet() {
        Forecasts idle = waits(Map.of("beta/big", 0));
        for (int seconds : List.of(-5, 5)) {
            Situation.OwnJob burst = new Situation.OwnJob(
                    "beta",
                    "big",
                    Optional.empty(),
                    500,
                    Optional.empty(),
                    Optional.of(Example.NOW.plusSeconds(seconds)));
            assertThat(plan("queue: beta/big", List.of(burst), idle)
                            .chosen()
                            .orElseThrow()
                            .startsNow())
                    .isEqualTo(seconds < 0);
        }
    }

    @Test
    void answerIsOutdatedByJobsThatAreBookedAfterThePlan() {
        Candidate place = plan("queue: beta/big", List.of(), waits(Map.of("beta/big", 0)))
                .chosen()
                .orElseThrow();
        Situation.OwnJob burst = new Situation.OwnJob("beta", "big", Optional.empty(), 500, Optional.empty());

        assertThat(place.isForecastCurrent(Map.of())).isTrue();
        assertThat(place.isForecastCurrent(Map.of("beta", List.of(burst)))).isFalse();
    }

    @Test
    void shorterWalltimeAndFreeLayoutAreSuggestedWhereTheyStartMuchSooner() {
        Plan plan = plan("queue: alpha/short, jobType: mpi, nodes: 2, ranksPerNode: 8", List.of(), candidate -> {
            Reservation asked = candidate.reservation().orElseThrow();
            boolean soon = asked.ranksPerNode().isEmpty()
                    || asked.walltime().orElseThrow().toMinutes() <= 15;
            return Optional.of(Forecast.starting(Example.NOW, Duration.ofMinutes(soon ? 0 : 40)));
        });
        assertThat(plan.suggestions())
                .extracting(each -> Json.value(each.change()).toString())
                .containsExactly("{\"walltime\":\"15 min\"}", "{\"nodes\":null,\"ranksPerNode\":null,\"count\":16}");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "memory: 1G|2",
                "executable: /bin/echo|2",
                "executable: ~/bin/solver|1",
                "executable: /opt/solver|1",
                "account: a|1",
                "queue: alpha|1",
                "conda: science|1",
                "input: 'alpha:/data'|1",
                "jobType: omp, count: '{{n}}'|1",
                "jobType: mpi, count: 2, mpiType: openmpi|1"
            })
    void movableSweepSpreadsUnlessSomethingTiesItToOneCluster(String fields, int clusters) {
        Plan plan = plan(
                "movable: true, parameters: {n: 1..8}, " + fields,
                List.of(),
                waits(Map.of("alpha/short", 0, "beta/big", 0)));
        assertThat(SweepSpread.ofRuns(SweepSpread.placesOf(plan), 8).stream()
                        .map(each -> each.queue().cluster().name())
                        .distinct())
                .hasSize(clusters);
    }
}
