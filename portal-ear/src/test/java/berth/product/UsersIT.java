package berth.product;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import berth.product.support.Browser;
import berth.product.support.Portal;
import berth.product.support.Visitor;
import berth.support.OpenLdap;
import berth.support.Postgres;
import berth.support.Requires;
import berth.support.Run;
import berth.support.StaffDirectory;
import berth.support.TestBed;
import berth.text.format.Json;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.net.InetAddress;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import no.nav.security.mock.oauth2.MockOAuth2Server;
import no.nav.security.mock.oauth2.OAuth2Config;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** In Chromium: the three ways of signing in, and jobs under two Unix accounts, by key on alpha and by certificate on beta. */
class UsersIT {
    static Postgres postgres;
    private static OpenLdap ldap;
    private static MockOAuth2Server provider;
    static Portal portal;
    static Browser browser;

    @BeforeAll
    static void start(@TempDir Path directory) throws Exception {
        TestBed.require();
        postgres = new Postgres();
        ldap = StaffDirectory.directory(directory.resolve("ldap"));
        provider = new MockOAuth2Server(OAuth2Config.Companion.fromJson("{\"interactiveLogin\": true}"));
        int port = Requires.freePort();
        provider.start(InetAddress.getLoopbackAddress(), port);
        Files.writeString(directory.resolve("secret"), "client-secret\n");
        portal =
                new Portal(directory.resolve("home"), """
                database: {url: '%s'}
                files: ../files
                signIn:
                  ldap: %s
                  oidc: {issuer: 'http://localhost:%d/site', clientId: berth, secretFile: ../secret, label: the university, users: hpc, admins: wheel}
                sources: [{name: directory, url: 'ldap://127.0.0.1:2170/o=glue'}]
                clusters:
                  - {name: alpha, scheduler: slurm, login: key, source: directory, service: 'urn:example:alpha', ssh: {host: 127.0.0.1, port: 2201, knownHosts: KEYS/known_hosts}}
                  - name: beta
                    scheduler: slurm
                    login: certificate
                    accountAttribute: host
                    ssh: {host: 127.0.0.1, port: 2202, user: berthtest1, keyFile: KEYS/berthtest1, caKeyFile: KEYS/ca, knownHosts: KEYS/known_hosts, jump: {host: 127.0.0.1, port: 2201}}
                """.formatted(postgres.url(), StaffDirectory.settings(ldap), port)
                        .replace("KEYS", TestBed.DIRECTORY + "/keys"));
        browser = new Browser(portal, directory);
        await().atMost(Portal.PATIENCE)
                .until(() -> portal.send(portal.request("/queues")).body().contains("beta/big"));
    }

    @AfterAll
    static void stop() throws IOException {
        try (Postgres first = postgres;
                OpenLdap second = ldap;
                Portal third = portal;
                Browser fourth = browser) {
            Optional.ofNullable(provider).ifPresent(MockOAuth2Server::shutdown);
        }
    }

    @BeforeEach
    void signOut() {
        browser.forget();
    }

    /** Returns the user with a token made on the page. */
    private static Visitor connect(String name, String password, String account) throws Exception {
        browser.forget();
        browser.signIn("/new.xhtml", name, password);
        browser.awaitText("#unconnected", "alpha");
        browser.click("#unconnected a");
        browser.type("[data-cluster=alpha] [name=account]", account + Keys.ENTER);
        browser.awaitText("[data-cluster=alpha] pre", "restrict ssh-ed25519 ");
        browser.click("[data-cluster=alpha] .test");
        browser.awaitText("[data-cluster=alpha] .notice", "your key was refused");
        browser.awaitText("[data-cluster=alpha]", "Add this line");
        browser.screenshot("account-refused");
        TestBed.authorize(
                "alpha", account, browser.find("[data-cluster=alpha] pre").getText());
        browser.click("[data-cluster=alpha] .test");
        browser.awaitText("[data-cluster=alpha]", "research");
        browser.awaitText("[data-cluster=alpha]", "The cluster accepts this key");
        browser.type("[name=token-name]", "laptop" + Keys.ENTER);
        browser.awaitText("#secret", "berth_");
        browser.screenshot("account");
        Visitor user = new Visitor(portal, name, password);
        user.token = browser.find("#secret").getText();
        return user;
    }

