package berth.persistence.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.text.Causes;
import berth.text.Message;
import berth.text.format.Json;
import jakarta.json.JsonArray;
import jakarta.json.JsonException;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import javax.sql.DataSource;

/**
 * The rows of a database as lines of JSON that either kind of database can load. The first line gives the schema's version and the time. Each
 * table is a line that names its columns, and then an array for each row. The last line counts the rows.
 */
public final class Dump {
    /** @param since the version of the schema that added the table */
    private record Table(String name, int since) {}

    /** Each table comes after the tables that its foreign keys refer to. The leases of nodes belong to running nodes, and are left out. */
    private static final List<Table> TABLES = List.of(
            new Table("portal_user", 1),
            new Table("api_token", 1),
            new Table("job", 1),
            new Table("job_record", 1),
            new Table("job_event", 1),
            new Table("queue_pause", 2),
            new Table("cluster_account", 4),
            new Table("audit_event", 4),
            new Table("saved_template", 6),
            new Table("closed_attempt", 11),
            new Table("project", 14),
            new Table("project_member", 14),
            new Table("used_storage", 16));

    private static final int HOLDS_SINCE = 3;

    private static final List<String> NUMBERED = List.of("job", "job_event", "audit_event", "closed_attempt");
    private static final int BATCH = 500;

    private static final int SENDS_RENAMED_IN = 11;

    private static final int MOVES_ADDED_IN = 15;

    private Dump() {}

    /** A restored job may have been submitted after the backup. So it gets an open send, and is looked for on its cluster first. */
    static String holdStatement(int version) {
        String openSends = version < SENDS_RENAMED_IN ? "open_attempts" : "open_sends";
        return "update job set " + openSends + " = " + openSends + """
                 + 1, restored_from = coalesce(restored_from, ?), lease = null, due_at = accepted_at
                where state in ('ACCEPTED', 'STAGING_IN')""";
    }

    private static Stream<String> tablesAt(int version) {
        return TABLES.stream().filter(each -> each.since() <= version).map(Table::name);
    }

    public static void write(Connection database, OutputStream stream) throws IOException {
        try {
            database.setAutoCommit(false);
            // These are the weakest levels at which each database shows all tables as they were at one moment.
            database.setTransactionIsolation(
                    Engine.of(database) == Engine.POSTGRESQL
                            ? Connection.TRANSACTION_REPEATABLE_READ
                            : Connection.TRANSACTION_SERIALIZABLE);
            try {
                Writer out = new BufferedWriter(new OutputStreamWriter(stream, UTF_8));
                Instant takenAt = Instant.now();
                int version = Schema.versionOf(database);
                out.write(Json.object("schema", version, "takenAt", takenAt) + "\n");

                long rows = 0;
                for (String table : tablesAt(version).toList()) {
                    try (PreparedStatement query =
                            database.prepareStatement("select * from " + table + " order by 1")) {
                        query.setFetchSize(BATCH);
                        rows += write(query, Engine.of(database), table, out);
                    }
                }
                out.write(Json.object("rows", rows) + "\n");
                out.flush();
            } finally {
                database.rollback();
                database.setAutoCommit(true);
                database.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
            }
        } catch (SQLException e) {
            throw new IOException(Causes.of(e), e);
        }
    }

    private static long write(PreparedStatement query, Engine engine, String table, Writer out)
            throws SQLException, IOException {
        try (ResultSet rows = query.executeQuery()) {
            Map<String, ColumnKind> kinds = ColumnKind.of(rows.getMetaData(), engine);
            out.write(Json.object("table", table, "columns", kinds.keySet()) + "\n");
            long count = 0;
            for (; rows.next(); count++) {
                List<JsonValue> values = new ArrayList<>();
                for (ColumnKind kind : kinds.values()) {
                    values.add(kind.read(rows, values.size() + 1));
                }
                out.write(Json.value(values) + "\n");
            }
            return count;
        }
    }

