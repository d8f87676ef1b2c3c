package berth.product;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import berth.product.support.Portal;
import berth.product.support.Routes;
import berth.product.support.Visitor;
import berth.text.format.Json;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Every route, page and button of {@code isolation.txt}, for nobody, another user, the owner of a job and an admin. */
abstract class IsolationTests {
    private static final String SECRET = "owners-secret";
    private static final String MARKUP = "<img src=x id=injected>";
    private static Portal portal;
    private static Visitor owner;
    private static Visitor other;
    private static Visitor admin;

    /** @param statuses for nobody, the other, the owner and the admin */
    private record Row(String method, String target, List<Integer> statuses, String body) {
        String route() {
            return method + " " + target.replaceFirst("\\?[^#]*", "");
        }
    }

    @BeforeAll
    static void createUsers() throws Exception {
        portal = TestBedPortalIT.portal;
        owner = Visitor.create(portal, "owner");
        other = Visitor.create(portal, "other");
        Visitor.create(portal, "spare");
        admin = new Visitor(portal, "admin", portal.password).enter();
    }

    private static List<Row> table() throws IOException {
        return Files.readAllLines(Path.of("src/test/resources/isolation.txt")).stream()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .map(line -> line.split(" +", 7))
                .map(cells -> new Row(
                        cells[4],
                        cells[5],
                        Stream.of(cells).limit(4).map(Integer::parseInt).toList(),
                        cells.length > 6 ? cells[6] : ""))
                .toList();
    }

    @Test
    void tableHasEveryRouteAndNoOther() throws Exception {
        assertThat(table()).map(Row::route).hasSameElementsAs(Routes.all());
    }

    /** @param seen a running job whose page the visitor may open, to take a form from */
    private static HttpResponse<String> call(Visitor who, Row row, Map<String, String> values, String seen)
            throws Exception {
        String target = row.target();
        String body = row.body();
        for (Map.Entry<String, String> value : values.entrySet()) {
            target = target.replace("{" + value.getKey() + "}", value.getValue());
            body = body.replace("{" + value.getKey() + "}", value.getValue());
        }
        if (target.equals("/sign-out")) {
            // Signing out uses a session of its own, since the later rows need the visitor's.
            Visitor leaving = new Visitor(portal, who.name, who.password);
            if (!who.password.isEmpty()) {
                leaving.signIn();
            }
            return leaving.send(row.method(), target, body);
        } else if (!row.method().equals("PRESS")) {
            return who.send(row.method(), target, body, "X-Berth-Form", values.get("form"));
        }
        String[] parts = target.split("#", 2);
        return who.press(
                parts[0] + "?id=" + seen,
                row.body(),
                parts[1],
                Map.of(
                        "id",
                        values.get("id"),
                        "job",
                        values.get("id"),
                        "queue",
                        "beta/big",
                        "chosen",
                        values.get("id"),
                        "deed",
                        "label",
                        "new-label",
                        "mine",
                        "notes",
                        "mine"));
    }