    @Test
    void twoUsersRunAsThemselvesByKeyAndByCertificate() throws Exception {
        browser.signIn("/users.xhtml");
        browser.type("[name=new-name]", "Carl" + Keys.ENTER);
        browser.awaitText("main", "this password; it is not shown again");
        String password = browser.find("#secret").getText();
        browser.screenshot("users");
        browser.open("/user.xhtml?name=carl");
        browser.type("[data-cluster=beta] [name=account]", "root" + Keys.ENTER);
        browser.awaitText("[data-cluster=beta]", "runs nothing as root");
        browser.type("[data-cluster=beta] [name=account]", "berthtest3" + Keys.ENTER);
        browser.awaitText("[data-cluster=beta]", "Groups");
        browser.type("[name=vo]", "chem, /bio/Role=x" + Keys.ENTER);
        browser.awaitText("#user", "Saved");
        browser.screenshot("user");
        Visitor carl = connect("carl", password, "berthtest3");
        browser.click("[name=keep-tokens]");
        browser.type(
                "[name=present]",
                password + Keys.TAB + "a longer password" + Keys.TAB + "a longer password" + Keys.ENTER);
        browser.awaitText("main", "The password is changed");
        assertThat(new Visitor(portal, "carl", "a longer password").signIn().statusCode())
                .isEqualTo(302);
        Visitor anna = connect("anna", "anna-secret", "berthtest2");
        browser.resize(390, 800);
        browser.screenshot("account-phone");
        browser.resize(1280, 900);

        for (String cluster : List.of("alpha", "beta")) {
            String annas = anna.submit("{queue: %s, script: 'id -un | tee out', output: out}".formatted(cluster));
            JsonObject ended = portal.ended(annas, "succeeded");
            assertThat(List.of(portal.file(annas, "out"), ended.getString("runsAs")))
                    .containsExactly("berthtest2\n", "berthtest2");
            String theirs =
                    ended.getString("workingDirectory").replace("~", "/srv/berth-testbed-home/berthtest2") + "/out";
            String reading = carl.submit(
                    "{queue: %s, script: 'id -un; ln -s %s link; cat link', output: '*'}".formatted(cluster, theirs));
            String staging = carl.submit("{script: cat out, input: '%s:%s'}".formatted(cluster, theirs));
            portal.ended(reading, "failed");
            assertThat(portal.file(reading, "stdout.txt")).endsWith("berthtest3\n");
            assertThat(portal.file(reading, "stderr.txt")).endsWith("cat: link: Permission denied\n");
            assertThat(portal.ended(staging, "failed").getString("reasonCode")).isEqualTo("input-missing");
            assertThat(List.of(
                            carl.api("GET", "/jobs/" + annas + "/files/out", ""),
                            anna.api("GET", "/jobs/" + reading, "")))
                    .allMatch(response -> response.statusCode() == 404);
        }
        assertThat(carl.api("PUT", "/me/accounts/beta", "account: berthtest2").statusCode())
                .isEqualTo(409);
        assertThat(Portal.json(carl.api("POST", "/jobs", "{queue: alpha, account: physics, script: id}"), 422)
                        .toString())
                .contains("these of your accounts: research");
        assertThat(Portal.json(portal.post("/jobs", "script: id"), 422).toString())
                .contains("no login that you can use");
        assertThat(postgres.query("select sealed_key from cluster_account where sealed_key is not null"))
                .hasSize(2)
                .noneMatch(key -> new String(Base64.getDecoder().decode(key), UTF_8).contains("PRIVATE"));
        assertThat(Files.readString(portal.home.resolve("log/server.log")))
                .doesNotContain("PRIVATE KEY", password, "anna-secret", anna.token);
        slowShellHoldsUpOnlyItsOwner(anna, carl);
        jobWaitsForItsOwnersLogin(carl);
    }

    private static void slowShellHoldsUpOnlyItsOwner(Visitor slow, Visitor other) throws Exception {
        Path profile = TestBed.DIRECTORY.resolve("alpha/home/berthtest2/.bash_profile");
        Files.writeString(profile, "while [ -e ~/.bash_profile ]; do sleep 0.2; done\n");
        String held;
        try {
            held = slow.submit("{queue: alpha, script: id}");
            portal.awaitJob(held, job -> job.getString("state").equals("staging-in"));
            portal.ended(other.submit("{queue: alpha, script: id}"), "succeeded");
            assertThat(portal.job(held).toString()).contains("\"state\":\"staging-in\"", "\"waitingFor\":null");
        } finally {
            Files.delete(profile);
        }
        portal.ended(held, "succeeded");
    }

    private static void jobWaitsForItsOwnersLogin(Visitor user) throws Exception {
        Path go = ClusterContract.marks();
        String id = user.submit("{queue: beta, script: 'until [ -s " + go + " ]; do sleep 0.5; done'}");
        portal.awaitJob(id, job -> !job.isNull("schedulerId"));
        portal.send(portal.request("/users/carl/accounts/beta").DELETE());
        assertThat(portal.awaitJob(id, job -> job.toString().contains("\"waitingFor\":\"credential\""))
                        .getString("waitingForText"))
                .contains("berthtest3 on beta is no longer");
        Files.writeString(go, "go");
        assertThat(portal.metrics()).contains("berth_cluster_up{cluster=\"beta\"} 1");
        portal.send(portal.request("/users/carl/accounts/beta")
                .PUT(HttpRequest.BodyPublishers.ofString("account: berthtest3")));
        portal.ended(id, "succeeded");
    }

    @Test
    void guideLeadsAUserWithoutALoginToTheirAccountPage() throws Exception {
        Visitor newcomer = Visitor.create(portal, "newcomer");
        browser.signIn("/", newcomer.name, newcomer.password);
        browser.click("#first-steps [data-step=login] a");

        assertThat(browser.find("[data-cluster=alpha] [name=account]").isDisplayed())
                .isTrue();
    }

