package berth.dispatch;

import berth.persistence.TestDatabase;
import berth.support.Postgres;
import java.io.IOException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

class StudiesOnPostgresTest extends StudiesContract {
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

    @Override
    TestDatabase database() {
        return database;
    }
}
