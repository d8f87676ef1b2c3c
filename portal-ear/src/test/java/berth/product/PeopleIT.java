package berth.product;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import berth.product.benchmark.DelayRelay;
import berth.product.support.Browser;
import berth.product.support.Portal;
import berth.product.support.Visitor;
import berth.support.EditableDirectory;
import berth.support.Example;
import berth.support.Postgres;
import berth.support.Requires;
import berth.support.TestBed;
import berth.text.Secrets;
import berth.text.format.Json;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How people lose their access, and what the admin's pages say of people and clusters. The login node of beta is down unless a test relays to it. */
class PeopleIT {
    private static Postgres postgres;
    private static EditableDirectory directory;
    private static Portal portal;
    private static Browser browser;
    private static int betaPort;

    @BeforeAll
    static void start(@TempDir Path temporary) throws Exception {
        TestBed.require();
        postgres = new Postgres();
        directory = new EditableDirectory(temporary.resolve("ldap"), "");
        betaPort = Requires.freePort();
        Path home = Files.createDirectories(temporary.resolve("home"));
        Path keys = TestBed.DIRECTORY.resolve("keys");
        Files.writeString(
                home.resolve("known_hosts"),
                Files.readString(keys.resolve("known_hosts")).replace(":2202 ", ":" + betaPort + " "));
        Files.copy(Example.FILE, home.resolve("site.ldif"));
        publishGrid(home, "a", "b", "c");
        portal = new Portal(home, """
                database: {url: '%s'}
                signIn: {ldap: %s}
                sources: [{name: site, file: site.ldif}, {name: grid, file: grid.ldif}]
                clusters:
                  - {name: alpha, scheduler: slurm, login: certificate, source: site, service: 'urn:example:alpha', ssh: {host: 127.0.0.1, port: 2201, caKeyFile: %3$s/ca}}
                  - {name: beta, scheduler: slurm, login: certificate, source: site, service: 'urn:example:beta', ssh: {host: 127.0.0.1, port: %4$d, caKeyFile: %3$s/ca}}
                """.formatted(postgres.url(), directory.settings(), keys, betaPort));
        browser = new Browser(portal, temporary);
    }

    private static void publishGrid(Path home, String... queues) throws IOException {
        StringBuilder ldif = new StringBuilder();
        for (String queue : queues) {
            ldif.append("dn: GlueCEUniqueID=ce.example.org:8443/cream-pbs-%s,o=grid\nGlueCEStateStatus: Production\n\n"
                    .formatted(queue));
        }
        Files.writeString(home.resolve("grid.ldif"), ldif);
    }

    @AfterAll
    static void stop() throws IOException {
        try (Postgres first = postgres;
                EditableDirectory second = directory;
                Portal third = portal) {
            if (browser != null) {
                browser.close();
            }
        }
    }

    @BeforeEach
    void signOut() {
        browser.forget();
    }

    private static Visitor fromDirectory(String name, String... attributes) throws Exception {
        directory.add(name, attributes);
        return new Visitor(portal, name, "secret").enter();
    }

    private static int statusOfToken(Visitor user) throws Exception {
        return user.api("GET", "/me", "").statusCode();
    }

    private static String nameOf(Visitor user) throws Exception {
        return Portal.json(user.api("GET", "/me", ""), 200).getString("name");
    }

    private static void asAdmin(String method, String route, String body) throws Exception {
        Portal.json(portal.send(portal.request(route).method(method, HttpRequest.BodyPublishers.ofString(body))), 200);
    }

    private static List<String> audit(String query) throws Exception {
        return Json.objects(portal.get("/audit?" + query), "events").stream()
                .map(event -> String.join(
                        " | ", event.getString("action"), event.getString("subject"), event.getString("detail")))
                .toList();
    }