    @Test
    void directoryDecidesWhoGetsInAndAsWhat() throws Exception {
        assertThat(new Visitor(portal, "guest", "guest-secret").signIn().body())
                .contains("no group that may use this portal");
        assertThat(new Visitor(portal, "admin", "admin-secret").signIn().statusCode())
                .as("a local name is never the directory's")
                .isEqualTo(403);
        Visitor mallory = new Visitor(portal, "mallory", "mallory-secret").enter();
        assertThat(Json.objects(Portal.json(mallory.api("GET", "/me", ""), 200), "accounts"))
                .hasSize(2)
                .noneMatch(login -> login.getBoolean("usable"));
        Path change = Files.writeString(
                portal.home.resolve("change.ldif"),
                "dn: cn=hpc,o=glue\nchangetype: modify\ndelete: memberUid\nmemberUid: mallory\n");
        Run.of(
                        "ldapmodify",
                        "-x",
                        "-H",
                        "ldap://127.0.0.1:" + ldap.port,
                        "-D",
                        "cn=admin,o=glue",
                        "-w",
                        "secret",
                        "-f",
                        change.toString())
                .ok();
        await().until(() -> mallory.api("GET", "/me", "").statusCode() == 401);
        assertThat(mallory.get("/jobs.xhtml").statusCode()).isEqualTo(302);

        browser.signIn("/audit.xhtml", "boss", "boss-secret");
        browser.awaitText("table", "in no group that may sign in");
        browser.screenshot("audit");
        browser.type("[name=q]", "MALLORY admitted" + Keys.ENTER);
        await().untilAsserted(() -> assertThat(browser.count("tbody tr")).isEqualTo(1));
        browser.resize(390, 800);
        browser.screenshot("audit-phone");
        browser.resize(1280, 900);
        browser.open("/user.xhtml?name=mallory");
        browser.confirm("#disable");
        browser.awaitText("h1", "disabled");
        assertThat(portal.launch("check").out())
                .contains(
                        "ok     signIn, ldap",
                        "/oidc/callback",
                        "TrustedUserCAKeys must hold ssh-ed25519",
                        "ok     alpha, host")
                .doesNotContain("FAILED");
    }

    private static void throughProvider(String subject, String claims) {
        browser.forget();
        browser.open("/account.xhtml");
        browser.click("#provider");
        browser.type("[name=username]", subject);
        browser.type("[name=claims]", claims.replace('\'', '"'));
        browser.click("[type=submit]");
    }

    @Test
    void tokenOfTheProvidersUserWorksOnlyForAWeekAfterTheirLastSignIn() throws Exception {
        String claims = "{'preferred_username': 'away', 'groups': ['hpc']}";
        throughProvider("away", claims);
        browser.awaitText("#confirmed-until", "only for a week");
        browser.type("[name=token-name]", "cron" + Keys.ENTER);
        browser.awaitText("#secret", "berth_");
        browser.screenshot("account-provider");
        Visitor script = new Visitor(portal, "", "");
        script.token = browser.find("#secret").getText();
        String age = "update portal_user set confirmed_at = confirmed_at - interval '%s' where name = 'away@localhost'";
        postgres.query(age.formatted("6 days"));
        assertThat(script.api("GET", "/me", "").statusCode()).isEqualTo(200);
        postgres.query(age.formatted("25 hours"));
        assertThat(Portal.json(script.api("GET", "/me", ""), 401).getString("detail"))
                .contains("Sign in to the portal");
        browser.open("/jobs.xhtml");
        browser.awaitText("h1", "Sign in");
        browser.signIn("/users.xhtml?q=away");
        browser.awaitText("table", "must sign in again");
        throughProvider("away", claims);
        browser.awaitText("#usage", "away@localhost");
        assertThat(script.api("GET", "/me", "").statusCode()).isEqualTo(200);
    }

    @Test
    void providerSignsInAndCannotTakeOverAName() throws Exception {
        browser.open("/login.xhtml");
        browser.screenshot("login-provider");
        throughProvider("1", "{'preferred_username': 'admin', 'groups': ['hpc']}");
        browser.awaitText("#usage", "admin@localhost\nRole\nuser");
        throughProvider("2", "{'preferred_username': 'admin', 'groups': ['wheel']}");
        browser.awaitText("#usage", "admin@localhost-2\nRole\nadmin");
        throughProvider("3", "{'groups': ['other']}");
        browser.awaitText(".login", "no group that may use this portal");
        browser.screenshot("login-refused");
        for (String wrong : List.of("'aud': 'another'", "'nonce': 'another'", "'iss': 'https://another.example'")) {
            throughProvider("1", "{'groups': ['hpc'], " + wrong + "}");
            browser.awaitText(".login", "did not work");
        }
        Visitor lured = new Visitor(portal, "", "");
        lured.get("/oidc/start");
        assertThat(lured.get("/oidc/callback?code=theirs&state=theirs").statusCode())
                .isEqualTo(403);
        assertThat(portal.get("/audit?action=sign-in-failed").toString())
                .contains("audience", "nonce", "issuer", "that this browser began");
    }

    /** This group runs last, and changes the portal's clusters. */
    @Nested
    class Connections extends ConnectionTests {}
}