    /** Loads the rows of a backup into an empty database in one transaction, and then brings it up to this release. */
    static void restore(InputStream stream, DataSource target) throws IOException, SQLException {
        BufferedReader in = new BufferedReader(new InputStreamReader(stream, UTF_8));
        JsonObject header = next(in).asJsonObject();
        int version = header.getInt("schema");
        Schema schema = new Schema(target);
        schema.prepareEmpty(version);
        try (Connection database = target.getConnection()) {
            database.setAutoCommit(false);
            insert(in, database);
            if (version >= HOLDS_SINCE) {
                hold(database, header);
            }
            continueNumbering(database, version);
            database.commit();
            database.setAutoCommit(true);
            schema.migrate();
            if (version < HOLDS_SINCE) {
                hold(database, header);
            }
        }
    }

    /** Loads rows into an empty database just as they are, at the schema version that they have. */
    static void copy(BufferedReader in, DataSource target) throws IOException, SQLException {
        int version = next(in).asJsonObject().getInt("schema");
        new Schema(target).prepareEmpty(version);
        try (Connection database = target.getConnection()) {
            database.setAutoCommit(false);
            insert(in, database);
            continueNumbering(database, version);
            database.commit();
        }
    }

    private static void hold(Connection database, JsonObject header) throws SQLException {
        try (PreparedStatement hold = database.prepareStatement(holdStatement(Schema.versionOf(database)))) {
            hold.setObject(1, ColumnKind.time(Engine.of(database)).parameter(header.getJsonString("takenAt")));
            hold.executeUpdate();
        }
        if (Schema.versionOf(database) >= MOVES_ADDED_IN) {
            // A job that was queued may have moved since, and its old cluster then shows no sign of where it went.
            try (PreparedStatement stay = database.prepareStatement(
                    "update job set move_to = null, restored_from = coalesce(restored_from, ?) where state in ('ACCEPTED', 'STAGING_IN', 'QUEUED')")) {
                stay.setObject(1, ColumnKind.time(Engine.of(database)).parameter(header.getJsonString("takenAt")));
                stay.executeUpdate();
            }
        }
    }

    /** Inserts each table that follows, and checks the count of rows in the last line. */
    static void insert(BufferedReader in, Connection database) throws IOException, SQLException {
        long rows = 0;
        JsonValue line = next(in);
        while (line.asJsonObject().containsKey("table")) {
            String table = line.asJsonObject().getString("table");
            List<String> columns = Json.strings(line.asJsonObject(), "columns");
            if (!Stream.concat(Stream.of(table), columns.stream()).allMatch(name -> name.matches("[a-z_]+"))) {
                throw damaged();
            }
            String names = String.join(", ", columns);
            try (Statement query = database.createStatement();
                    ResultSet none = query.executeQuery("select " + names + " from " + table + " where 1 = 0");
                    PreparedStatement insert = database.prepareStatement("insert into " + table + " (" + names
                            + ") values (?" + ", ?".repeat(columns.size() - 1) + ")")) {
                List<ColumnKind> kinds = List.copyOf(
                        ColumnKind.of(none.getMetaData(), Engine.of(database)).values());
                for (line = next(in); line instanceof JsonArray row; line = next(in)) {
                    for (int i = 0; i < kinds.size(); i++) {
                        insert.setObject(i + 1, kinds.get(i).parameter(row.get(i)));
                    }
                    insert.addBatch();
                    if (++rows % BATCH == 0) {
                        insert.executeBatch();
                    }
                }
                insert.executeBatch();
            }
        }
        if (!Json.number(line.asJsonObject(), "rows").equals(Optional.of(rows))) {
            throw damaged();
        }
    }

    static void continueNumbering(Connection database, int version) throws SQLException {
        if (Engine.of(database) == Engine.SQLITE) {
            // SQLite goes on from the highest number that was inserted.
            return;
        }
        for (String table : tablesAt(version).filter(NUMBERED::contains).toList()) {
            try (Statement statement = database.createStatement();
                    ResultSet last = statement.executeQuery("select coalesce(max(seq), 0) from " + table)) {
                last.next();
                statement.execute("alter table " + table + " alter column seq restart with " + (last.getLong(1) + 1));
            }
        }
    }

    private static JsonValue next(BufferedReader in) throws IOException {
        try {
            return Json.parse(Objects.requireNonNullElse(in.readLine(), ""));
        } catch (JsonException e) {
            throw damaged();
        }
    }

    private static IOException damaged() {
        return new IOException(Message.of("backup.damaged").text());
    }
}
