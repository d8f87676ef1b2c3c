package berth.product;

import static org.assertj.core.api.Assertions.assertThat;

import berth.product.support.Browser;
import berth.product.support.Portal;
import berth.product.support.Terminal;
import berth.product.support.Visitor;
import berth.support.OtpServer;
import berth.support.Run;
import berth.support.TestBed;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** Users answer a cluster's questions in Chromium and on the command line, on a portal with two nodes. */
abstract class ConnectionTests {
    private static final String CLUSTERS = """
            clusters:
              - {name: centre, scheduler: slurm, login: key, workDir: $SCRATCH/$USER/berth, ssh: {host: 127.0.0.1, port: 2203, knownHosts: KEYS/known_hosts}}
              - {name: push, scheduler: slurm, login: password, source: directory, service: 'urn:example:alpha', ssh: {host: 127.0.0.1, port: 2204, knownHosts: KEYS/known_hosts}}
              - {name: signed, scheduler: slurm, login: credential, source: directory, service: 'urn:example:beta', ssh: {host: 127.0.0.1, port: 2202, knownHosts: KEYS/known_hosts}}
            """.replace("KEYS", TestBed.DIRECTORY + "/keys");

    private static Portal portal;
    private static Portal secondNode;
    private static Browser browser;
    private static Path directory;

    private OtpServer server;

    @BeforeAll
    static void startSecondNode(@TempDir Path temporary) throws Exception {
        directory = temporary;
        portal = UsersIT.portal;
        browser = UsersIT.browser;
        // The portal looks at the host of each new cluster at once.
        OtpServer.start();
        Path file = portal.home.resolve("berth.yaml");
        Files.writeString(
                file, Files.readString(file).replaceFirst("(?s)clusters:.*", Matcher.quoteReplacement(CLUSTERS)));
        secondNode = new Portal(
                portal.home.resolveSibling("second"), Files.readString(file).replaceFirst("listen:.*\n", ""));
        Portal.polling().until(() -> portal.get("/me").toString().contains("centre"));
    }

    @AfterAll
    static void stopSecondNode() throws IOException {
        if (secondNode != null) {
            secondNode.close();
        }
    }

    @BeforeEach
    void watchServer() throws IOException {
        server = new OtpServer();
        browser.forget();
    }

    private static Visitor onSecondNode(Visitor user) {
        Visitor same = new Visitor(secondNode, user.name, user.password);
        same.token = user.token;
        return same;
    }

    private static JsonObject connection(Visitor user, String method, String cluster, String body) throws Exception {
        return Portal.json(user.api(method, "/me/accounts/" + cluster + "/connection", body), 200);
    }

    private static String mpiJobThatWaitsFor(Path file) {
        return "{queue: centre/short, jobType: mpi, count: 2, walltime: 10m, softenv: [base, openmpi], output: out, script: 'echo started; until [ -s %s ]; do sleep 0.5; done; $BERTH_LAUNCH probe-openmpi >out'}"
                .formatted(file);
    }

    /** The job ends while nobody is connected, and keeps the state in which it was last seen. */
    private void dropConnectionUnder(String id, Path go) throws Exception {
        server.dropConnections();
        assertThat(portal.awaitJob(id, job -> job.toString().contains("\"waitingFor\":\"credential\""))
                        .getString("state"))
                .isEqualTo("running");
        Files.writeString(go, "go");
        Portal.polling()
                .until(() -> TestBed.run("admin", "alpha", "squeue", "-h").ok().isEmpty());
        assertThat(portal.job(id).getString("state")).isEqualTo("running");
    }

    @Test
    void userConnectsWithAKeyAndACodeLosesTheConnectionAndGetsTheResult() throws Exception {
        Visitor admin = new Visitor(portal, "admin", portal.password).enter();
        List<String> codes = new ArrayList<>();
        inChromium(admin, codes);
        onTheCommandLine(codes);

        assertThat(server.logins())
                .as("one test, a wrong code and four connections: %s", server.log())
                .isEqualTo(6);
        assertThat(server.log()).filteredOn(line -> line.startsWith("Accepted")).hasSize(4);
        String stored = Files.readString(portal.home.resolve("log/server.log"))
                + Files.readString(secondNode.home.resolve("log/server.log"))
                + portal.send(portal.request("/database")).body();
        assertThat(codes)
                .hasSize(4)
                .noneMatch(code -> Pattern.compile("(?<![\\w.])" + code + "(?!\\w)")
                        .matcher(stored)
                        .find());
    }

