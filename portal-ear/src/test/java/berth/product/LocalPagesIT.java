package berth.product;

import berth.product.support.Browser;
import berth.product.support.Portal;
import berth.support.Requires;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.ClassOrderer;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.TestClassOrder;
import org.junit.jupiter.api.io.TempDir;

/** One portal and one Chromium for the tests of the pages whose jobs run on {@code local}. */
@TestClassOrder(ClassOrderer.OrderAnnotation.class)
class LocalPagesIT {
    static Portal portal;
    static Browser browser;

    @TempDir
    static Path downloads;

    @BeforeAll
    static void start(@TempDir Path home) throws IOException {
        Requires.program(Browser.PROGRAM);
        portal = new Portal(
                home,
                "mail: {host: 127.0.0.1, port: %d, security: none, from: berth@example.org}\n"
                        .formatted(Requires.freePort()));
        browser = new Browser(portal, downloads);
    }

    @AfterAll
    static void stop() throws IOException {
        try (Portal second = portal;
                Browser first = browser) {
            // Both are closed, whichever fails.
        }
    }

    /** This group comes first, because it expects no shared templates but its own. */
    @Nested
    @Order(1)
    class Studies extends StudyPagesTests {}

    @Nested
    class Forms extends FormsTests {}

    @Nested
    class OwnSsh extends OwnSshTests {}
}
