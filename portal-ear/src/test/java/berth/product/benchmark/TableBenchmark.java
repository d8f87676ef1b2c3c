package berth.product.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import berth.product.support.Portal;
import berth.product.support.Visitor;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The pages of a sweep of 10,000 runs, against those of one of 100. */
class TableBenchmark {
    private static final String SWEEP = """
        script: echo energy $n.5
        parameters: {n: 1..%d}
        results: {energy: energy}
        after: %s
        """;

    @Test
    void measure(@TempDir Path home) throws Exception {
        try (Portal portal = new Portal(home, "")) {
            // The runs wait for this job, so that the machine is idle while the pages are timed.
            String gate = portal.submit("script: sleep 900");
            String large = portal.submit(SWEEP.formatted(10_000, gate));
            String small = portal.submit(SWEEP.formatted(100, gate));
            Visitor admin = new Visitor(portal, "admin", portal.password).enter();
            for (String page : List.of("results.xhtml", "job.xhtml")) {
                millis(admin, page, large);
                millis(admin, page, small);
                Figures.compare(
                        page + " of a sweep of 10,000 against 100, ms",
                        millis(admin, page, large),
                        millis(admin, page, small));
            }
            portal.post("/jobs/" + gate + "/cancel", "");
        }
    }

    private static double millis(Visitor user, String page, String sweep) throws Exception {
        return 1000
                * Figures.median(
                        51,
                        () -> Figures.seconds(() -> assertThat(
                                        user.get("/" + page + "?id=" + sweep).statusCode())
                                .isEqualTo(200)));
    }
}