    private String nextCode(String account, List<String> codes) {
        codes.add(server.code(account));
        return codes.get(codes.size() - 1);
    }

    private void inChromium(Visitor admin, List<String> codes) throws Exception {
        browser.signIn("/account.xhtml");
        browser.type("[data-cluster=centre] [name=account]", "berthtest1" + Keys.ENTER);
        TestBed.authorize(
                "alpha", "berthtest1", browser.find("[data-cluster=centre] pre").getText());
        browser.click("[data-cluster=centre] .test");
        browser.awaitText("[data-cluster=centre] .notice", "asks for a second factor");
        browser.screenshot("account-second-factor");
        browser.doubleClick("[data-cluster=centre] .connect");
        browser.awaitText("#connection", "One-time password");
        browser.screenshot("connect-code");
        browser.type("[name=answer]", "000000" + Keys.ENTER);
        browser.awaitText("#connection", "did not accept the answer");
        browser.screenshot("connect-refused");
        browser.back();
        browser.click("#begin");
        browser.type("[name=answer]", nextCode("berthtest1", codes) + Keys.ENTER);
        Portal.polling().until(() -> admin.api("GET", "/queues", "").body().contains("centre/short"));
        browser.open("/account.xhtml");
        browser.awaitText("[data-cluster=centre] .hang-up", "Disconnect");

        Path go = ClusterContract.marks();
        String id = admin.submit(mpiJobThatWaitsFor(go));
        browser.open("/job.xhtml?id=" + id);
        browser.awaitText("main", "started\n");
        dropConnectionUnder(id, go);
        browser.awaitText("#notices", "you are not connected");
        assertThat(browser.count("#notices button")).isEqualTo(1);
        browser.screenshot("job-not-connected");
        browser.click("#notices button");
        browser.type("[name=answer]", nextCode("berthtest1", codes) + Keys.ENTER);
        assertThat(portal.ended(id, "succeeded").getString("workingDirectory"))
                .startsWith(OtpServer.DIRECTORY + "/scratch/berthtest1/berth/");
        assertThat(portal.file(id, "out")).hasLineCount(2);
        if (browser.address().contains("connect.xhtml")) {
            browser.click("#continue");
        }
        browser.awaitText("#state", "succeeded");
        assertThat(browser.count("#notices button")).isZero();
    }

    /** The user connects through one node, and works through the other. */
    private void onTheCommandLine(List<String> codes) throws Exception {
        Visitor user = Visitor.create(portal, "traveller");
        Terminal first = Terminal.of(portal, user, Files.createDirectory(directory.resolve("first")));
        Terminal second = Terminal.of(secondNode, user, Files.createDirectory(directory.resolve("second")));
        TestBed.authorize(
                "alpha",
                "berthtest2",
                Portal.json(user.api("PUT", "/me/accounts/centre", "account: berthtest2"), 200)
                        .getString("authorizedKey"));
        Run connected = second.typing(List.of(nextCode("berthtest2", codes)), "connect", "centre");
        assertThat(connected.ok()).isEqualTo("Connected to centre.\n");
        assertThat(connected.err()).contains("Authorized use only.", "One-time password (OATH) for `berthtest2':");
        assertThat(connection(user, "GET", "centre", "").getString("state")).isEqualTo("connected");

        Path go = ClusterContract.marks();
        first.write("job.yaml", mpiJobThatWaitsFor(go));
        String id = first.ok("submit", "job.yaml");
        Portal.polling().until(() -> first.ok("logs", id).contains("started"));
        assertThat(Files.readString(secondNode.home.resolve("log/server.log"))).contains("Job " + id + " is on centre");
        dropConnectionUnder(id, go);
        assertThat(connection(user, "GET", "centre", "").getString("state")).isEqualTo("closed");
        first.typing(List.of(nextCode("berthtest2", codes)), "connect", "centre")
                .ok();
        second.ok("status", id, "--wait");
        second.ok("get", id, "result");
        assertThat(second.directory().resolve("result/out")).content().hasLineCount(2);
        assertThat(second.ok("connect", "centre", "--close")).isEqualTo("There is no connection to centre.");
    }

