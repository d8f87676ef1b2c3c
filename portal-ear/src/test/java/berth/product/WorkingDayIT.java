package berth.product;

import static org.assertj.core.api.Assertions.assertThat;

import berth.product.support.Browser;
import berth.product.support.Portal;
import berth.product.support.Visitor;
import berth.support.Requires;
import berth.support.Run;
import berth.support.TestBed;
import berth.text.format.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/**
 * A day without a terminal. Users have their own accounts on alpha, whose keys forbid port forwarding. Beta has a
 * shared account that may forward.
 */
@Timeout(value = 20, unit = TimeUnit.MINUTES)
class WorkingDayIT {
    private static final String MELT = """
        units lj
        lattice fcc 0.8442
        region box block 0 4 0 4 0 4
        create_box 1 box
        create_atoms 1 box
        mass 1 1.0
        velocity all create 3.0 87287
        pair_style lj/cut 2.5
        pair_coeff 1 1 1.0 1.0
        fix 1 all nve
        run 10
        """;

    /** It answers with the request's headers, and tries to set the portal's cookie. */
    private static final String WEB_SESSION = """
        session: web
        queue: %s
        walltime: 20m
        script: |
          #!/usr/bin/python3
          import http.server, os
          class Handler(http.server.BaseHTTPRequestHandler):
              def do_GET(self):
                  size = len(self.rfile.read(int(self.headers.get('Content-Length', 0))))
                  self.send_response(200 if self.headers['Authorization'] == 'token ' + os.environ['BERTH_SESSION_TOKEN'] else 401)
                  self.send_header('Set-Cookie', 'JSESSIONID=forged; Path=/')
                  self.send_header('Set-Cookie', 'own=1')
                  self.end_headers()
                  self.wfile.write(f'{self.path} {size} cookies={self.headers["Cookie"]}'.encode())
              do_POST = do_GET
          http.server.ThreadingHTTPServer((os.environ['BERTH_HOST'], int(os.environ['BERTH_PORT'])), Handler).serve_forever()
        """;

    private static final Path ANNAS_HOME = TestBed.DIRECTORY.resolve("alpha/home/berthtest2");
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private static Path directory;
    private static Portal portal;
    private static Browser browser;
    private static Visitor anna;
    private static Visitor carl;

    @BeforeAll
    static void start(@TempDir Path temporary) throws Exception {
        TestBed.require();
        directory = temporary;
        Files.writeString(
                directory.resolve("logo.svg"),
                "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 2 1'><rect width='2' height='1' fill='teal'/></svg>");
        portal = new Portal(directory.resolve("home"), """
            site: {name: Example HPC, logoFile: ../logo.svg, helpUrl: 'https://help.example.org/', announcement: Alpha is down on <Friday>.}
            sources: [{name: directory, url: 'ldap://127.0.0.1:2170/o=glue'}]
            clusters:
              - {name: alpha, scheduler: slurm, login: key, source: directory, service: 'urn:example:alpha', ssh: {host: 127.0.0.1, port: 2201, knownHosts: KEYS/known_hosts}}
              - name: beta
                scheduler: slurm
                login: shared
                source: directory
                service: 'urn:example:beta'
                ssh: {host: 127.0.0.1, port: 2202, user: berthtest1, keyFile: KEYS/berthtest1, knownHosts: KEYS/known_hosts}
            """.replace("KEYS", TestBed.DIRECTORY + "/keys"));
        browser = new Browser(portal, Files.createDirectory(directory.resolve("downloads")));
        anna = userWithAccount("anna", "berthtest2");
        carl = userWithAccount("carl", "berthtest3");
    }

    private static Visitor userWithAccount(String name, String account) throws Exception {
        Visitor user = Visitor.create(portal, name);
        TestBed.authorize(
                "alpha",
                account,
                Portal.json(user.api("PUT", "/me/accounts/alpha", "account: " + account), 200)
                        .getString("authorizedKey"));
        assertThat(Portal.json(user.api("POST", "/me/accounts/alpha/test", ""), 200)
                        .isNull("problem"))
                .isTrue();
        return user;
    }

    @AfterAll
    static void stop() throws IOException {
        try (Portal first = portal;
                Browser second = browser) {
            Run.of(
                    "rm",
                    "-rf",
                    ANNAS_HOME + "/.conda",
                    ANNAS_HOME + "/melt",
                    ANNAS_HOME + "/tidy",
                    ANNAS_HOME + "/cli");
        }
    }