    @Test
    void nobodyButItsOwnerAndAnAdminSeesOrChangesAJob() throws Exception {
        String done = owner.submit(
                "{name: %1$s, queue: alpha, script: 'echo %1$s | tee out', output: out}".formatted(SECRET));
        String running = owner.submit("{name: %1$s, queue: alpha, script: 'echo %1$s; sleep 600'}".formatted(SECRET));
        String others = other.submit("{queue: alpha, script: sleep 600}");
        portal.ended(done, "succeeded");
        portal.awaitOutput(running, SECRET);
        Map<String, String> values = new HashMap<>(Map.of(
                "path",
                "stdout.txt",
                "name",
                "spare",
                "cluster",
                "alpha",
                "template",
                Portal.json(
                                owner.api("POST", "/templates", "{title: %1$s, job: {script: %1$s}}".formatted(SECRET)),
                                201)
                        .getString("id"),
                "upload",
                Portal.json(owner.api("POST", "/uploads", ""), 201).getString("id"),
                "form",
                Visitor.find("data-form=\"(\\w+)", owner.get("/new.xhtml").body())));
        values.put("sweep", owner.submit("{name: %s, script: id, parameters: {n: [1]}}".formatted(SECRET)));
        values.put(
                "project",
                Portal.json(owner.api("POST", "/projects", "name: isolated"), 201)
                        .getString("name"));
        values.put("user", "spare");
        List<JsonObject> before = List.of(portal.job(done), portal.job(running));
        SoftAssertions softly = new SoftAssertions();
        List<Visitor> visitors = List.of(new Visitor(portal, "nobody", ""), other, owner, admin);
        for (String id : List.of(done, running)) {
            values.put("id", id);
            for (Row row : table()) {
                for (int i = 0; i < 2; i++) {
                    HttpResponse<String> response = call(visitors.get(i), row, values, others);
                    softly.assertThat(response.statusCode())
                            .as("%s for %s", row.route(), visitors.get(i).name)
                            .isEqualTo(row.statuses().get(i));
                    softly.assertThat(response.body().contains(SECRET)
                                    || response.body().contains("\tat "))
                            .as("leak in %s", row.route())
                            .isFalse();
                }
            }
        }
        assertThat(List.of(portal.job(done), portal.job(running))).isEqualTo(before);
        values.put("id", done);
        for (Row row : table()) {
            for (int i = 2; i < 4; i++) {
                softly.assertThat(call(visitors.get(i), row, values, running).statusCode())
                        .as("%s for %s", row.route(), visitors.get(i).name)
                        .isEqualTo(row.statuses().get(i));
            }
        }
        softly.assertAll();
        // The same presses do work for the owner.
        assertThat(owner.api("GET", "/jobs/" + done, "").statusCode()).isEqualTo(404);
        assertThat(owner.api(
                                "DELETE",
                                "/jobs/"
                                        + portal.ended(owner.submit("script: id"), "succeeded")
                                                .getString("id"),
                                "")
                        .statusCode())
                .isEqualTo(204);
        owner.press("/job.xhtml?id=" + running, "actions", "cancel", Map.of("id", running));
        portal.ended(running, "cancelled");
        assertThat(portal.send(portal.request("/audit.csv?q=" + done)).body())
                .contains(
                        "\"admin\",\"127.0.0.1\",\"job-download\",\"" + done + "\",\"of owner: stdout.txt\"",
                        "job-view",
                        "\"owner\",\"127.0.0.1\",\"job-submit\"",
                        "job-delete-files",
                        "\"job-delete\"");
        assertThat(Json.objects(portal.get("/audit?action=job-cancel&q=" + running), "events"))
                .singleElement()
                .matches(event -> event.getString("user").equals("owner"));

        assertThat(Json.objects(portal.get("/audit?user=owner&q=" + done), "events"))
                .extracting(event -> event.getString("action"))
                .contains("job-submit", "job-download");
        other.api("POST", "/jobs/" + others + "/cancel", "");
        portal.ended(others, "cancelled");
    }

    @Test
    void tokenCannotBeRevokedByAnotherUserAndExpires() throws Exception {
        Visitor user = Visitor.create(portal, "tokens");
        String id = Json.objects(Portal.json(user.api("GET", "/me/tokens", ""), 200), "tokens")
                .get(0)
                .getString("id");
        assertThat(other.api("DELETE", "/me/tokens/" + id, "").statusCode()).isEqualTo(404);
        assertThat(user.get("/account.xhtml").body()
                        + portal.send(portal.request("/database")).body())
                .doesNotContain(user.token, user.password);
        assertThat(List.of(
                        user.api("DELETE", "/me/tokens/" + id, "").statusCode(),
                        user.api("GET", "/me", "").statusCode()))
                .containsExactly(204, 401);
        user.token = user.newToken("short", "1s");
        await().until(() -> user.api("GET", "/me", "").statusCode() == 401);
        assertThat(user.press(
                                "/account.xhtml",
                                "new-token",
                                "make-token",
                                Map.of("token-name", "long", "lifetime", "999d"))
                        .body())
                .contains("lifetime: may be 365 d at most");
    }

    @Test
    void disablingEndsSessionsAndTokensForGoodAndRolesChangeAtOnce() throws Exception {
        Visitor user = Visitor.create(portal, "leaver");
        Visitor idle = new Visitor(portal, user.name, user.password).enter();
        admin.api("PATCH", "/users/leaver", "admin: true");
        assertThat(user.get("/users.xhtml").statusCode()).isEqualTo(200);
        assertThat(List.of(
                        user.api("PATCH", "/users/leaver", "admin: false"),
                        user.api("PATCH", "/users/admin", "disabled: true")))
                .allMatch(response -> response.statusCode() == 409);
        admin.api("PATCH", "/users/leaver", "admin: false");
        assertThat(user.get("/users.xhtml").statusCode()).isEqualTo(403);
        admin.api("PATCH", "/users/leaver", "disabled: true");
        assertThat(List.of(
                        user.get("/jobs.xhtml").statusCode(),
                        user.api("GET", "/me", "").statusCode()))
                .containsExactly(302, 401);
        assertThat(user.signIn().body()).contains("is disabled");
        admin.api("PATCH", "/users/leaver", "disabled: false");
        assertThat(List.of(
                        idle.get("/jobs.xhtml").statusCode(),
                        idle.api("GET", "/me", "").statusCode(),
                        user.signIn().statusCode()))
                .containsExactly(302, 401, 302);
        String password = Portal.json(admin.api("POST", "/users/leaver/password", ""), 200)
                .getString("password");
        assertThat(List.of(
                        user.get("/jobs.xhtml").statusCode(),
                        user.signIn().statusCode(),
                        new Visitor(portal, "Leaver", password).signIn().statusCode()))
                .containsExactly(302, 403, 302);
    }