    @Test
    void pushIsAwaitedOnThePageAndItsMenuMayBeAnsweredThroughAnotherNode() throws Exception {
        Visitor user = Visitor.create(portal, "pushed");
        assertThat(user.api("POST", "/me/accounts/push/connection", "{}").statusCode())
                .isEqualTo(409);
        browser.signIn("/account.xhtml", user.name, user.password);
        browser.type("[data-cluster=push] [name=account]", "berthtest3" + Keys.ENTER);
        browser.awaitText("#connection", "1. Push to XXX-1234");
        browser.resize(390, 800);
        browser.screenshot("connect-menu-phone");
        browser.resize(1280, 900);
        browser.type("[name=answer]", "1" + Keys.ENTER);
        browser.awaitText("#waiting", "Waiting for the server");
        browser.screenshot("connect-waiting");
        server.approvePush("berthtest3");
        browser.click("#continue");
        browser.click("[data-cluster=push] .hang-up");
        browser.awaitText("[data-cluster=push] .badge", "not connected");

        Visitor elsewhere = onSecondNode(user);
        assertThat(connection(user, "POST", "push", "{}")
                        .getJsonArray("prompts")
                        .getJsonObject(0)
                        .getBoolean("echo"))
                .isTrue();
        assertThat(Portal.json(elsewhere.api("POST", "/me/accounts/push/connection", "answers: [1, 2]"), 400)
                        .toString())
                .contains("one answer for each prompt");
        server.approvePush("berthtest3");
        JsonObject answer = connection(elsewhere, "POST", "push", "{\"answers\": [\"1\"]}");
        // A server that takes long shows as a question without prompts, and a client then asks again.
        while (answer.getString("state").equals("asking")
                && answer.getJsonArray("prompts").isEmpty()) {
            answer = connection(elsewhere, "POST", "push", "{\"answers\": []}");
        }
        assertThat(answer.getString("state")).isEqualTo("connected");
        largeFilesPassThroughOneSession(Terminal.of(secondNode, user, directory));

        assertThat(portal.send(portal.request("/users/pushed/accounts/push").DELETE())
                        .statusCode())
                .isEqualTo(204);
        assertThat(server.logins()).isEqualTo(2);
        Portal.polling()
                .until(() -> Run.of("pgrep", "-u", "berthtest3", "-f", "sshd-otp")
                        .out()
                        .isEmpty());
    }

    private static void largeFilesPassThroughOneSession(Terminal terminal) throws Exception {
        byte[] large = new byte[33 << 20];
        new Random(1).nextBytes(large);
        Files.write(terminal.directory().resolve("in"), large);
        terminal.write("job.yaml", "{queue: push, input: in, output: out, script: cp in out}");
        terminal.ok(
                "get",
                terminal.ok("submit", "job.yaml", "--wait").lines().findFirst().orElseThrow(),
                "result");
        assertThat(Files.mismatch(
                        terminal.directory().resolve("in"), terminal.directory().resolve("result/out")))
                .isEqualTo(-1);
    }

    @Test
    void certificateOfTheSiteRunsJobsAndItsOwnerIsToldBeforeItExpires() throws Exception {
        Visitor user = Visitor.create(portal, "certified");
        Terminal terminal = Terminal.of(portal, user, directory);
        browser.signIn("/account.xhtml", user.name, user.password);
        browser.type(
                "[data-cluster=signed] [name=credential]",
                OtpServer.certifiedKey(terminal.directory().resolve("key"), "", "anna.k,berthtest2", "-1m:+1h"));
        browser.click("[data-cluster=signed] .give");
        browser.awaitText("[data-cluster=signed] .notice", "your certificate was refused");
        browser.type("[data-cluster=signed] [name=account]", "berthtest2" + Keys.ENTER);
        browser.awaitText("[data-cluster=signed] .badge", "ready");
        browser.awaitText("#notices", "your certificate is valid only until");
        browser.screenshot("account-certificate");

        OtpServer.certifiedKey(terminal.directory().resolve("key"), "long phrase", "anna.k,berthtest2", "-1m:+1d");
        Run renewed = terminal.typing(List.of("long phrase"), "connect", "signed", "--key", "key");
        assertThat(renewed.ok() + renewed.err()).contains("Connected", "Passphrase for your key:", "valid until");
        String id = user.submit("{queue: signed, script: id -un}");
        portal.ended(id, "succeeded");
        assertThat(portal.file(id, "stdout.txt")).endsWith("berthtest2\n");
        browser.open("/jobs.xhtml");
        assertThat(browser.count("#notices form")).isZero();
    }
}
