package berth.support;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** The compute element that {@code testbed/arc up} starts. It runs "tester" as berthtest1 and "other" as berthtest2, and does not know "stranger". */
public final class ArcCe {
    public static final Path DIRECTORY = TestBed.DIRECTORY.resolve("arc");
    public static final Path AUTHORITIES = DIRECTORY.resolve("certificates");
    public static final String URL = "https://localhost:21443/arex";

    private ArcCe() {}

    public static void require() {
        TestBed.require();
        Requires.that(Files.isReadable(DIRECTORY.resolve("proxy.pem")), "the ARC CE (as root: testbed/arc up)");
    }

    /** @param kind "proxy" or "token" */
    public static String credential(String kind, String user, Duration lifetime) {
        return Run.of(
                        Requires.CHECKOUT.resolve("testbed/arc").toString(),
                        kind,
                        user,
                        Long.toString(lifetime.toSeconds()))
                .ok();
    }
}
