package berth.persistence.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.identity.User;
import berth.job.HistoryEntry;
import berth.job.Job;
import berth.job.JobState;
import berth.persistence.TestDatabase;
import berth.runtime.maintenance.Restore;
import berth.settings.Home;
import berth.settings.Settings;
import berth.support.ChildJvm;
import berth.support.Postgres;
import berth.support.ReleasedHome;
import berth.support.Sql;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class H2UpgradeTest {
    @TempDir
    Path directory;

    /** What {@code berth serve} does before it starts the server. */
    public static void main(String[] arguments) throws IOException {
        database(new Home(Path.of(arguments[0]))).prepare();
    }

    private static Database database(Home home) {
        return new Database(home, Settings.load(home));
    }

    private Home released(String name) throws IOException {
        Home home = new Home(ReleasedHome.unpack(directory.resolve(name)));
        // The settings name files of the test bed, which these tests do not need.
        Files.delete(home.settingsFile());
        return home;
    }

    private static List<String> rows(Home home) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        database(home).dump(out);
        return out.toString(UTF_8).lines().skip(1).toList();
    }

    private static void changeH2(Home home, String sql) throws SQLException {
        try (Connection h2 = DriverManager.getConnection(
                        "jdbc:h2:file:" + home.database().resolve("berth"), "berth", "berth");
                Statement statement = h2.createStatement()) {
            statement.execute(sql);
        }
    }

    @Test
    void everyRowComesThroughAndTheOldFileIsKeptUnchanged() throws IOException {
        Home home = released("home");
        byte[] old = Files.readAllBytes(home.database().resolve("berth.mv.db"));
        List<String> before = rows(home);
        assertThat(before).hasSizeGreaterThan(150);
        assertThat(home.database().resolve("berth.mv.db"))
                .as("a backup changes nothing")
                .hasBinaryContent(old);

        database(home).prepare();
        assertThat(rows(home)).containsExactlyInAnyOrderElementsOf(before);
        assertThat(home.database().resolve("before-upgrade.mv.db")).hasBinaryContent(old);
        assertThat(home.receipts()).doesNotExist();
        assertThatThrownBy(() -> changeH2(home, "select 1"))
                .as("the earlier release does not start empty")
                .isInstanceOf(SQLException.class);

        try (TestDatabase database = new TestDatabase(database(home).url())) {
            String id = ReleasedHome.job("succeeded");
            assertThat(database.jobs().find(id).orElseThrow().acceptedAt())
                    .isEqualTo(ReleasedHome.ANSWERS.getJsonObject("/jobs/" + id).getString("acceptedAt"));
            database.newUser();
        }
        List<String> later = rows(home);
        database(home).prepare();
        assertThat(rows(home)).as("the next start converts nothing").isEqualTo(later);
    }

    @ParameterizedTest
    @ValueSource(strings = {"h2-copy/berth.mv.db", "upgrade/berth.db", "upgrade/after.jsonl", "before-upgrade.mv.db"})
    void upgradeThatIsKilledBeginsAgain(String killOnceThisExists) throws Exception {
        List<String> before = rows(released("untouched"));
        Home home = released("home");
        Process upgrade =
                ChildJvm.start(H2UpgradeTest.class, directory, home.directory().toString());
        while (upgrade.isAlive() && !Files.exists(home.database().resolve(killOnceThisExists))) {
            Thread.onSpinWait();
        }
        assertThat(upgrade.destroyForcibly().waitFor()).as("killed by signal 9").isEqualTo(137);

        database(home).prepare();
        assertThat(rows(home)).containsExactlyInAnyOrderElementsOf(before);
        assertThat(home.database().toFile().list())
                .contains("berth.db", "before-upgrade.mv.db")
                .doesNotContain("upgrade", "h2-copy");
    }

    @Test
    void upgradeThatStoppedJustBeforeItsLastRenameBeginsAgain() throws Exception {
        Home home = released("home");
        List<String> before = rows(home);
        database(home).prepare();
        Files.delete(home.database().resolve("berth.db"));

        database(home).prepare();
        assertThat(rows(home)).containsExactlyInAnyOrderElementsOf(before);
    }

    @Test
    void jobsThatH2LostArePutBackFromTheirReceipts() throws Exception {
        Home home = released("home");
        String job = ReleasedHome.job("queued");
        String lost = " in (select public_id from job where sweep_round = 1 or public_id = '" + job + "')";
        changeH2(
                home,
                "delete from job_event where job_id" + lost + "; delete from job_record where job_id" + lost
                        + "; delete from job where runs = 0 and public_id" + lost
                        + "; delete from job where sweep_round = 1; update job set listed = true where runs > 0");

        database(home).prepare();
        try (TestDatabase database = new TestDatabase(database(home).url())) {
            assertThat(database.jobs().findJob(job).orElseThrow().isSurelyUnsent())
                    .as("it is looked for on its cluster first")
                    .isFalse();
            assertThat(database.jobs()
                            .find(ReleasedHome.job("sweep"))
                            .orElseThrow()
                            .isListed())
                    .isFalse();
            assertThat(database.sweeps()
                            .runs(database.jobs()
                                    .find(ReleasedHome.job("retry"))
                                    .flatMap(HistoryEntry::asSweep)
                                    .orElseThrow()))
                    .map(Job::round)
                    .containsExactly(0, 0, 1);
        }
    }

    @Test
    void damagedFileOrASecondDatabaseStopsTheStartAndChangesNothing() throws IOException {
        Home damaged = released("damaged");
        Path file = Files.writeString(damaged.database().resolve("berth.mv.db"), "x".repeat(20_000));
        assertThatThrownBy(database(damaged)::prepare).hasMessageContaining("cannot be read, and is unchanged");
        assertThat(Files.size(file)).isEqualTo(20_000);
        assertThat(damaged.database().resolve("berth.db")).doesNotExist();
        assertThat(damaged.receipts()).isNotEmptyDirectory();

        Home both = released("both");
        new TestDatabase(database(both).url()).close();
        assertThatThrownBy(database(both)::prepare).hasMessageContaining("two databases");
    }

    @Test
    void restoreDoesNotHideTheDatabaseOfAnEarlierRelease() throws IOException {
        Home home = released("home");
        Files.writeString(home.settingsFile(), "retention: forever");
        assertThatThrownBy(() -> Restore.into(home, ReleasedHome.BACKUP)).hasMessageContaining("is in use");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void backupOfTheReleaseOpensWhole(boolean embedded) throws Exception {
        try (Postgres postgres = embedded ? null : new Postgres()) {
            Home home = new Home(Files.createDirectories(directory.resolve("restored")));
            Files.writeString(
                    home.settingsFile(), embedded ? "retention: forever" : "database: {url: '" + postgres.url() + "'}");
            Path jobs = Restore.into(home, ReleasedHome.BACKUP).jobs();
            try (TestDatabase database = new TestDatabase(database(home).url())) {
                for (JobState state : JobState.values()) {
                    String id = ReleasedHome.job(state.toString());
                    assertThat(database.jobs().find(id).orElseThrow().state()).isEqualTo(state);
                    assertThat(database.jobs().events(id))
                            .hasSameSizeAs(ReleasedHome.ANSWERS
                                    .getJsonObject("/jobs/" + id)
                                    .getJsonArray("events"));
                }
                assertThat(database.users().all()).map(User::name).containsExactly("admin", "anna", "boris");
                String largest = " from job group by owner_id order by sum(sent_bytes + fetched_bytes) desc, owner_id";
                String url = database(home).url();
                assertThat(database.jobs()
                                .bytesOf(Sql.firstColumn(url, "select owner_id" + largest)
                                        .get(0)))
                        .isPositive()
                        .isEqualTo(
                                Long.parseLong(Sql.firstColumn(url, "select sum(sent_bytes + fetched_bytes)" + largest)
                                        .get(0)));
                assertThat(database.templates()
                                .visibleTo(database.users()
                                        .named("anna")
                                        .orElseThrow()
                                        .id()))
                        .hasSize(2);
            }
            assertThat(jobs.resolve(ReleasedHome.job("succeeded") + "/output/si.out"))
                    .hasContent("ecut = 30\nSi 14\n");
        }
    }
}