    @Test
    void noOtherSiteActsInAUsersNameAndSigningInStartsANewSession() throws Exception {
        Visitor user = Visitor.create(portal, "victim");
        Map<String, String> fields = Map.of("token-name", "stolen", "lifetime", "1h");
        for (String[] header : new String[][] {
            {"Origin", "https://elsewhere.example"}, {"Origin", "null"}, {"Sec-Fetch-Site", "same-site"}
        }) {
            assertThat(List.of(
                            user.press("/account.xhtml", "new-token", "make-token", fields, header),
                            user.send("POST", "/sign-out", "", header),
                            user.signIn(header)))
                    .allMatch(response -> response.statusCode() == 403);
        }
        assertThat(user.api("GET", "/me/tokens", "").body()).doesNotContain("stolen");
        String before = user.cookies.getCookieStore().getCookies().get(0).getValue();
        assertThat(user.signIn("Origin", portal.address).headers().allValues("Set-Cookie"))
                .isNotEmpty()
                .allMatch(cookie -> !cookie.contains(before))
                .last()
                .asString()
                .contains("HttpOnly", "SameSite=Lax");
        assertThat(portal.send(portal.anonymous("/jobs.xhtml").header("Cookie", "JSESSIONID=" + before))
                        .statusCode())
                .isEqualTo(302);
        user.token = "";
        assertThat(user.api("GET", "/me", "").statusCode())
                .as("a cookie is no token")
                .isEqualTo(401);
    }

    @Test
    void whatUsersAndJobsWriteStaysText() throws Exception {
        Visitor user = Visitor.create(portal, "writer");
        user.newToken(MARKUP, "1h");
        String id = user.submit(
                "{name: '=1+%1$s', queue: alpha, script: 'echo \"%1$s\" | tee \"%1$s.html\"', output: '*.html'}"
                        .formatted(MARKUP));
        portal.ended(id, "succeeded");
        for (HttpResponse<String> page : List.of(
                user.get("/job.xhtml?id=" + id),
                user.get("/jobs.xhtml"),
                user.get("/account.xhtml"),
                admin.get("/all.xhtml"),
                admin.get("/audit.xhtml?q=writer"))) {
            assertThat(page.body()).as("%s", page.uri()).contains("&lt;img").doesNotContain("<img src=x");
            assertThat(page.headers().allValues("Content-Security-Policy"))
                    .singleElement()
                    .asString()
                    .containsPattern("script-src 'self' 'nonce-[^']+'")
                    .doesNotContain("unsafe-eval");
        }
        assertThat(user.get("/download?job=" + id + "&path=" + URLEncoder.encode(MARKUP + ".html", UTF_8))
                        .headers()
                        .map())
                .containsEntry("content-type", List.of("application/octet-stream"))
                .containsEntry("content-security-policy", List.of("default-src 'none'; sandbox"))
                .containsEntry("x-content-type-options", List.of("nosniff"));
        assertThat(admin.get("/audit.csv?q=" + id).body()).contains("\"'=1+<img");
        admin.api("GET", "/jobs/" + id + "/files/x%0A2030%20forged", "");
        assertThat(Files.readAllLines(portal.home.resolve("log/server.log")))
                .anyMatch(line -> line.endsWith("x 2030 forged"))
                .noneMatch(line -> line.startsWith("2030"));
    }

    @Test
    void nothingOfTheServerItselfIsServed() throws Exception {
        for (String path : List.of(
                "/wildfly-services/naming/v1/lookup/x",
                "/management",
                "/console",
                "/WEB-INF/web.xml",
                "/jakarta.faces.resource/WEB-INF/web.xml.xhtml")) {
            assertThat(admin.get(path).statusCode()).as(path).isEqualTo(404);
        }
        assertThat(portal.ports())
                .contains(URI.create(portal.address).getPort())
                .hasSize(1);
    }

    @Test
    void noFormThatIsTooLargeIsReadWhereverItIsSent() throws Exception {
        // None of the body is sent, so a request that waits for it gets no answer.
        String cookie = other.cookies.getCookieStore().getCookies().get(0).toString();
        for (String request :
                List.of("413 POST /new.xhtml", "413 PUT /attach", "403 POST /users.xhtml", "405 POST /api/none")) {
            try (Socket socket = new Socket(
                    InetAddress.getLoopbackAddress(), URI.create(portal.address).getPort())) {
                socket.setSoTimeout(30_000);
                socket.getOutputStream()
                        .write(
                                "%s HTTP/1.1\r\nHost: x\r\nCookie: %s\r\nAuthorization: Bearer %s\r\nContent-Type: application/x-www-form-urlencoded\r\nContent-Length: 2000000000\r\n\r\n"
                                        .formatted(request.substring(4), cookie, other.token)
                                        .getBytes(UTF_8));
                assertThat(new String(socket.getInputStream().readNBytes(12), UTF_8))
                        .as(request)
                        .endsWith(request.substring(0, 3));
            }
        }
    }
}