    @BeforeEach
    void signOut() {
        browser.reset();
    }

    private static String asAnna(String script) {
        return TestBed.run("admin", "alpha", "runuser", "-u", "berthtest2", "--", "bash", "-ec", "cd; " + script)
                .ok();
    }

    private static String openedJob() {
        browser.awaitText("#state", "");
        return browser.address().replaceFirst(".*id=", "");
    }

    @Test
    void userUploadsAFolderEditsRunsLammpsThereAndReadsTheLogInANotebook() throws Exception {
        Path folder = Files.createDirectories(directory.resolve("melt/more"));
        Files.writeString(folder.resolveSibling("in.melt"), MELT);
        Files.writeString(folder.resolve("it's \"odd\" & <b>.txt"), "odd");
        asAnna("mkdir -p .conda; echo "
                + Requires.program("jupyter-lab").getParent().getParent() + " >.conda/environments.txt");
        browser.signIn("/files.xhtml", "anna", anna.password);
        browser.drop(folder.getParent());
        browser.click("#listing a[data-name=melt]");
        browser.click("#listing a[data-name='in.melt']");
        browser.paste("#content", MELT.replace("run 10", "run 37"));
        browser.doubleClick("#save");
        browser.awaitText("#file-status", "Saved");
        browser.screenshot("cluster-file");
        assertThat(ANNAS_HOME.resolve("melt/more/it's \"odd\" & <b>.txt")).hasContent("odd");

        browser.open("/new.xhtml?example=mpi");
        browser.click("#pick-directory");
        browser.click("#place [data-name=melt] [data-open]");
        browser.awaitText("#place", "in.melt");
        browser.screenshot("picker");
        browser.click("#pick-here");
        assertThat(browser.value("#workIn")).matches("alpha:/.*/berthtest2/melt");
        browser.open("/files.xhtml?path=melt");
        browser.click("#job-here");
        browser.click("#jobType input[value=mpi] + label");
        browser.type("#count", "2");
        browser.type("#executable", "lmp");
        browser.type("#arguments", "-in in.melt");
        // Single keys could ask for suggestions twice, and the second list would drop the choice made in the first.
        browser.paste("#softenv_input", "base OPENM");
        browser.awaitText("#softenv_panel", "base openmpi/");
        // The list stays open when the page moves under it.
        browser.awaitText("#softenv_input[aria-expanded=true]", "");
        browser.resize(1280, 800);
        browser.resize(1280, 900);
        browser.awaitText("#softenv_panel", "base openmpi/");
        browser.find("#softenv_input").sendKeys(Keys.ARROW_DOWN, Keys.ENTER);
        assertThat(browser.value("#softenv_input")).isEqualTo("base openmpi");
        browser.click("#own-software summary");
        browser.click("#conda");
        browser.awaitText("#conda-choices option", "");
        browser.awaitText("#plan", "Runs on alpha");
        browser.screenshot("job-in-place");
        browser.click("#send");
        String lammps = openedJob();
        portal.ended(lammps, "succeeded");
        assertThat(ANNAS_HOME.resolve("melt/log.lammps")).content().contains("on 2 procs for 37 steps");

        browser.open("/files.xhtml?path=melt");
        browser.doubleClick("[data-press=jupyter]");
        String jupyter = openedJob();
        try {
            browser.awaitText("#job-session", "JupyterLab is ready. Time left:");
            browser.screenshot("session");
            browser.click("#show-work");
            browser.awaitText("#work", "log.lammps");
            browser.open("/open-session?id=" + jupyter);
            browser.click(".jp-LauncherCard[data-category=Notebook]");
            browser.awaitText("#jp-main-statusbar", "Idle");
            browser.click(".jp-Notebook .cm-content");
            browser.paste(
                    ".jp-Notebook .cm-content",
                    "import socket; print(socket.gethostname(), [l for l in open('log.lammps') if 'Loop time' in l])");
            browser.find(".jp-Notebook .cm-content").sendKeys(Keys.chord(Keys.SHIFT, Keys.ENTER));
            browser.awaitText(".jp-OutputArea-output", "for 37 steps");
            assertThat(browser.find(".jp-OutputArea-output").getText()).startsWith("alpha-n");
            assertThat(browser.address()).startsWith("http://localhost:");
            assertThat(Json.objects(Portal.json(anna.api("GET", "/jobs?q=JupyterLab", ""), 200), "jobs"))
                    .hasSize(1);

            nobodyElseReaches(lammps, jupyter, URI.create(browser.address()));
        } finally {
            anna.api("POST", "/jobs/" + jupyter + "/cancel", "");
        }
        portal.ended(jupyter, "cancelled");
        browser.forget();
        browser.signIn("/accounting.xhtml");
        browser.awaitText("#hours tbody", "anna alpha research");
        browser.screenshot("accounting");
        assertThat(portal.cli("usage", "--all", "--csv").ok()).contains("\"anna\",\"alpha\",\"research\"");
    }

