package berth.product.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import berth.product.support.Portal;
import berth.product.support.Visitor;
import berth.support.Postgres;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The history of one user who has all the jobs. The long one goes first, so that a warmer portal does not flatter it. */
class HistoryBenchmark {
    private static final int MANY = 1_000_000;
    private static final int FEW = 1000;

    /** Copies of one real job. The oldest 30 are the only ones that the filters find, which is the worst case for a scan. */
    private static final String FILL = """
        insert into job select copy.* from job model, generate_series(2, %d) n, jsonb_populate_record(model, jsonb_build_object(
          'seq', n, 'public_id', left(md5(n::text), 16), 'token', md5(n::text), 'name', 'run ' || n, 'directory', 'REMOVED',
          'unmeasured', false, 'unannounced', false, 'state', case when n <= 31 then 'TIMED_OUT' else 'SUCCEEDED' end,
          'labels', case when n <= 31 then E'\\nthesis\\n' else '' end,
          'search_text', left(md5(n::text), 16) || E'\\nrun ' || n || E'\\nlocal/default\\nsolver' || case when n <= 31 then E' silicon\\037\\nthesis\\n' else '' end)) copy""";

    @Test
    void measure(@TempDir Path home) throws Exception {
        try (Postgres postgres = new Postgres();
                Portal portal = new Portal(home, "database: {url: '" + postgres.url() + "'}\n")) {
            portal.ended(portal.submit("executable: 'true'"), "succeeded");
            portal.close();
            postgres.query("drop index job_search");
            postgres.query(FILL.formatted(MANY));
            Figures.report("a start that must index 1,000,000 jobs, s", Figures.seconds(portal::start));
            postgres.query("select setval(pg_get_serial_sequence('job', 'seq'), " + MANY + ")");
            postgres.query("vacuum analyze job");
            Visitor admin = new Visitor(portal, "admin", portal.password).enter();
            Map<String, Double> many = pages(admin, MANY);
            double submitToMany = submitMillis(portal);
            postgres.query("create table few as select * from job where seq between 2 and " + (FEW + 1)
                    + "; truncate job cascade; insert into job select * from few; analyze job");
            pages(admin, FEW)
                    .forEach((what, few) ->
                            Figures.compare("history of 1,000,000: " + what + ", ms", many.get(what), few));
            Figures.compare("history of 1,000,000: a submit, ms", submitToMany, submitMillis(portal));
        }
    }

    /** Each job has ended before the next is submitted, so that no quota is estimated and no other work is going on. */
    private static double submitMillis(Portal portal) throws Exception {
        Callable<Double> once = () -> {
            long start = System.nanoTime();
            HttpResponse<String> answer = portal.unchecked(
                    portal.request("/jobs").POST(HttpRequest.BodyPublishers.ofString("executable: 'true'")));
            double millis = 1000 * Figures.since(start);
            portal.ended(Portal.json(answer, 201).getString("id"), "succeeded");
            return millis;
        };
        Figures.median(15, once);
        return Figures.median(21, once);
    }

    private static Map<String, Double> pages(Visitor user, int jobs) throws Exception {
        Map<String, String> queries = new LinkedHashMap<>();
        queries.put("first page", "");
        queries.put("deep page", "cursor=" + jobs / 10);
        queries.put("a rare state", "state=timed-out");
        queries.put("a rare label", "label=thesis");
        queries.put("a rare word", "q=silicon");
        queries.put("a common word", "q=solver");
        Map<String, Double> millis = new LinkedHashMap<>();
        // Each round takes the place of the last, so the first only warms up.
        for (int round = 0; round < 3; round++) {
            for (Map.Entry<String, String> query : queries.entrySet()) {
                millis.put(
                        query.getKey(),
                        1000
                                * Figures.median(
                                        101,
                                        () -> Figures.seconds(
                                                () -> assertThat(user.get("/jobs.xhtml?" + query.getValue())
                                                                .body()
                                                                .split("name=\"chosen\"", -1))
                                                        .hasSize(26))));
            }
        }
        return millis;
    }
}