    /** A directory user with a token, in the columns that releases without entry ids wrote. */
    private static Visitor storedByName(String name, boolean disabled, boolean withdrawn) throws Exception {
        Visitor user = new Visitor(portal, name, "secret");
        user.token = "berth_" + Secrets.random(40);
        postgres.query("""
                insert into portal_user (id, name, admin, created_at, origin, subject, disabled, withdrawn)
                  values ('id-%1$s', '%1$s', false, '2020-01-01', 'LDAP', '%1$s', %2$s, %3$s);
                insert into api_token (digest, user_id, name, created_at, expires_at) values ('%4$s', 'id-%1$s', 'old', '2020-01-01', '2999-01-01')
                """.formatted(name, disabled, withdrawn, Secrets.sha256(user.token)));
        return user;
    }

    @Test
    void signOutWorksFromAPageOfAnEarlierSession() throws Exception {
        Visitor user = Visitor.create(portal, "tabs");
        browser.signIn("/account.xhtml", user.name, user.password);
        browser.takeSessionOf(user);
        browser.click(".account input[type=submit]");
        browser.awaitText("h1", "Sign in");
        assertThat(user.get("/jobs.xhtml").statusCode()).isEqualTo(302);
        assertThat(audit("action=sign-out&q=tabs")).hasSize(1);
    }

    @Test
    void buttonOfAnExpiredPageWorksOrSaysThatItDidNothing() throws Exception {
        Visitor user = Visitor.create(portal, "stale");
        browser.signIn("/account.xhtml", user.name, user.password);
        browser.takeSessionOf(user);
        browser.confirm("[data-token]");
        browser.awaitText("main", "your last click did nothing");
        browser.screenshot("account-expired");

        browser.forget();
        browser.signIn("/user.xhtml?name=stale");
        browser.takeSessionOf(new Visitor(portal, "admin", portal.password).enter());
        browser.confirm("#disable");
        browser.awaitText("h1", "disabled");
    }

    @Test
    void passwordResetRevokesTokensAndAnAdminCanRevokeOne() throws Exception {
        Visitor user = Visitor.create(portal, "forgetful");
        asAdmin("POST", "/users/forgetful/password", "");
        assertThat(statusOfToken(user)).isEqualTo(401);

        Visitor other = Visitor.create(portal, "careless");
        String kept = other.token;
        other.token = other.newToken("leaked", "1h");
        assertThat(Json.objects(portal.get("/users/careless/tokens"), "tokens")).hasSize(2);
        browser.signIn("/user.xhtml?name=careless");
        browser.screenshot("user-tokens");
        browser.confirm("[aria-label='Revoke leaked']");
        browser.awaitText("#tokens", "The token is revoked");
        assertThat(statusOfToken(other)).isEqualTo(401);
        other.token = kept;
        assertThat(statusOfToken(other)).isEqualTo(200);
        assertThat(audit("user=careless&action=token-revoke"))
                .containsExactly("token-revoke | leaked | of careless: by an admin");
    }

    @Test
    void changingOnesOwnPasswordRevokesTokensUnlessTheyAreKept() throws Exception {
        Visitor user = Visitor.create(portal, "careful");
        String next = "a longer password";
        user.press(
                "/account.xhtml",
                "password",
                "change-password",
                Map.of("present", user.password, "wanted", next, "again", next, "keep-tokens", "on"));
        assertThat(statusOfToken(user)).isEqualTo(200);
        user.press(
                "/account.xhtml",
                "password",
                "change-password",
                Map.of("present", next, "wanted", next, "again", next));
        assertThat(statusOfToken(user)).isEqualTo(401);
    }

    @Test
    void entryWithTwoNamesIsOneUser() throws Exception {
        fromDirectory("maria", "uid: msmith");
        asAdmin("PATCH", "/users/maria", "disabled: true");
        assertThat(new Visitor(portal, "msmith", "secret").signIn().body()).contains("is disabled");
    }

