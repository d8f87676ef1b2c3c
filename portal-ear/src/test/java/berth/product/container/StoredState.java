package berth.product.container;

import static berth.product.container.Container.bean;

import berth.application.Transactions;
import berth.job.Job;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import javax.sql.DataSource;

/** Reads and changes the portal's database directly. */
final class StoredState {
    /** The dispatcher changes these tables at any time. */
    private static final String BUSY_TABLES = "job|job_event|job_record|closed_attempt|duty|sqlite_.*";

    private StoredState() {}

    /** Returns the rows of all tables that only requests change, and what requests can change of this user's jobs. */
    static Map<String, List<String>> snapshot(Person owner) {
        Map<String, List<String>> state = new TreeMap<>();
        for (String table : rows("select name from sqlite_master where type = 'table'")) {
            if (!table.matches(BUSY_TABLES)) {
                state.put(table, rows("select * from " + table));
            }
        }
        state.put("number of jobs", rows("select count(*) from job"));
        state.put(
                "jobs",
                owner.history("").stream()
                        .map(job -> List.of(
                                        job.id(),
                                        job.queueId(),
                                        job.project(),
                                        job.cancelRequested(),
                                        job.filesDeleted(),
                                        job.asJob().map(Job::isMoving))
                                .toString())
                        .toList());
        return state;
    }

    static void execute(String sql) {
        bean(Transactions.class).inOne(() -> {
            try (Connection connection = connect();
                    Statement statement = connection.createStatement()) {
                // Each connection caches the schema, and SQLite checks CREATE against that copy. A query refreshes it.
                statement.executeQuery("select count(*) from sqlite_master").close();
                return statement.execute(sql);
            } catch (SQLException | NamingException e) {
                throw new IllegalStateException(e);
            }
        });
    }

    private static List<String> rows(String query) {
        try (Connection connection = connect();
                Statement statement = connection.createStatement();
                ResultSet found = statement.executeQuery(query)) {
            List<String> rows = new ArrayList<>();
            while (found.next()) {
                List<String> cells = new ArrayList<>();
                for (int column = 1; column <= found.getMetaData().getColumnCount(); column++) {
                    cells.add(found.getString(column));
                }
                rows.add(String.join("|", cells));
            }
            return rows;
        } catch (SQLException | NamingException e) {
            throw new IllegalStateException(e);
        }
    }

    @SuppressWarnings("BanJNDI") // The name is a constant of the test server.
    private static Connection connect() throws SQLException, NamingException {
        return InitialContext.<DataSource>doLookup("java:/BerthDS").getConnection();
    }
}
