package berth.product.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import berth.product.support.Portal;
import berth.product.support.Visitor;
import berth.shell.Bash;
import berth.support.TestBed;
import berth.text.format.Json;
import jakarta.json.JsonObject;
import java.io.RandomAccessFile;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Many jobs at once. Another job holds all of alpha meanwhile, so that none of them starts and takes the two cores. */
class BurstBenchmark {
    private static final int JOBS = 500;
    private static final int RUNS = 1000;

    /** Slurm's default MaxJobCount is 10,000, other jobs included. */
    private static final int MOST_RUNS = 9900;

    private static final int USERS = 100;
    private static final Path SLURM_LOG = TestBed.DIRECTORY.resolve("log/alpha-slurmctld.log");

    private Portal portal;
    private ManualSsh near;

    @Test
    void measure(@TempDir Path directory) throws Exception {
        TestBed.require();
        try (DelayRelay line = new DelayRelay(ManualSsh.PORT, Duration.ofMillis(20));
                ManualSsh loopback = new ManualSsh(directory.resolve("near"), ManualSsh.PORT);
                ManualSsh far = new ManualSsh(directory.resolve("far"), line.port());
                Portal started = new Portal(
                        directory.resolve("home"),
                        TestBed.settings()
                                + TestBed.discovered("far", "alpha", "berthtest1")
                                        .replace("port: " + ManualSsh.PORT, "port: " + line.port())
                                        .replaceFirst("knownHosts: .*}", "knownHosts: " + far.knownHosts() + "}"))) {
            portal = started;
            near = loopback;
            String blocker = near.run(
                    "ssh alpha sbatch --parsable --partition=short --nodes=4 --exclusive --time=60 --wrap=\"'sleep 3600'\"");
            try {
                double loop = loop(near, JOBS);
                Figures.compare("500 jobs, the first after a start, s", burst("alpha"), loop);
                browseDuringABurst(loop);
                Figures.compare("500 jobs with a 20 ms round trip, s", burst("far"), loop(far, JOBS));
                Figures.compare("500 jobs on loopback, s", burst("alpha"), loop(near, JOBS));
                Figures.compare("500 jobs by one berth submit, s", oneCommand(directory), loop(near, JOBS));
                Figures.compare("the floor: one loop on the login node, s", floor(), loop);
                double longLoop = loop(near, RUNS);
                Figures.compare("a sweep of 1,000, the first after a start, s", sweep(RUNS), longLoop);
                double sweep = Figures.median(3, () -> sweep(RUNS));
                Figures.compare("a sweep of 1,000, s", sweep, longLoop);
                Figures.compare("the floor: 1,000 directories and one array, s", sweepFloor(), longLoop);
                Figures.compare("a sweep of 9,900, beside that of 1,000, s", sweep(MOST_RUNS), sweep);
            } finally {
                near.run("ssh alpha scancel " + blocker);
            }
        }
    }

    private static String scripts(int count) {
        return "mkdir -p loop; for i in $(seq " + count
                + "); do printf '#!/bin/bash\\n#SBATCH -p short -t %d\\necho %d\\n' $((1 + i % 50)) $i >loop/$i; done";
    }

    private double loop(ManualSsh shell, int count) throws Exception {
        shell.run(scripts(count));
        double seconds = shell.time("for i in $(seq " + count + "); do ssh alpha sbatch <loop/$i; done");
        clear(count);
        return seconds;
    }

    private double floor() throws Exception {
        near.run("ssh alpha " + Bash.quote(scripts(JOBS)));
        double seconds = near.time("ssh alpha 'for i in $(seq " + JOBS + "); do sbatch loop/$i; done'");
        clear(JOBS);
        return seconds;
    }

    private double sweepFloor() throws Exception {
        near.run("mkdir runs; cd runs; seq " + RUNS + " | xargs mkdir; for run in *; do echo $run >$run/start; done");
        double seconds = near.time(
                "tar -c runs | ssh alpha 'tar -x && sbatch -p short -t 5 --array=1-" + RUNS + " --wrap=true'");
        clear(RUNS);
        near.run("ssh alpha rm -r runs");
        return seconds;
    }

    private double burst(String cluster) throws Exception {
        double seconds = untilSlurmHas(JOBS, () -> submitEach(cluster));
        clear(JOBS);
        return seconds;
    }

    private void submitEach(String cluster) throws Exception {
        for (int i = 1; i <= JOBS; i++) {
            submit(job(cluster, i));
        }
    }

    private static String job(String cluster, int number) {
        return "{queue: %s/short, walltime: %dm, script: echo %d}".formatted(cluster, 1 + number % 50, number);
    }

