package berth.product.benchmark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import berth.job.files.JobFiles;
import berth.product.support.Portal;
import berth.product.support.Visitor;
import berth.support.ArcCe;
import berth.support.Run;
import berth.support.TestBed;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Supplier;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One job at a time, on an idle cluster. */
class JobBenchmark {
    private static final String TRIVIAL = "{queue: %s, walltime: 5m, script: echo done > result, output: result}";
    private static final int SMALL_FILES = 2000;

    private static Portal portal;
    private static ManualSsh shell;

    @BeforeAll
    static void start(@TempDir Path directory) throws Exception {
        ArcCe.require();
        shell = new ManualSsh(directory.resolve("shell"), ManualSsh.PORT);
        portal = new Portal(
                directory.resolve("home"),
                TestBed.settings()
                        + """
        - name: grid
          scheduler: arc
          login: shared
          arc: {url: "%s", caDir: %s, proxyFile: %s}
        """.formatted(ArcCe.URL, ArcCe.AUTHORITIES, ArcCe.DIRECTORY.resolve("proxy.pem"))
                                .indent(2));
        trivial("alpha");
    }

    @AfterAll
    static void stop() throws IOException {
        shell.close();
        portal.close();
    }

    @Test
    void trivialJob() throws Exception {
        double byHand = Figures.median(7, () -> shell.time("""
        id=$(ssh alpha "sbatch --parsable -t 5 --wrap='echo done > result'")
        while [ -n "$(ssh alpha squeue -h -j "$id")" ]; do sleep 0.2; done
        scp alpha:result ."""));
        TestBed.run("admin", "alpha", "sdiag", "--reset").ok();
        long start = System.nanoTime();
        double berth = Figures.median(15, () -> {
            Thread.sleep(3000);
            return trivial("alpha");
        });
        double minutes = Figures.since(start) / 60;
        Figures.compare("a trivial job, s", berth, byHand);
        Figures.report(
                "squeue calls a minute meanwhile, by sdiag",
                Integer.parseInt(Visitor.find(
                                "REQUEST_JOB_USER_INFO.*?count:(\\d+)",
                                TestBed.run("admin", "alpha", "sdiag").ok()))
                        / minutes);

        double client = Figures.median(
                3, () -> shell.time("""
        export HOME=$PWD X509_USER_PROXY=%s X509_CERT_DIR=%s
        id=$(arcsub -C %s -T arcrest -Q NONE -e '&(executable="/bin/sh")(arguments="-c" "echo done > result")(outputFiles=("result" ""))(queue="short")(wallTime="5")' | grep -o 'https://.*')
        until arcstat "$id" | grep -q 'State: Finished'; do sleep 0.2; done
        arcget "$id"
        grep done "${id##*/}/result\"""".formatted(ArcCe.DIRECTORY.resolve("proxy.pem"), ArcCe.AUTHORITIES, ArcCe.URL)));
        Figures.compare("a trivial job, beside ARC's client, s", berth, client);
        Figures.compare("the same by Berth through the CE, s", Figures.median(3, () -> trivial("grid/short")), client);
    }

    private static double trivial(String queue) throws Exception {
        return Figures.seconds(() -> {
            String id = portal.submit(TRIVIAL.formatted(queue));
            await().atMost(Portal.PATIENCE)
                    .pollInterval(Duration.ofMillis(50))
                    .until(() -> Portal.json(portal.unchecked(portal.request("/jobs/" + id)), 200)
                            .getBoolean("done"));
            assertThat(portal.file(id, "result")).isEqualTo("done\n");
        });
    }

    @Test
    void status() throws Exception {
        String id = portal.submit(TRIVIAL.formatted("alpha"));
        portal.ended(id, "succeeded");
        double java = secondsOf(() -> Run.of("java", "-version"));
        Figures.compare("berth status, beside java -version, s", secondsOf(() -> portal.launch("status", id)), java);
        Figures.compare(
                "the floor: a Java program that makes one request, s",
                secondsOf(() -> Run.of(
                        "java",
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        "target/test-classes",
                        BareRequest.class.getName(),
                        portal.address + "/api/v1/jobs/" + id,
                        portal.home.resolve("admin.token").toString())),
                java);
    }

    private static double secondsOf(Supplier<Run> command) throws Exception {
        return Figures.median(21, () -> Figures.seconds(() -> command.get().ok()));
    }

    @Test
    void staging() throws Exception {
        shell.run(
                "mkdir large small; head -c 1000000000 /dev/urandom >large/file; head -c %d /dev/urandom | split -a 3 -b 4096 - small/"
                        .formatted(SMALL_FILES * 4096));
        double scp = Figures.median(3, () -> byHand("scp large/file anew:copy/"));
        Figures.compare("staging 1 GB, s", Figures.median(3, () -> stage("large")), scp);
        Figures.compare(
                "the floor: ssh with a digest at each end, s",
                Figures.median(
                        3,
                        () -> byHand(
                                "openssl dgst large/file & ssh -c aes128-gcm@openssh.com anew 'tee copy/file | openssl dgst' <large/file; wait")),
                scp);
        Figures.compare(
                "staging 2,000 files of 4 KiB, s",
                Figures.median(5, () -> stage("small")),
                Figures.median(5, () -> byHand("tar -c small | ssh anew tar -x -C copy")));
    }

    private static double byHand(String copy) throws Exception {
        shell.run("ssh alpha mkdir copy; sync");
        double seconds = shell.time(copy);
        shell.run("ssh alpha rm -r copy");
        return seconds;
    }

    /** Measures from the request for a job whose files the portal has, until its working directory is in place. */
    private static double stage(String name) throws Exception {
        Path from = shell.directory.resolve(name);
        String upload = Portal.json(portal.post("/uploads", ""), 201).getString("id");
        for (String file : JobFiles.namesIn(from)) {
            Portal.json(
                    portal.unchecked(portal.request("/uploads/" + upload + "/" + file)
                            .PUT(HttpRequest.BodyPublishers.ofFile(from.resolve(file)))),
                    200);
        }
        shell.run("sync");
        long start = System.nanoTime();
        String id = Portal.json(
                        portal.unchecked(portal.request("/jobs?upload=" + upload)
                                .POST(HttpRequest.BodyPublishers.ofString("{queue: alpha, executable: 'true'}"))),
                        201)
                .getString("id");
        Path work = TestBed.home("alpha").resolve("berth/jobs/" + id);
        await().atMost(Portal.PATIENCE).pollInterval(Duration.ofMillis(5)).until(() -> Files.isDirectory(work));
        double seconds = Figures.since(start);
        portal.ended(id, "succeeded");
        assertThat(JobFiles.bytesIn(work)).isEqualTo(JobFiles.bytesIn(from));
        FileUtils.deleteDirectory(work.toFile());
        Portal.json(portal.send(portal.request("/jobs/" + id + "/files").DELETE()), 200);
        return seconds;
    }
}
