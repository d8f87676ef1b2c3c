package berth.persistence;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.text.Causes;
import berth.text.Json;
import berth.text.Message;
import jakarta.json.JsonArray;
import jakarta.json.JsonException;
import jakarta.json.JsonNumber;
import jakarta.json.JsonObject;
import jakarta.json.JsonString;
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
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a database as lines of JSON that either kind of database can load. The first line gives the schema's version and the time. Each
 * table is a line that names its columns, and then an array for each row. The last line counts the rows.
 */
public final class Dump {
    /** @param since the version of the schema that brought it */
    private record Table(String name, int since) {}

    /** Each after those that it refers to. Duties belong to running nodes, and are left out. */
    private static final List<Table> TABLES = List.of(
            new Table("portal_user", 1),
            new Table("api_token", 1),
            new Table("job", 1),
            new Table("job_record", 1),
            new Table("job_event", 1),
            new Table("queue_pause", 2),
            new Table("cluster_account", 4),
            new Table("audit_event", 4),
            new Table("saved_template", 6));

    private static final int HOLDS_SINCE = 3;

    private static final List<String> NUMBERED = List.of("job", "job_event", "audit_event");
    private static final int BATCH = 500;

    /** Restored jobs may have gone on since, so each counts as perhaps submitted, and is looked for on its cluster first. */
    private static final String HOLD =
            "update job set open_attempts = open_attempts + 1, restored_from = coalesce(restored_from, ?), lease = null, due_at = accepted_at where state in ('ACCEPTED', 'STAGING_IN')";

    /** A retry that is put back stands for its sweep again. */
    private static final String UNLIST_RETRIED =
            "update job j set listed = false where runs > 0 and listed and exists (select 1 from job k where k.first_sweep = j.first_sweep and k.sweep_round > j.sweep_round)";

    private Dump() {}

    private static Stream<String> tablesAt(int version) {
        return TABLES.stream().filter(each -> each.since() <= version).map(Table::name);
    }

    public static void write(Connection database, OutputStream stream) throws IOException {
        try {
            database.setAutoCommit(false);
            // The weakest levels at which each shows all tables as they were at one moment.
            database.setTransactionIsolation(
                    Schema.isEmbedded(database)
                            ? Connection.TRANSACTION_SERIALIZABLE
                            : Connection.TRANSACTION_REPEATABLE_READ);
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
                        rows += write(query, table, out);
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

    /** The rows of one job alone, or of a sweep and the runs that it brought, with no first line. */
    static void writeJob(Connection database, String id, Writer out) throws SQLException, IOException {
        long rows = 0;
        for (String table : List.of("job", "job_record", "job_event")) {
            // Not as a subquery, which H2 would work out again for each row.
            String ofJobs = "select t.* from job j join " + table + " t on t."
                    + (table.equals("job") ? "public_id" : "job_id") + " = j.public_id where j.";
            try (PreparedStatement query = database.prepareStatement(
                    ofJobs + "public_id = ? union all " + ofJobs + "parent_id = ? order by 1")) {
                query.setString(1, id);
                query.setString(2, id);
                rows += write(query, table, out);
            }
        }
        out.write(Json.object("rows", rows) + "\n");
    }

    static void loadJob(BufferedReader in, Connection database, String id) throws SQLException, IOException {
        database.setAutoCommit(false);
        try (PreparedStatement hold = database.prepareStatement(HOLD + " and (public_id = ? or parent_id = ?)");
                PreparedStatement unlist = database.prepareStatement(UNLIST_RETRIED)) {
            insert(in, database);
            hold.setNull(1, Types.TIMESTAMP_WITH_TIMEZONE);
            hold.setString(2, id);
            hold.setString(3, id);
            hold.executeUpdate();
            unlist.executeUpdate();
            continueNumbering(database, Integer.MAX_VALUE);
            database.commit();
        } finally {
            database.rollback();
            database.setAutoCommit(true);
        }
    }

    private static long write(PreparedStatement query, String table, Writer out) throws SQLException, IOException {
        try (ResultSet rows = query.executeQuery()) {
            Map<String, Integer> types = types(rows.getMetaData());
            out.write(Json.object("table", table, "columns", types.keySet()) + "\n");
            long count = 0;
            for (; rows.next(); count++) {
                List<Optional<?>> values = new ArrayList<>();
                for (int type : types.values()) {
                    int column = values.size() + 1;
                    values.add(
                            isTime(type)
                                    ? Optional.ofNullable(rows.getObject(column, OffsetDateTime.class))
                                            .map(OffsetDateTime::toInstant)
                                    : Optional.ofNullable(rows.getObject(column)));
                }
                out.write(Json.value(values) + "\n");
            }
            return count;
        }
    }

    /** Loads a dump into an empty database in one transaction, and then brings it up to this release. */
    public static void load(InputStream stream, Database target) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(stream, UTF_8));
        try (Connection database = target.connect()) {
            JsonObject header = next(in).asJsonObject();
            Schema schema = new Schema(target.source());
            schema.prepareEmpty(header.getInt("schema"));
            database.setAutoCommit(false);
            try {
                insert(in, database);
                if (header.getInt("schema") >= HOLDS_SINCE) {
                    hold(database, header);
                }
                continueNumbering(database, header.getInt("schema"));
                database.commit();
            } finally {
                database.rollback();
                database.setAutoCommit(true);
            }
            schema.migrate();
            if (header.getInt("schema") < HOLDS_SINCE) {
                hold(database, header);
            }
        } catch (SQLException e) {
            throw new IOException(Causes.of(e), e);
        }
    }

    private static void hold(Connection database, JsonObject header) throws SQLException {
        try (PreparedStatement hold = database.prepareStatement(HOLD)) {
            hold.setObject(1, OffsetDateTime.parse(header.getString("takenAt")));
            hold.executeUpdate();
        }
    }

    private static void insert(BufferedReader in, Connection database) throws IOException, SQLException {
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
                List<Integer> types = List.copyOf(types(none.getMetaData()).values());
                for (line = next(in); line instanceof JsonArray row; line = next(in)) {
                    for (int i = 0; i < types.size(); i++) {
                        insert.setObject(i + 1, value(row.get(i), types.get(i)));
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

    private static void continueNumbering(Connection database, int version) throws SQLException {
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

    private static @Nullable Object value(JsonValue json, int type) {
        if (json instanceof JsonString text) {
            return isTime(type) ? OffsetDateTime.parse(text.getString()) : text.getString();
        } else if (json instanceof JsonNumber number) {
            return number.longValue();
        }
        return json.equals(JsonValue.NULL) ? null : (Object) json.equals(JsonValue.TRUE);
    }

    private static boolean isTime(int type) {
        return type == Types.TIMESTAMP || type == Types.TIMESTAMP_WITH_TIMEZONE;
    }

    private static Map<String, Integer> types(ResultSetMetaData columns) throws SQLException {
        Map<String, Integer> types = new LinkedHashMap<>();
        for (int i = 1; i <= columns.getColumnCount(); i++) {
            types.put(columns.getColumnName(i).toLowerCase(Locale.ROOT), columns.getColumnType(i));
        }
        return types;
    }
}