    private double oneCommand(Path directory) throws Exception {
        List<String> arguments = new ArrayList<>(List.of("submit"));
        for (int i = 1; i <= JOBS; i++) {
            arguments.add(Files.writeString(directory.resolve(i + ".yaml"), job("alpha", i))
                    .toString());
        }
        double seconds = untilSlurmHas(
                JOBS, () -> portal.launch(arguments.toArray(String[]::new)).ok());
        clear(JOBS);
        return seconds;
    }

    private double sweep(int runs) throws Exception {
        double seconds = untilSlurmHas(
                runs,
                () -> submit("{queue: alpha/short, walltime: 5m, script: echo $N, parameters: {N: 1.." + runs + "}}"));
        clear(runs);
        return seconds;
    }

    private void submit(String job) throws Exception {
        assertThat(portal.unchecked(portal.request("/jobs").POST(HttpRequest.BodyPublishers.ofString(job)))
                        .statusCode())
                .isEqualTo(201);
    }

    /** Measures until the last submission shows in the controller's log, because asking Slurm itself would slow it down. */
    private double untilSlurmHas(int expected, Figures.Work submitting) throws Exception {
        long start = System.nanoTime();
        try (RandomAccessFile log = new RandomAccessFile(SLURM_LOG.toFile(), "r")) {
            log.seek(log.length());
            submitting.run();
            double last = 0;
            do {
                for (int look = 0; look < 50; look++) {
                    byte[] news = new byte[(int) (log.length() - log.getFilePointer())];
                    log.readFully(news);
                    last = new String(news, UTF_8).contains("_slurm_rpc_submit_batch_job")
                            ? Figures.since(start)
                            : last;
                    Thread.sleep(10);
                }
                assertThat(Figures.since(start) - last)
                        .as("seconds with no submission")
                        .isLessThan(120);
            } while (Figures.since(start) - last < 1 || pendingInSlurm() < expected);
            return last;
        }
    }

    private int pendingInSlurm() throws Exception {
        return Integer.parseInt(near.run("ssh alpha squeue -h -r -t pending | wc -l"));
    }

    private List<JsonObject> jobsIn(String states) throws Exception {
        return Json.objects(portal.get("/jobs?limit=1&state=" + states), "jobs");
    }

    /** Checks that Slurm has them all, and waits until they are gone and the portal is at rest. */
    private void clear(int expected) throws Exception {
        assertThat(pendingInSlurm()).isEqualTo(expected);
        List<String> ids = Json.objects(portal.get("/jobs?limit=1000&state=active"), "jobs").stream()
                .map(job -> job.getString("id"))
                .toList();
        if (ids.isEmpty()) {
            near.run("ssh alpha scancel --me -t pending");
        } else {
            Portal.json(
                    portal.post(
                            "/jobs/bulk",
                            Json.object("action", "cancel", "ids", ids).toString()),
                    200);
        }
        await().atMost(Portal.PATIENCE)
                .pollInterval(Duration.ofSeconds(1))
                .until(() -> jobsIn("active").isEmpty()
                        && near.run("ssh alpha squeue -h -t pending").isEmpty());
    }

    /** Each simulated user opens a page every two seconds. */
    private void browseDuringABurst(double loop) throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(USERS);
        List<String> pages =
                List.of("/jobs.xhtml", "/new.xhtml", "/jobs.xhtml?state=active", "/software.xhtml", "/templates.xhtml");
        List<Visitor> users = new ArrayList<>();
        while (users.size() < USERS) {
            Visitor user = Visitor.create(portal, "user" + users.size());
            for (String page : pages) {
                assertThat(user.get(page).statusCode()).isEqualTo(200);
            }
            users.add(user);
        }
        Collection<Double> millis = new ConcurrentLinkedQueue<>();
        AtomicInteger errors = new AtomicInteger();
        AtomicBoolean over = new AtomicBoolean();
        List<Future<?>> browsing = new ArrayList<>();
        for (Visitor user : users) {
            int number = browsing.size();
            browsing.add(threads.submit(() -> {
                Thread.sleep(2000L * number / USERS);
                for (int i = number; !over.get(); i++) {
                    long start = System.nanoTime();
                    errors.addAndGet(user.get(pages.get(i % pages.size())).statusCode() == 200 ? 0 : 1);
                    millis.add(1000 * Figures.since(start));
                    Thread.sleep(2000);
                }
                return null;
            }));
        }
        double seconds = untilSlurmHas(JOBS, () -> submitEach("alpha"));
        over.set(true);
        for (Future<?> user : browsing) {
            user.get();
        }
        threads.shutdown();
        clear(JOBS);
        Figures.compare("500 jobs while 100 users browse, s", seconds, loop);
        Figures.report("their pages", millis.size());
        Figures.report("their errors", errors.get());
        Figures.report("their p50, ms", Figures.quantile(millis, 0.5));
        Figures.report("their p99, ms", Figures.quantile(millis, 0.99));
    }
}