    @Test
    void nameThatIsGivenToAnotherPersonMakesAnotherUserUntilAnAdminLinksThem() throws Exception {
        Visitor old = fromDirectory("kim");
        directory.remove("kim");
        Visitor newcomer = fromDirectory("kim");
        assertThat(nameOf(newcomer)).isEqualTo("kim-2");
        await().until(() -> statusOfToken(old) == 401);

        browser.signIn("/user.xhtml?name=kim");
        browser.screenshot("user-withdrawn");
        browser.confirm("#relink");
        browser.awaitText("h1", "active");
        assertThat(nameOf(new Visitor(portal, "kim", "secret").enter())).isEqualTo("kim");
    }

    @Test
    void usersWhoWereStoredByNameKeepTheirAccessAndAreThenKnownByTheirEntry() throws Exception {
        directory.add("lee", "uid: lwong");
        List<Visitor> both = List.of(storedByName("lee", false, false), storedByName("lwong", false, false));
        for (Visitor user : both) {
            assertThat(List.of(nameOf(user), nameOf(new Visitor(portal, user.name, "secret").enter())))
                    .containsExactly(user.name, user.name);
        }
        asAdmin("PATCH", "/users/lee", "disabled: true");
        assertThat(statusOfToken(both.get(1))).isEqualTo(401);

        directory.add("sam", "uid: sjones");
        storedByName("sam", true, false);
        assertThat(statusOfToken(storedByName("sjones", false, false))).isEqualTo(401);

        storedByName("left", false, true);
        assertThat(nameOf(fromDirectory("left"))).isEqualTo("left-2");
    }

    @Test
    void usersOfOneEntryAreChangedAtTheSameTimeWithoutADeadlock() throws Exception {
        directory.add("ada", "uid: abyron");
        for (String name : List.of("ada", "abyron")) {
            assertThat(nameOf(storedByName(name, false, false))).isEqualTo(name);
        }
        for (int round = 0; round < 20; round++) {
            FutureTask<Boolean> other = new FutureTask<>(() -> {
                asAdmin("PATCH", "/users/abyron", "disabled: false");
                return true;
            });
            new Thread(other).start();
            asAdmin("PATCH", "/users/ada", "disabled: false");
            assertThat(other).succeedsWithin(Portal.PATIENCE);
        }
    }

    @Test
    void lockInTheDirectoryEndsCertificatesSessionsAndTokens() throws Exception {
        Visitor user = fromDirectory("locked");
        asAdmin("PUT", "/users/locked/accounts/alpha", "account: berthtest2");
        String id = user.submit("{queue: alpha, script: sleep 300}");
        try {
            portal.awaitJob(id, job -> !job.isNull("schedulerId"));
            directory.set("locked", "pwdAccountLockedTime", "000001010000Z");
            // The user sends no request meanwhile.
            await().untilAsserted(() -> assertThat(portal.job(id).toString())
                    .contains("\"waitingFor\":\"credential\"", "no longer admits"));
            assertThat(List.of(statusOfToken(user), user.get("/jobs.xhtml").statusCode()))
                    .containsExactly(401, 302);
            assertThat(user.signIn().body()).contains("is locked or has expired");
            assertThat(audit("user=locked&action=user-change"))
                    .containsExactly(
                            "user-change | locked | admitted changed from true to false (ldap: locked by pwdAccountLockedTime)");
        } finally {
            directory.set("locked", "pwdAccountLockedTime");
            user.signIn();
            portal.post("/jobs/" + id + "/cancel", "");
            portal.ended(id, "cancelled");
        }
        assertThat(statusOfToken(user)).as("a token from before the lock").isEqualTo(401);
    }

    @Test
    void listOfUsersFollowsTheDirectoryForPeopleWhoStayAway() throws Exception {
        directory.add("chief");
        directory.setAdmin("chief", true);
        new Visitor(portal, "chief", "secret").signIn();
        assertThat(portal.get("/users/chief").getBoolean("admin")).isTrue();
        directory.setAdmin("chief", false);
        await().until(() -> !portal.get("/users/chief").getBoolean("admin"));
    }

