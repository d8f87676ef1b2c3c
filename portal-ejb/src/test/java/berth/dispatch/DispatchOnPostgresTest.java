package berth.dispatch;

import static org.assertj.core.api.Assertions.assertThat;

import berth.persistence.TestDatabase;
import berth.support.Postgres;
import java.io.IOException;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class DispatchOnPostgresTest extends DispatchContract {
    private static Postgres server;
    private static TestDatabase database;

    @BeforeAll
    static void start() throws IOException {
        server = new Postgres();
        database = new TestDatabase(server.url());
    }

    @AfterAll
    static void stop() throws IOException {
        if (server != null) {
            server.close();
        }
    }

    @Test
    void searchesHaveAnIndexAlsoAfterASecondStart() throws SQLException {
        new TestDatabase(server.url()).close();

        assertThat(server.query("select indexname from pg_indexes where indexdef like '%search_text gin_trgm_ops%'"))
                .containsExactly("job_search");
    }

    @Override
    TestDatabase database() {
        return database;
    }
}
