package berth.persistence;

import berth.text.InvalidInput;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Comparator;
import java.util.Objects;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.MigrationInfo;
import org.flywaydb.core.api.MigrationVersion;
import org.flywaydb.core.api.configuration.FluentConfiguration;
import org.flywaydb.database.postgresql.PostgreSQLConfigurationExtension;

/** The tables of a database, and the migrations that make them. */
record Schema(DataSource database) {
    private FluentConfiguration flyway() {
        FluentConfiguration flyway = Flyway.configure(Schema.class.getClassLoader())
                .dataSource(database)
                .failOnMissingLocations(true);
        // A lock that is held in a transaction would be ended as idle during a long migration.
        flyway.getConfigurationExtension(PostgreSQLConfigurationExtension.class).setTransactionalLock(false);
        return flyway;
    }

    /** @throws InvalidInput if it is from a newer release, before anything is changed */
    void check() {
        Stream.of(flyway().load().info().applied())
                .map(MigrationInfo::getVersion)
                .filter(Objects::nonNull)
                .max(Comparator.naturalOrder())
                .ifPresent(version -> refuseNewer(version.getMajor().intValue(), "settings.newer-database"));
    }

    void migrate() {
        check();
        flyway().load().migrate();
    }

    /** Makes the tables as they were at a version, in a database that has no user. */
    void prepareEmpty(int version) throws SQLException {
        refuseNewer(version, "backup.newer");
        check();
        MigrationInfo current = flyway().load().info().current();
        if (current != null && (hasUsers() || current.getVersion().getMajor().intValue() > version)) {
            throw InvalidInput.of("database", "backup.not-empty");
        }
        flyway().target(MigrationVersion.fromVersion(Integer.toString(version)))
                .load()
                .migrate();
    }

    private void refuseNewer(int version, String code) {
        int known = Stream.of(flyway().load().info().all())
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

    static boolean isEmbedded(Connection connection) throws SQLException {
        return connection.getMetaData().getDatabaseProductName().equals("H2");
    }
}