    private static void nobodyElseReaches(String lammps, String jupyter, URI notebook) throws Exception {
        String home = "/srv/berth-testbed-home/berthtest2";
        assertThat(List.of(
                        carl.api("GET", "/clusters/alpha/file?path=" + home + "/melt/log.lammps", ""),
                        carl.api("GET", "/clusters/alpha/files?path=" + home, ""),
                        carl.api("POST", "/clusters/alpha/files", "{action: delete, path: " + home + "/melt}"),
                        carl.api("GET", "/jobs/" + lammps + "/work/log.lammps", ""),
                        carl.api("POST", "/jobs/" + jupyter + "/session", ""),
                        portal.post("/jobs/" + jupyter + "/session", ""),
                        portal.send(portal.request("/jobs/" + lammps + "/work/log.lammps")),
                        anna.api("GET", "/jobs/" + lammps + "/work/log.lammps", ""),
                        send(notebook, "")))
                .map(HttpResponse::statusCode)
                .containsExactly(403, 403, 403, 404, 404, 403, 404, 200, 403);
        assertThat(Json.objects(portal.get("/jobs/" + lammps + "/work"), "files"))
                .isEmpty();

        String own = carl.submit(WEB_SESSION.formatted("alpha"));
        try {
            assertThat(send(notebook, passFor(ticketOf(carl, own))).statusCode())
                    .as("with the pass of another user")
                    .isEqualTo(404);
        } finally {
            carl.api("POST", "/jobs/" + own + "/cancel", "");
        }
        String[] server = asAnna("cat $(grep -l " + jupyter + " berth/control/*/batch.sh | xargs dirname)/session")
                .split(" ", -1);
        assertThat(send(URI.create("http://127.0.0.1:" + server[1] + "/session/" + jupyter + "/api/status"), "")
                        .statusCode())
                .as("on the node, without the token")
                .isEqualTo(403);
        assertThat(portal.file(jupyter, "stderr.txt"))
                .contains("Will shut down after 3600 seconds")
                .doesNotContain(server[2].strip());
    }

    private static URI ticketOf(Visitor user, String job) {
        HttpResponse<String> opened = Portal.polling()
                .until(
                        () -> user.api("POST", "/jobs/" + job + "/session", ""),
                        answer -> !answer.body().contains("does not answer yet"));
        return URI.create(Portal.json(opened, 200).getString("url"));
    }

    private static String passFor(URI ticket) throws Exception {
        return send(ticket, "").headers().firstValue("Set-Cookie").orElseThrow().replaceFirst(";.*", "");
    }

    private static HttpResponse<String> send(URI address, String cookie, String... headers) throws Exception {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(address).timeout(Portal.PATIENCE).header("Cookie", cookie);
        return HTTP.send(
                (headers.length == 0 ? request : request.headers(headers)).build(),
                HttpResponse.BodyHandlers.ofString());
    }

