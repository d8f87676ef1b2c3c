package berth.product;

import berth.product.support.Portal;
import berth.support.Requires;
import berth.support.TestBed;
import berth.support.WebServer;
import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetup;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.ClassOrderer;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.TestClassOrder;
import org.junit.jupiter.api.io.TempDir;

/** One portal in front of the test bed for several groups of tests, since starting a portal takes longer than most tests. */
@TestClassOrder(ClassOrderer.OrderAnnotation.class)
class TestBedPortalIT {
    static Portal portal;
    static WebServer web;
    static GreenMail smtp;

    @BeforeAll
    static void start(@TempDir Path home) throws Exception {
        TestBed.require();
        web = new WebServer(home.resolve("web"));
        int port = Requires.freePort();
        smtp = new GreenMail(new ServerSetup(port, "127.0.0.1", ServerSetup.PROTOCOL_SMTP));
        smtp.getSmtp().getServerSetup().setServerStartupTimeout(Portal.PATIENCE.toMillis());
        smtp.start();
        portal = new Portal(home, TestBed.settings() + """
                mail: {host: 127.0.0.1, port: %d, security: none, from: berth@example.org}
                transfers: {hosts: ['localhost:%d', '127.0.0.1:2201'], networks: 127.0.0.1, caFile: web/cert.pem, knownHosts: %s/keys/known_hosts}
                """.formatted(port, web.port, TestBed.DIRECTORY));
    }

    @AfterAll
    static void stop() throws IOException {
        try (WebServer second = web;
                Portal first = portal) {
            Optional.ofNullable(smtp).ifPresent(GreenMail::stop);
        }
    }

    /** This group comes first, because it starts from an empty history. */
    @Nested
    @Order(1)
    class Pages extends BrowserTests {}

    @Nested
    class Tutorial extends TutorialTests {}

    @Nested
    class Data extends DataTests {}

    @Nested
    class Study extends StudyTests {}

    @Nested
    class Answers extends AnswerTests {}

    @Nested
    class Soonest extends SoonestTests {}

    /** This group comes last, because it presses every button of the admin. */
    @Nested
    @Order(Integer.MAX_VALUE)
    class Isolation extends IsolationTests {}
}
