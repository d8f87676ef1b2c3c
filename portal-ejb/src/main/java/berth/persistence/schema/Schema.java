package berth.persistence.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.text.Causes;
import berth.text.InvalidInput;
import berth.text.Log;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Comparator;
import java.util.Objects;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.apache.commons.io.IOUtils;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.api.MigrationInfo;
import org.flywaydb.core.api.MigrationInfoService;
import org.flywaydb.core.api.MigrationVersion;
import org.flywaydb.core.api.configuration.FluentConfiguration;
import org.flywaydb.database.postgresql.PostgreSQLConfigurationExtension;

/** The tables of a database, and the migrations that make them. */
record Schema(DataSource database) {
    private FluentConfiguration flyway(MigrationInfoService migrations) {
        try (Connection connection = database.getConnection()) {
            if (Engine.of(connection) != Engine.SQLITE) {
                return standard();
            }
        } catch (SQLException e) {
            throw new FlywayException(Causes.of(e), e);
        }
        return standard()
                .resourceProvider(new SqliteMigrations(Stream.of(migrations.all())
                        .filter(each -> each.getState().isResolved())
                        .map(MigrationInfo::getScript)
                        .toList()));
    }

    private FluentConfiguration standard() {
        FluentConfiguration flyway = Flyway.configure(Schema.class.getClassLoader())
                .dataSource(database)
                .failOnMissingLocations(true);
        // A lock that is held in a transaction would be ended as idle during a long migration.
        flyway.getConfigurationExtension(PostgreSQLConfigurationExtension.class).setTransactionalLock(false);
        return flyway;
    }

    /** @throws InvalidInput if it is from a newer release, before anything is changed */
    void check() {
        check(standard().load().info());
    }

    private static void check(MigrationInfoService migrations) {
        Stream.of(migrations.applied())
                .map(MigrationInfo::getVersion)
                .filter(Objects::nonNull)
                .max(Comparator.naturalOrder())
                .ifPresent(
                        version -> refuseNewer(migrations, version.getMajor().intValue(), "settings.newer-database"));
    }

    void migrate() {
        MigrationInfoService migrations = standard().load().info();
        check(migrations);
        flyway(migrations).load().migrate();
        indexSearches();
        guideSqlitePlanner();
    }

    private void guideSqlitePlanner() {
        try (Connection connection = database.getConnection();
                Statement statement = connection.createStatement()) {
            if (Engine.of(connection) == Engine.SQLITE) {
                // The script is one transaction, since other connections read the statistics when they see the table
                // appear.
                statement.executeUpdate("begin;\n"
                        + IOUtils.resourceToString("db/sqlite-statistics.sql", UTF_8, Schema.class.getClassLoader())
                        + "commit;");
            }
        } catch (SQLException | IOException e) {
            throw new FlywayException(Causes.of(e), e);
        }
    }

    /** The index is not made by a migration, since only PostgreSQL has such an index, and a site may withhold the extension. Searches are right without it. */
    private void indexSearches() {
        try (Connection connection = database.getConnection();
                Statement statement = connection.createStatement()) {
            if (Engine.of(connection) == Engine.POSTGRESQL && !hasSearchIndex(statement)) {
                int deadline = connection.getNetworkTimeout();
                connection.setNetworkTimeout(Runnable::run, 0);
                try {
                    statement.execute("create extension if not exists pg_trgm");
                    // The index's pending list is kept short, because each search reads all of it.
                    statement.execute(
                            "create index if not exists job_search on job using gin (search_text gin_trgm_ops) with (gin_pending_list_limit = 128)");
                } finally {
                    connection.setNetworkTimeout(Runnable::run, deadline);
                }
            }
        } catch (SQLException e) {
            new Log(Schema.class)
                    .warn(
                            "Searches in a long history will be slow, for want of an index with pg_trgm: {}",
                            Causes.of(e));
        }
    }

    /** Even with "if not exists", the statement would lock the jobs against other nodes. */
    private static boolean hasSearchIndex(Statement statement) throws SQLException {
        try (ResultSet found = statement.executeQuery("select 1 where to_regclass('job_search') is not null")) {
            return found.next();
        }
    }

    /** Makes the tables as they were at a version, in a database that has no user. */
    void prepareEmpty(int version) throws SQLException {
        MigrationInfoService migrations = standard().load().info();
        refuseNewer(migrations, version, "backup.newer");
        check(migrations);
        MigrationInfo current = migrations.current();
        if (current != null && (hasUsers() || current.getVersion().getMajor().intValue() > version)) {
            throw InvalidInput.of("database", "backup.not-empty");
        }
        migrateTo(version);
    }

    void migrateTo(int version) {
        flyway(standard().load().info())
                .target(MigrationVersion.fromVersion(Integer.toString(version)))
                .load()
                .migrate();
    }

    private static void refuseNewer(MigrationInfoService migrations, int version, String code) {
        int known = Stream.of(migrations.all())
                .filter(each -> each.getState().isResolved())
                .mapToInt(each -> each.getVersion().getMajor().intValue())
                .max()
                .orElse(0);
        if (version > known) {
            throw InvalidInput.of("", code, version, known);
        }
    }

    private boolean hasUsers() throws SQLException {
        try (Connection connection = database.getConnection();
                Statement query = connection.createStatement();
                ResultSet users = query.executeQuery("select 1 from portal_user")) {
            return users.next();
        }
    }

    static int versionOf(Connection connection) throws SQLException {
        try (Statement query = connection.createStatement();
                ResultSet version =
                        query.executeQuery("select max(cast(\"version\" as integer)) from \"flyway_schema_history\"")) {
            version.next();
            return version.getInt(1);
        }
    }
}