    @Test
    void webSessionHasItsOwnOriginSurvivesARestartAndClosesAtSignOut() throws Exception {
        Visitor dora = Visitor.create(portal, "dora");
        String job = dora.submit(WEB_SESSION.formatted("beta"));
        try {
            URI ticket = ticketOf(dora, job);
            String pass = passFor(ticket);
            URI page = ticket.resolve("a%20b?c=d");
            HttpResponse<String> answer = send(page, "JSESSIONID=portal; " + pass + "; own=1");

            assertThat(answer.body()).isEqualTo("/session/" + job + "/a%20b?c=d 0 cookies=own=1");
            assertThat(answer.headers().allValues("Set-Cookie")).containsExactly("own=1");
            assertThat(HTTP.send(
                                    HttpRequest.newBuilder(page)
                                            .header("Cookie", pass)
                                            .POST(HttpRequest.BodyPublishers.ofByteArray(new byte[20_000_000]))
                                            .build(),
                                    HttpResponse.BodyHandlers.ofString())
                            .body())
                    .contains(" 20000000 ");
            assertThat(List.of(
                            send(ticket, ""),
                            send(page, pass, "Origin", "http://localhost:1"),
                            send(page, pass, "Sec-Fetch-Site", "same-site"),
                            send(page, pass + "x")))
                    .map(HttpResponse::statusCode)
                    .containsOnly(403);

            portal.signal("KILL");
            portal.start();
            assertThat(send(page, pass).statusCode()).as("after a restart").isEqualTo(200);
            assertThat(dora.cli(directory, "open", job).ok()).startsWith(ticket.resolve(".") + "?");

            dora.signIn();
            dora.send("POST", "/sign-out", "");
            assertThat(send(page, pass).statusCode()).as("after signing out").isEqualTo(403);
        } finally {
            dora.api("POST", "/jobs/" + job + "/cancel", "");
        }
        portal.ended(job, "cancelled");
        assertThat(Portal.json(dora.api("POST", "/jobs/" + job + "/session", ""), 409)
                        .getString("detail"))
                .contains("has ended");
    }

    private static void choose(String name, String deed) {
        browser.click("#listing [name=chosen][aria-label='" + name + "']");
        browser.click("[data-do=" + deed + "]");
    }

    private static void awaitFiles(String... names) {
        Portal.polling()
                .untilAsserted(() -> assertThat(asAnna("cd tidy; find . -mindepth 1 -printf '%P\\n'")
                                .lines())
                        .containsExactlyInAnyOrder(names));
        browser.awaitText("#transfer[hidden]", "");
    }

    @Test
    void browserAsksBeforeAnythingIsLostAndAScriptBecomesAJob() throws Exception {
        asAnna(
                "mkdir tidy; cd tidy; echo theirs >a.txt; seq 999 >b.txt; printf '#!/bin/bash\\r\\n#SBATCH -t 5\\r\\ncd $SLURM_SUBMIT_DIR; wc -l b.txt\\r\\n' >job.sbatch");
        browser.signIn("/files.xhtml?path=tidy", "anna", anna.password);
        browser.click("#sort-size");
        browser.click("#sort-size.ascending");
        browser.awaitText("#sort-size.descending", "Size");
        browser.awaitText("#entries tbody tr", "b.txt");
        browser.screenshot("cluster-files");
        browser.resize(390, 800);
        browser.screenshot("cluster-files-phone");
        browser.resize(1280, 900);

        Path mine = Files.writeString(directory.resolve("a.txt"), "mine");
        browser.drop(mine);
        browser.awaitText("#question-text", "Replace them? Their content is then lost.\na.txt");
        browser.screenshot("replace-question");
        browser.click("#no");
        awaitFiles("a.txt", "b.txt", "job.sbatch");
        assertThat(ANNAS_HOME.resolve("tidy/a.txt")).hasContent("theirs");
        browser.drop(mine);
        browser.awaitText("#question-text", "a.txt");
        browser.click("#yes");
        Portal.polling()
                .untilAsserted(
                        () -> assertThat(ANNAS_HOME.resolve("tidy/a.txt")).hasContent("mine"));
        assertThat(browser.find("#transfer[hidden] #transfer-amount").getDomProperty("textContent"))
                .isEqualTo("4 B of 4 B (100%)");

        browser.click("[data-do=mkdir]");
        browser.type("#question-input", "old" + Keys.ENTER);
        browser.awaitText("#listing a[data-name=old]", "");
        choose("a.txt", "copy");
        browser.type("#question-input", "old/" + Keys.ENTER);
        awaitFiles("a.txt", "b.txt", "job.sbatch", "old", "old/a.txt");
        browser.reload();
        choose("a.txt", "rename");
        browser.type("#question-input", "c.txt" + Keys.ENTER);
        browser.click("#listing a[data-name='c.txt']");
        browser.paste("#content", "edited");
        asAnna("echo meanwhile >tidy/c.txt");
        browser.click("#save");
        browser.awaitText("#file-error", "has changed on the cluster");
        browser.screenshot("file-changed");
        assertThat(ANNAS_HOME.resolve("tidy/c.txt")).hasContent("meanwhile");
        browser.click("#overwrite");
        browser.awaitText("#file-status", "Saved");
        browser.back();

        browser.click("#listing a.download[aria-label='Download old']");
        Portal.polling()
                .untilAsserted(() -> assertThat(Run.of("tar", "-xOf", directory + "/downloads/old.tar.gz")
                                .out())
                        .isEqualTo("mine"));
        choose("old", "delete");
        browser.awaitText("#question-text", "cannot be undone.\nold");
        browser.click("#yes");
        awaitFiles("b.txt", "c.txt", "job.sbatch");

        browser.click("#listing a.run");
        browser.awaitText("#plan", "Runs on alpha/short");
        browser.click("#send");
        String job = openedJob();
        portal.ended(job, "succeeded");
        assertThat(portal.file(job, "stdout.txt")).isEqualTo("999 b.txt\n");
        assertThat(portal.job(job).getString("name")).isEqualTo("job.sbatch");
    }