    @Test
    void auditLogFindsOneUserAndSaysWhatChanged() throws Exception {
        Visitor.create(portal, "alice").newToken("al", "1h");
        portal.post("/users", "name: al");
        asAdmin("PATCH", "/users/al", "{admin: true, disabled: false}");
        asAdmin("PATCH", "/users/al", "vo: [chem]");
        assertThat(audit("user=al"))
                .containsExactly(
                        "user-change | al | vo changed from [] to [chem]",
                        "user-change | al | admin changed from false to true",
                        "user-create | al | admin=false");
        browser.signIn("/user.xhtml?name=al");
        browser.click("#user a[href^=audit]");
        browser.awaitText("table", "admin changed");
        assertThat(browser.count("tbody tr")).isEqualTo(3);
        browser.screenshot("audit-user");
    }

    @Test
    void resumeLiftsThePauseBesideItAfterItsQueueHasGone() throws Exception {
        String page = "/cluster.xhtml?name=ce.example.org";
        Visitor admin = new Visitor(portal, "admin", portal.password).enter();
        for (String queue : List.of("a", "b", "c")) {
            admin.press(
                    page,
                    "pauses",
                    "pause",
                    Map.of("name", "ce.example.org", "queue", "ce.example.org/" + queue, "message", "repair"));
        }
        browser.signIn(page);
        publishGrid(portal.home, "b");
        admin.press("/sources.xhtml", "sources", "refresh", Map.of("source", "grid"));
        await().until(() -> !portal.get("/queues").toString().contains("ce.example.org/a"));
        browser.click(".resume");
        await().untilAsserted(() ->
                assertThat(audit("action=queue-resume")).containsExactly("queue-resume | ce.example.org/a | "));

        browser.open("/resources.xhtml");
        browser.awaitText("main", "ce.example.org/c is paused, and is no longer published");
        browser.screenshot("resources-unpublished-pause");
        browser.click("main > .notice.warn a");
        browser.awaitText(".queues", "b paused not published not published not published");
        browser.screenshot("cluster-unpublished-pause");
        browser.click(".resume[aria-label$='/c']");
        await().until(() -> audit("action=queue-resume").get(0).contains("ce.example.org/c"));

        Files.delete(portal.home.resolve("grid.ldif"));
        admin.press("/sources.xhtml", "sources", "refresh", Map.of("source", "grid"));
        assertThat(admin.get(page).body()).contains("cannot be read");
    }

    @Test
    void deadLoginNodeShowsOnEveryAdminPageAndTheAccountRecoversWithIt() throws Exception {
        Visitor user = Visitor.create(portal, "patient");
        asAdmin("PUT", "/users/patient/accounts/beta", "account: berthtest2");
        assertThat(problemOnBeta(user)).isPresent();
        await().until(() -> portal.metrics().contains("berth_cluster_up{cluster=\"beta\"} 0"));
        browser.signIn("/resources.xhtml?q=alpha");
        assertThat(browser.find("main").getText()).contains("32 / 32 free").doesNotContain("no login configured");
        for (String page : List.of(
                "resources.xhtml?q=beta", "cluster.xhtml?name=beta", "findings.xhtml?q=beta", "sources.xhtml")) {
            browser.open("/" + page);
            browser.screenshot("dead-" + page.substring(0, page.indexOf('.')));
            assertThat(browser.find("main").getText())
                    .as(page)
                    .contains("The cluster does not answer")
                    .doesNotContain(" free");
        }
        try (DelayRelay loginNode = new DelayRelay(betaPort, 2202, Duration.ZERO)) {
            await().until(() -> problemOnBeta(user).isEmpty());
        }
    }

    private static Optional<String> problemOnBeta(Visitor user) throws Exception {
        JsonObject beta = Json.objects(Portal.json(user.api("GET", "/me", ""), 200), "accounts")
                .get(1);
        return Json.string(beta, "problem");
    }
}
