package berth.product.benchmark;

import berth.product.support.Portal;
import berth.support.TestBed;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The wait for a start on two clusters that other people fill by turns. Each job of the workload is sent once in each way at the same moment. It
 * takes one core for an instant, so the ways meet the same load and do not delay each other.
 */
class WaitBenchmark {
    private static final int JOBS = 30;
    private static final int ARRIVAL_SECONDS = 420;
    private static final int LOAD_SECONDS = 600;
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(15);
    private static final String JOB = "walltime: 5m\nmemory: 100M\nscript: date +%s%3N\n";

    /** The busy and the idle spells of one cluster last between these seconds and twice as many. */
    private record Load(String cluster, String partition, int nodes, int busy, int idle) {}

    private final Random random = new Random(Long.getLong("seed", 1));
    private final ScheduledExecutorService timer = Executors.newScheduledThreadPool(4);
    private Portal portal;

    @Test
    void measure(@TempDir Path home) throws Exception {
        TestBed.require();
        try (Portal started = new Portal(
                home,
                "clusters:\n" + TestBed.discovered("alpha", "alpha", "berthtest1")
                        + TestBed.discovered("beta", "beta", "berthtest1"))) {
            portal = started;
            portal.ended(portal.submit(JOB + "queue: beta"), "succeeded");
            schedule(new Load("alpha", "short", 4, 150, 10));
            schedule(new Load("beta", "big", 2, 90, 40));
            List<Future<Map<String, Callable<Double>>>> arrivals = new ArrayList<>();
            while (arrivals.size() < JOBS) {
                arrivals.add(
                        timer.schedule(this::sendInEachWay, 5 + random.nextInt(ARRIVAL_SECONDS), TimeUnit.SECONDS));
            }
            Map<String, Double> means = new LinkedHashMap<>();
            for (Future<Map<String, Callable<Double>>> arrival : arrivals) {
                for (Map.Entry<String, Callable<Double>> way : arrival.get().entrySet()) {
                    means.merge(way.getKey(), way.getValue().call() / JOBS, Double::sum);
                }
            }
            means.forEach((way, mean) ->
                    Figures.compare("mean wait, " + way + ", s", mean, means.get("the best in hindsight")));
        } finally {
            timer.shutdownNow();
            List.of("alpha", "beta").forEach(cluster -> TestBed.run("admin", cluster, "scancel", "--name=load"));
        }
    }

    /** As real users do, the others ask for one to three times the time that they need. */
    private void schedule(Load load) {
        for (int second = 0; second < LOAD_SECONDS; second += load.idle() + random.nextInt(load.idle())) {
            int seconds = load.busy() + random.nextInt(load.busy());
            String command = "sbatch -J load -o /dev/null --exclusive -p %s -N %d -t %d --wrap 'sleep %d'"
                    .formatted(
                            load.partition(),
                            load.nodes(),
                            1 + (int) (seconds * (1 + 2 * random.nextDouble()) / 60),
                            seconds);
            Future<?> unused = timer.schedule(
                    () -> TestBed.run("ssh", load.cluster(), command).ok(), second, TimeUnit.SECONDS);
            second += seconds;
        }
    }

    private Map<String, Callable<Double>> sendInEachWay() throws Exception {
        // Without an answer of a scheduler, the plan follows the published figures alone, as that of abb5cce did.
        boolean publishedChoiceIsAlpha =
                Portal.json(portal.post("/plans", JOB), 200).getString("chosen").startsWith("alpha");
        Callable<Double> asking = throughBerth(JOB);
        Callable<Double> moving = throughBerth(JOB + "movable: true");
        Callable<Double> alpha = direct("alpha");
        Callable<Double> beta = direct("beta");
        Map<String, Callable<Double>> waits = new LinkedHashMap<>();
        waits.put("always the first cluster", alpha);
        waits.put("by the published figures", publishedChoiceIsAlpha ? alpha : beta);
        waits.put("asking", asking);
        waits.put("asking and moving", moving);
        waits.put("the best in hindsight", () -> Math.min(alpha.call(), beta.call()));
        return waits;
    }

    private Callable<Double> throughBerth(String job) throws Exception {
        long sent = System.currentTimeMillis();
        String id = portal.submit(job);
        return () -> {
            Portal.polling().atMost(LONGEST_WAIT).until(() -> portal.job(id).getBoolean("done"));
            return secondsSince(sent, portal.file(id, "stdout.txt"));
        };
    }

    private static Callable<Double> direct(String cluster) {
        long sent = System.currentTimeMillis();
        String id = TestBed.run("ssh", cluster, "sbatch --parsable -t 5 --mem=100 -o wait-%j --wrap 'date +%s%3N'")
                .ok()
                .strip()
                .replaceFirst("(?s).*\n", "");
        Path output = TestBed.home(cluster).resolve("wait-" + id);
        return () -> secondsSince(
                sent,
                Portal.polling()
                        .atMost(LONGEST_WAIT)
                        .ignoreExceptions()
                        .until(() -> Files.readString(output), text -> text.endsWith("\n")));
    }

    private static double secondsSince(long millis, String printedMillis) {
        return (Long.parseLong(printedMillis.strip()) - millis) / 1e3;
    }
}