    @Test
    void clustersPageShowsTheSiteTheLoadAndJobsFromATerminal() throws Exception {
        String held = TestBed.run(
                        "admin",
                        "alpha",
                        "runuser",
                        "-u",
                        "berthtest3",
                        "--",
                        "sbatch",
                        "--parsable",
                        "--hold",
                        "-D",
                        "/tmp",
                        "-J",
                        "<i>by hand",
                        "--wrap",
                        "true")
                .ok()
                .strip();
        try {
            browser.signIn("/clusters.xhtml", "carl", carl.password);
            browser.awaitText("[data-cluster=alpha] .other-jobs", held + " <i>by hand queued");
            browser.awaitText("[data-cluster=alpha] h2", "connected\nberthtest3");
            browser.awaitText("[data-cluster=alpha] .allocations", "research");
            browser.awaitText(".brand", "Example HPC");
            browser.awaitText("#announcement", "Alpha is down on <Friday>.");
            assertThat(browser.find(".brand img").getDomProperty("naturalWidth"))
                    .isNotEqualTo("0");
            assertThat(browser.count("[data-cluster=beta] a[href^=files]")).isZero();
            browser.screenshot("clusters");
            browser.resize(390, 800);
            browser.screenshot("clusters-phone");

            assertThat(carl.cli(directory, "clusters").ok())
                    .contains("alpha: connected", "alpha/short", "Account research");
            assertThat(carl.cli(directory, "clusters", "--jobs", "alpha").ok()).contains("by hand");
            assertThat(carl.cli(directory, "site").ok()).startsWith("Example HPC\nhttps://help.example.org/");
            assertThat(Json.objects(portal.get("/clusters"), "clusters"))
                    .map(cluster -> cluster.getString("connection"))
                    .containsExactly("closed", "connected");
        } finally {
            TestBed.run("admin", "alpha", "scancel", held);
        }
    }

    @Test
    void commandsCopyAFolderBothWaysAndReplaceNothingUnasked() throws Exception {
        Path local = Files.createDirectories(directory.resolve("cli/empty")).getParent();
        Files.write(local.resolve("large"), new byte[7_000_000]);
        Files.writeString(local.resolve("run.sh"), "#SBATCH -t 5\nid\n")
                .toFile()
                .setExecutable(true);
        Function<String, Run> berth = line -> anna.cli(directory, line.split(" ", -1));

        berth.apply("cp cli alpha:").ok();
        assertThat(berth.apply("cp cli/run.sh alpha:cli").err()).contains("add --overwrite");
        berth.apply("cp --overwrite cli/run.sh alpha:cli").ok();
        berth.apply("cp alpha:cli back").ok();
        berth.apply("mkdir alpha:cli/a/b").ok();
        berth.apply("mv alpha:cli/large alpha:cli/a").ok();

        assertThat(Run.of("diff", "-r", local.toString(), directory + "/back").ok())
                .isEmpty();
        assertThat(directory.resolve("back/run.sh")).isExecutable();
        assertThat(berth.apply("ls alpha:cli/a").ok()).containsPattern("b/\n6.* MiB .* large");
        assertThat(berth.apply("cat alpha:cli/run.sh").ok()).endsWith("id\n");
        assertThat(berth.apply("import --cluster alpha cli/run.sh").ok()).contains("alpha:~/cli");
        assertThat(berth.apply("rm alpha:cli").err()).contains("Nothing was deleted");
        berth.apply("rm --yes alpha:cli").ok();
        assertThat(ANNAS_HOME.resolve("cli")).doesNotExist();
    }
}
