package berth.dispatch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.application.AuditLog;
import berth.application.Efficiency;
import berth.application.Repeat;
import berth.application.Templates;
import berth.description.JobDescription;
import berth.identity.AuditEvent;
import berth.identity.ClusterAccount;
import berth.identity.Vault;
import berth.local.LocalTransport;
import berth.persistence.Database;
import berth.persistence.Receipts;
import berth.persistence.TestDatabase;
import berth.runtime.Backup;
import berth.runtime.Restore;
import berth.scheduler.Lane;
import berth.settings.Home;
import berth.settings.Settings;
import berth.shell.Shell;
import berth.shell.ShellScheduler;
import berth.support.Postgres;
import berth.text.Json;
import berth.text.Secrets;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.configuration.FluentConfiguration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BackupTest {
    /** Never to be made again: every later release must open it. */
    private static final Path FIRST_FORMAT = Path.of("src/test/resources/backups/format-1.zip");

    @TempDir
    Path directory;

    private final HandCrankedCluster cluster = new HandCrankedCluster();

    private Home home(String name, String settings) throws IOException {
        Home home = new Home(Files.createDirectories(directory.resolve(name)));
        if (!settings.isEmpty()) {
            Files.writeString(home.settingsFile(), settings);
        }
        return home;
    }

    private static Database database(Home home) {
        return new Database(home, Settings.load(home));
    }

    private static TestDatabase open(Home home) throws IOException {
        return new TestDatabase(database(home).url(), database(home).password());
    }

    private Rig rig(Home home, TestDatabase database) {
        return new Rig(
                database,
                Settings.load(home).jobs(),
                new ShellScheduler(
                        new Shell(new LocalTransport()),
                        cluster,
                        "account",
                        directory.resolve("cluster").toString()),
                "alpha");
    }

    private Path backUp(Home home) throws IOException {
        Path file = directory.resolve(Secrets.random(8) + ".zip");
        new Backup(home, Settings.load(home)).write(file, database(home)::dump);
        return file;
    }

    private static List<String> rows(Home home) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        database(home).dump(out);
        return out.toString(UTF_8).lines().skip(1).toList();
    }

    private String accept(Rig rig) throws IOException {
        return rig.accept("name: Кремний, script: 'echo $BERTH_JOB_ID >> %s; echo 1 > out', output: out"
                .formatted(directory.resolve("marks")));
    }

    @Test
    void restoreIntoPostgresRunsNoJobASecondTime() throws IOException {
        Home old = home("old", "");
        List<String> ids = new ArrayList<>();
        Path backup;
        try (TestDatabase database = open(old);
                Rig rig = rig(old, database)) {
            ids.addAll(List.of(accept(rig), accept(rig)));
            rig.crew.submit();
            cluster.run(0);
            rig.trackAndFetch(ids.get(0));
            ids.addAll(List.of(accept(rig), accept(rig)));
            backup = backUp(old);
            // After the backup: the second and third run and are forgotten, and the fourth is queued.
            rig.crew.submit();
            cluster.run(1);
            cluster.run(2);
        }
        try (Postgres postgres = new Postgres()) {
            Home moved = home("moved", "database: {url: '" + postgres.url() + "'}");
            Restore.into(moved, backup);
            try (TestDatabase database = open(moved);
                    Rig rig = rig(moved, database)) {
                ids.add(accept(rig));
                rig.crew.submit();
                assertThat(cluster.copies).hasSize(5);
                cluster.run(3);
                cluster.run(4);
                assertThat(ids).allSatisfy(id -> {
                    assertThat(rig.trackAndFetch(id).state()).isEqualTo(JobState.SUCCEEDED);
                    assertThat(rig.files.results(id).resolve("out")).hasContent("1");
                });
            }
            assertThat(Files.readAllLines(directory.resolve("marks"))).isEqualTo(ids);
            Home back = home("back", "retention: 1d");
            Restore.into(back, backUp(moved));
            assertThat(rows(back)).isEqualTo(rows(moved));
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void restoredJobWithNoTraceRunsOnlyIfTheClusterWouldRememberIt(boolean purged) throws IOException {
        Home old = home("old", "");
        String id;
        try (TestDatabase database = open(old);
                Rig rig = rig(old, database)) {
            accept(rig);
            rig.crew.submit();
            id = accept(rig);
        }
        Home restored = home("new", "");
        Restore.into(restored, backUp(old));
        if (purged) {
            FileUtils.deleteDirectory(directory.resolve("cluster").toFile());
        }
        try (TestDatabase database = open(restored);
                Rig rig = rig(restored, database)) {
            rig.crew.submit();
            assertThat(rig.job(id).reason().code()).isEqualTo(purged ? "reason.untraceable" : "reason.queued");
            assertThat(cluster.copies).hasSize(purged ? 1 : 2);
        }
    }

    @Test
    void firstFormatOpensWhole() throws IOException {
        Home home = home("home", "");
        assertThat(Restore.into(home, FIRST_FORMAT).clusters())
                .extracting(Settings.Cluster::name)
                .containsExactly("alpha");
        assertThat(home.directory().resolve("keys/alpha")).hasContent("a stand-in for a key");
        try (TestDatabase database = open(home)) {
            List<Job> jobs = database.jobs()
                    .search(new JobStore.Search(
                            Optional.empty(), Set.of(), Optional.empty(), Optional.empty(), Optional.empty(), 10));
            assertThat(jobs)
                    .extracting(job -> job.name() + " " + job.state() + " " + job.reason())
                    .containsExactly(
                            "Waiting accepted Accepted for alpha/short.",
                            "Queued queued The scheduler has it as job 12.",
                            "Кремний succeeded The program ended with exit code 0.");
            assertThat(jobs.get(0).isSurelyUnsent()).isFalse();
            assertThat(database.history().stints(jobs.get(2).ownerId(), Instant.EPOCH))
                    .hasSize(1);
            assertThat(Efficiency.of(jobs.subList(2, 3)))
                    .get()
                    .matches(use -> use.settled() && use.cpuShare().isEmpty());
            String done = jobs.get(2).id();
            assertThat(database.jobs().events(done)).hasSize(6);
            assertThat(JobDescription.parse(database.jobs().record(done).description())
                            .inputs())
                    .hasSize(1);
            assertThat(JobFiles.namesIn(Settings.load(home).jobs().resolve(done)))
                    .containsExactly("input/si.in", "output/si.out", "output/stderr.txt", "output/stdout.txt");
        }
        assertThat(String.join("\n", rows(home))).contains("New disks");
    }

    @Test
    void restoreReplacesNothingAndRefusesADamagedFile() throws IOException {
        Home used = home("used", "");
        try (TestDatabase database = open(used)) {
            database.newUser();
        }
        List<String> before = rows(used);
        assertThatThrownBy(() -> Restore.into(used, FIRST_FORMAT)).hasMessageContaining("is in use");
        assertThat(rows(used)).isEqualTo(before);
        assertThat(used.directory().toFile().list()).containsExactlyInAnyOrder("database", "receipts");

        byte[] bytes = Files.readAllBytes(FIRST_FORMAT);
        Path cut = Files.write(directory.resolve("cut.zip"), Arrays.copyOf(bytes, bytes.length / 2));
        bytes[bytes.length / 4] ^= 1;
        Home empty = home("empty", "");
        for (Path damaged : List.of(cut, Files.write(directory.resolve("flipped.zip"), bytes))) {
            assertThatThrownBy(() -> Restore.into(empty, damaged)).hasMessageContaining("is not a whole backup");
        }
        assertThat(empty.directory()).isEmptyDirectory();
    }

    @Test
    void backupHasEveryTableButThoseOfRunningNodes() throws Exception {
        Home home = home("home", "");
        open(home).close();
        List<String> tables = new ArrayList<>();
        try (Connection connection = DriverManager.getConnection(database(home).url(), "berth", "berth");
                ResultSet all = connection.getMetaData().getTables(null, "PUBLIC", null, null)) {
            while (all.next()) {
                tables.add(all.getString("TABLE_NAME").toLowerCase(Locale.ROOT));
            }
        }
        assertThat(Stream.concat(
                        Stream.of("duty", "flyway_schema_history"),
                        rows(home).stream()
                                .flatMap(line -> Json.string(Json.parse(line).asJsonObject(), "table").stream())))
                .containsExactlyInAnyOrderElementsOf(tables);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void databaseOfTheFirstReleaseOpensAndOneOfANewerIsRefusedUntouched(boolean embedded) throws Exception {
        try (Postgres postgres = embedded ? null : new Postgres()) {
            Home home = home("home", embedded ? "" : "database: {url: '" + postgres.url() + "'}");
            Flyway.configure()
                    .dataSource(database(home).url(), "berth", "berth")
                    .target("1")
                    .load()
                    .migrate();
            try (Connection connection =
                            DriverManager.getConnection(database(home).url(), "berth", "berth");
                    Statement sql = connection.createStatement()) {
                sql.execute(Files.readString(Path.of("src/test/resources/backups/rows-of-v1.sql")));
                Home copy = home("copy", "retention: forever");
                Restore.into(copy, backUp(home));
                try (TestDatabase database = open(copy)) {
                    assertThat(database.jobs().find("sending").orElseThrow().restoredFrom())
                            .isPresent();
                }
                assertThat(rows(home).get(rows(home).size() - 2))
                        .as("a backup migrates nothing")
                        .contains("job_event");
                try (TestDatabase database = open(home)) {
                    assertThat(database.jobs().find("sending").orElseThrow().isSurelyUnsent())
                            .isFalse();
                    assertThat(database.jobs()
                                    .find("done")
                                    .orElseThrow()
                                    .reason()
                                    .text())
                            .contains("exit code 0");
                    assertThat(database.jobs().expired(Lane.shared("alpha"), Instant.now(), Instant.now(), 10))
                            .as("directories from before the retention time")
                            .isEmpty();
                }
                sql.execute("update \"flyway_schema_history\" set \"version\" = '999' where \"version\" = '2'");
                assertThatThrownBy(() -> open(home))
                        .hasMessageContaining("from a newer release")
                        .hasMessageContaining("999");
                try (ResultSet history =
                        sql.executeQuery("select count(*) from \"flyway_schema_history\" where \"version\" = '2'")) {
                    history.next();
                    assertThat(history.getInt(1)).isZero();
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void jobsFromBeforeStudiesJoinTheHistoryAndSendNoMail(boolean embedded) throws Exception {
        try (Postgres postgres = embedded ? null : new Postgres()) {
            Home home = home("home", embedded ? "" : "database: {url: '" + postgres.url() + "'}");
            FluentConfiguration flyway =
                    Flyway.configure().dataSource(database(home).url(), "berth", "berth");
            flyway.target("1").load().migrate();
            try (Connection connection =
                            DriverManager.getConnection(database(home).url(), "berth", "berth");
                    Statement sql = connection.createStatement()) {
                sql.execute(Files.readString(Path.of("src/test/resources/backups/rows-of-v1.sql")));
            }
            assertThat(flyway.target("5").load().migrate().targetSchemaVersion).isEqualTo("5");
            try (TestDatabase database = open(home)) {
                database.jobs().update("done", job -> job.remark(List.of("old"), ""));
                Function<Optional<String>, List<Job>> labelled = label -> database.jobs()
                        .search(new JobStore.Search(
                                Optional.of("u"), Set.of(), Optional.empty(), label, Optional.empty(), 10));
                assertThat(labelled.apply(Optional.empty())).hasSize(2).noneMatch(Job::isSweep);
                assertThat(labelled.apply(Optional.of("old"))).map(Job::id).containsExactly("done");
                assertThat(database.users()
                                .find("u")
                                .orElseThrow()
                                .preferences()
                                .toJson()
                                .getString("notify"))
                        .isEqualTo("never");
                assertThat(List.of(
                                database.history().unannounced(Instant.EPOCH, 10),
                                database.studies().held(),
                                database.studies().openSweeps(),
                                database.jobs().unmeasured(Lane.shared("alpha"), 10)))
                        .containsOnly(List.of());
            }
        }
    }

    @Test
    void lostRetryIsPutBackAndABackupHoldsTheWholeStudy() throws Exception {
        Home old = home("old", "");
        Receipts receipts = new Receipts(old.receipts());
        try (TestDatabase database = open(old);
                Bench bench = new Bench(database, directory);
                Connection connection =
                        DriverManager.getConnection(database(old).url(), "berth", "berth");
                Statement sql = connection.createStatement()) {
            String first = bench.finish(
                            bench.desk.submit(bench.alpha, "parameters: {N: 1..2}, " + bench.script("[ $N = 1 ]")))
                    .id();
            String retry = bench.desk.repeat(first, Repeat.RETRY, "parameters: {N: [1, 1]}");
            receipts.write(connection, retry);
            String lost = " in (select public_id from job where sweep_round = 1)";
            sql.execute(
                    "delete from job_event where job_id" + lost + "; delete from job_record where job_id" + lost
                            + "; delete from job where sweep_round = 1 and runs = 0; delete from job where sweep_round = 1; update job set listed = true where runs > 0");
            receipts.redeem(connection);
            assertThat(bench.desk.history()).containsExactly(retry);
            String after = bench.desk.submit(bench.alpha, "after: " + retry + ", " + bench.script("true"));
            bench.desk.get(Templates.class).save(Optional.empty(), "{title: t, job: {executable: x}}", false);
            Home restored = home("new", "");
            Restore.into(restored, backUp(old));
            try (TestDatabase copy = open(restored)) {
                assertThat(copy.studies().held()).map(Job::id).containsExactly(after);
                assertThat(copy.studies().runs(copy.studies().openSweeps().get(0)))
                        .map(Job::state)
                        .containsExactly(JobState.SUCCEEDED, JobState.ACCEPTED);
                assertThat(copy.templates().visibleTo(bench.desk.user)).hasSize(1);
            }
            assertThat(bench.finish(after).state()).isEqualTo(JobState.SUCCEEDED);
            assertThat(bench.marks()).hasSize(4).doesNotHaveDuplicates();
        }
    }

    @Test
    void jobThatTheEmbeddedDatabaseLostIsPutBackAndRunsOnce() throws Exception {
        Home home = home("home", "");
        Receipts receipts = new Receipts(home.receipts());
        String id;
        try (TestDatabase database = open(home);
                Rig rig = rig(home, database)) {
            id = accept(rig);
            try (Connection connection =
                            DriverManager.getConnection(database(home).url(), "berth", "berth");
                    Statement sql = connection.createStatement()) {
                receipts.write(connection, id);
                rig.crew.submit();
                sql.execute("delete from job_event; delete from job_record; delete from job");
                receipts.redeem(connection);
                receipts.redeem(connection);
            }
            cluster.run(0);
            rig.crew.submit();
            assertThat(rig.trackAndFetch(id).state()).isEqualTo(JobState.SUCCEEDED);
            assertThat(rig.timeline(id).get(0)).startsWith("Accepted");
            assertThat(cluster.copies).hasSize(1);
        }
    }

    @Test
    void authoritiesInTheHomeComeThroughAMoveAndOthersAreListed() throws IOException {
        String cluster =
                "{name: %s, scheduler: arc, login: shared, arc: {url: 'https://localhost', proxyFile: p, caDir: '%s'}}";
        Path outside = Files.createDirectories(directory.resolve("outside"));
        Home old = home(
                "old",
                "clusters: [" + cluster.formatted("a", "trusted") + ", " + cluster.formatted("b", outside) + "]");
        Path trusted = Files.createDirectories(old.directory().resolve("trusted"));
        Files.createSymbolicLink(trusted.resolve("1a2b.0"), Files.writeString(trusted.resolve("ca.pem"), "authority"));
        open(old).close();
        Path file = trusted.resolve("backup.zip");

        assertThat(new Backup(old, Settings.load(old))
                        .write(file, database(old)::dump)
                        .leftOut())
                .containsExactly(outside);

        Home moved = home("moved", "");
        Restore.into(moved, file);
        assertThat(moved.directory().resolve("trusted").toFile().listFiles())
                .hasSize(2)
                .allSatisfy(each -> assertThat(each).hasContent("authority"));
    }

    @Test
    void usersKeysAndTheAuditLogComeThroughAMove() throws IOException {
        String clusters =
                "clusters: [{name: a, scheduler: slurm, login: key, ssh: {host: localhost, user: u, keyFile: k}}]\n";
        Home old = home("old", clusters);
        ClusterAccount account;
        AuditEvent event = new AuditEvent(Instant.now(), "anna", "", AuditEvent.Action.SIGN_IN, "100%", "");
        try (TestDatabase database = open(old)) {
            account = new ClusterAccount(
                    database.newUser(), Settings.load(old).clusters().get(0), "anna");
            account.holdKey("public", "private", new Vault(Settings.load(old).keys()));
            database.accounts().put(account);
            database.audit().add(event);
        }
        Home moved = home("moved", clusters + "files: ../elsewhere");
        Settings settings = Restore.into(moved, backUp(old));
        try (TestDatabase database = open(moved)) {
            assertThat(database.accounts().find(account.id()).orElseThrow().privateKey(new Vault(settings.keys())))
                    .isEqualTo("private");
            database.audit().add(new AuditEvent(Instant.now(), "anna", "", AuditEvent.Action.SIGN_OUT, "1000", ""));
            assertThat(database.audit()
                            .search(AuditLog.search(name -> name.equals("q") ? "ANNA 0%" : "", ZoneOffset.UTC), 9))
                    .map(AuditEvent::action)
                    .containsExactly("sign-in");
        }
    }
}
