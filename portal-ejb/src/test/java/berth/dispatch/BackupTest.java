package berth.dispatch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.application.admin.AuditLog;
import berth.application.jobs.Efficiency;
import berth.application.submit.Repeat;
import berth.application.submit.Templates;
import berth.audit.AuditEvent;
import berth.batch.ShellScheduler;
import berth.cluster.ClusterLogin;
import berth.description.JobDescription;
import berth.identity.keys.ClusterAccount;
import berth.identity.keys.Vault;
import berth.job.HistoryEntry;
import berth.job.Job;
import berth.job.JobState;
import berth.job.JobStore;
import berth.job.files.JobFiles;
import berth.local.LocalTransport;
import berth.persistence.TestDatabase;
import berth.persistence.schema.Database;
import berth.runtime.maintenance.Backup;
import berth.runtime.maintenance.Restore;
import berth.settings.Home;
import berth.settings.Settings;
import berth.shell.Shell;
import berth.support.Postgres;
import berth.text.Cursor;
import berth.text.Secrets;
import berth.text.format.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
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
    /** This fixture must not be regenerated, because every later release has to open it. */
    private static final Path FIRST_FORMAT = Path.of("src/test/resources/backups/format-1.zip");

    @TempDir
    Path directory;

    private final ManualBatchSystem batchSystem = new ManualBatchSystem();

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
        database(home).prepare();
        return new TestDatabase(database(home).url());
    }

    private TestCluster testCluster(Home home, TestDatabase database) {
        return new TestCluster(
                database,
                Settings.load(home).jobs(),
                new ShellScheduler(
                        new Shell(new LocalTransport()),
                        batchSystem,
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

    private String accept(TestCluster testCluster) throws IOException {
        return testCluster.accept("name: Кремний, script: 'echo $BERTH_JOB_ID >> %s; echo 1 > out', output: out"
                .formatted(directory.resolve("marks")));
    }

    @Test
    void restoreIntoPostgresRunsNoJobASecondTime() throws IOException {
        Home old = home("old", "");
        List<String> ids = new ArrayList<>();
        Path backup;
        try (TestDatabase database = open(old);
                TestCluster testCluster = testCluster(old, database)) {
            ids.addAll(List.of(accept(testCluster), accept(testCluster)));
            testCluster.steps.submit();
            batchSystem.run(0);
            testCluster.trackAndFetch(ids.get(0));
            ids.addAll(List.of(accept(testCluster), accept(testCluster)));
            backup = backUp(old);
            // After the backup, the second and third jobs run and the scheduler forgets them, and the fourth is queued.
            testCluster.steps.submit();
            batchSystem.run(1);
            batchSystem.run(2);
        }
        try (Postgres postgres = new Postgres()) {
            Home moved = home("moved", "database: {url: '" + postgres.url() + "'}");
            Restore.into(moved, backup);
            try (TestDatabase database = open(moved);
                    TestCluster testCluster = testCluster(moved, database)) {
                ids.add(accept(testCluster));
                testCluster.steps.submit();
                assertThat(batchSystem.copies).hasSize(5);
                batchSystem.run(3);
                batchSystem.run(4);
                assertThat(ids).isNotEmpty().allSatisfy(id -> {
                    assertThat(testCluster.trackAndFetch(id).state()).isEqualTo(JobState.SUCCEEDED);
                    assertThat(testCluster.files.results(id).resolve("out")).hasContent("1");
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
                TestCluster testCluster = testCluster(old, database)) {
            accept(testCluster);
            testCluster.steps.submit();
            id = accept(testCluster);
        }
        Home restored = home("new", "");
        Restore.into(restored, backUp(old));
        if (purged) {
            FileUtils.deleteDirectory(directory.resolve("cluster").toFile());
        }
        try (TestDatabase database = open(restored);
                TestCluster testCluster = testCluster(restored, database)) {
            testCluster.steps.submit();
            assertThat(testCluster.job(id).reason().code()).isEqualTo(purged ? "reason.untraceable" : "reason.queued");
            assertThat(batchSystem.copies).hasSize(purged ? 1 : 2);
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
            List<Job> jobs = database
                    .jobs()
                    .search(new JobStore.Search(
                            Optional.empty(),
                            Optional.empty(),
                            Set.of(),
                            Optional.empty(),
                            Optional.empty(),
                            Cursor.NEWEST,
                            10))
                    .stream()
                    .map(entry -> entry.asJob().orElseThrow())
                    .toList();
            assertThat(jobs)
                    .extracting(job -> job.name() + " " + job.state() + " " + job.reason())
                    .containsExactly(
                            "Waiting accepted Accepted for alpha/short.",
                            "Queued queued The scheduler has it as job 12.",
                            "Кремний succeeded The program ended with exit code 0.");
            assertThat(jobs.get(0).isSurelyUnsent()).isFalse();
            assertThat(database.history().coreTimes(jobs.get(2).ownerId(), Instant.EPOCH))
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
        assertThat(used.directory().toFile().list())
                .containsExactlyInAnyOrder("database", "local", "log", "server", "sources");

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
                ResultSet all = connection.getMetaData().getTables(null, null, null, new String[] {"TABLE"})) {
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

    /** The embedded database of earlier releases was H2. */
    private static String earlierUrl(Home home) {
        return database(home).isEmbedded()
                ? "jdbc:h2:file:" + home.database().resolve("berth")
                : database(home).url();
    }

    private static FluentConfiguration fillAsTheFirstRelease(Home home) throws Exception {
        FluentConfiguration flyway = Flyway.configure().dataSource(earlierUrl(home), "berth", "berth");
        flyway.target("1").load().migrate();
        try (Connection connection = DriverManager.getConnection(earlierUrl(home), "berth", "berth");
                Statement sql = connection.createStatement()) {
            sql.execute(Files.readString(Path.of("src/test/resources/backups/rows-of-v1.sql")));
        }
        return flyway;
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void databaseOfTheFirstReleaseOpensAndOneOfANewerIsRefusedUntouched(boolean embedded) throws Exception {
        try (Postgres postgres = embedded ? null : new Postgres()) {
            Home home = home("home", embedded ? "" : "database: {url: '" + postgres.url() + "'}");
            fillAsTheFirstRelease(home);
            Home copy = home("copy", "retention: forever");
            Restore.into(copy, backUp(home));
            try (TestDatabase database = open(copy)) {
                assertThat(database.jobs()
                                .findJob("sending")
                                .orElseThrow()
                                .attempt()
                                .restoredFrom())
                        .isPresent();
            }
            try (Connection earlier = DriverManager.getConnection(earlierUrl(home), "berth", "berth");
                    ResultSet version = earlier.createStatement()
                            .executeQuery("select max(\"version\") from \"flyway_schema_history\"")) {
                version.next();
                assertThat(version.getString(1)).as("a backup migrates nothing").isEqualTo("1");
            }
            try (TestDatabase database = open(home)) {
                assertThat(database.jobs().findJob("sending").orElseThrow().isSurelyUnsent())
                        .isFalse();
                assertThat(database.jobs().find("done").orElseThrow().reason().text())
                        .contains("exit code 0");
                assertThat(database.jobs().expired(ClusterLogin.shared("alpha"), Instant.now(), Instant.now(), 10))
                        .as("directories from before the retention time")
                        .isEmpty();
            }
            try (Connection connection =
                            DriverManager.getConnection(database(home).url(), "berth", "berth");
                    Statement sql = connection.createStatement()) {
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
            FluentConfiguration flyway = fillAsTheFirstRelease(home);
            assertThat(flyway.target("5").load().migrate().targetSchemaVersion).isEqualTo("5");
            try (TestDatabase database = open(home)) {
                database.jobs().update("done", job -> job.remark(List.of("old"), ""));
                Function<Optional<String>, List<HistoryEntry>> labelled = label -> database.jobs()
                        .search(new JobStore.Search(
                                Optional.of("u"),
                                Optional.empty(),
                                Set.of(),
                                Optional.empty(),
                                label,
                                Cursor.NEWEST,
                                10));
                assertThat(labelled.apply(Optional.empty())).hasSize(2).noneMatch(HistoryEntry::isSweep);
                assertThat(labelled.apply(Optional.of("old")))
                        .map(HistoryEntry::id)
                        .containsExactly("done");
                assertThat(database.users()
                                .find("u")
                                .orElseThrow()
                                .preferences()
                                .notifyOn())
                        .isEqualTo("never");
                assertThat(List.of(
                                database.history().unannounced(Instant.EPOCH, 10),
                                database.sweeps().held(),
                                database.sweeps().openSweeps(),
                                database.jobs().unmeasured(ClusterLogin.shared("alpha"), 10)))
                        .containsOnly(List.of());
            }
        }
    }

    @Test
    void backupHoldsTheWholeStudy() throws Exception {
        Home old = home("old", "");
        try (TestDatabase database = open(old);
                TwoClusters twoClusters = new TwoClusters(database, directory)) {
            String first = twoClusters
                    .finish(twoClusters.testUser.submit(
                            twoClusters.alpha, "parameters: {N: 1..2}, " + twoClusters.script("[ $N = 1 ]")))
                    .id();
            String retry = twoClusters.testUser.repeat(first, Repeat.RETRY, "parameters: {N: [1, 1]}");
            String after = twoClusters.testUser.submit(
                    twoClusters.alpha, "after: " + retry + ", " + twoClusters.script("true"));
            twoClusters.testUser.get(Templates.class).save(Optional.empty(), "{title: t, job: {executable: x}}", false);
            Home restored = home("new", "");
            Restore.into(restored, backUp(old));
            try (TestDatabase copy = open(restored)) {
                assertThat(copy.sweeps().held()).map(HistoryEntry::id).containsExactly(after);
                assertThat(copy.sweeps().runs(copy.sweeps().openSweeps().get(0)))
                        .map(Job::state)
                        .containsExactly(JobState.SUCCEEDED, JobState.ACCEPTED);
                assertThat(copy.templates().visibleTo(twoClusters.testUser.userId))
                        .hasSize(1);
            }
            assertThat(twoClusters.finish(after).state()).isEqualTo(JobState.SUCCEEDED);
            assertThat(twoClusters.startedJobs()).hasSize(4).doesNotHaveDuplicates();
        }
    }

    @Test
    void jobFilesKeepTheirModesAndTimesThroughAMove() throws IOException {
        Home old = home("old", "");
        open(old).close();
        Path program = Files.writeString(
                Files.createDirectories(Settings.load(old).jobs().resolve("j/output"))
                        .resolve("run"),
                "echo");
        FileTime written = FileTime.from(Instant.parse("2024-03-01T10:00:01.5Z"));
        Files.setLastModifiedTime(
                Files.setPosixFilePermissions(program, PosixFilePermissions.fromString("rwxr-x---")), written);

        Path jobs = Restore.into(home("moved", ""), backUp(old)).jobs();
        assertThat(Files.getLastModifiedTime(jobs.resolve("j/output/run"))).isEqualTo(written);
        assertThat(Files.getPosixFilePermissions(jobs.resolve("j/output/run")))
                .isEqualTo(PosixFilePermissions.fromString("rwxr-x---"));
        assertThat(Files.getPosixFilePermissions(jobs)).isEqualTo(PosixFilePermissions.fromString("rwx------"));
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
        AuditEvent event = new AuditEvent(Instant.now(), "anna", "", AuditEvent.Action.SIGN_IN, "100%", "Кремний");
        try (TestDatabase database = open(old)) {
            account = new ClusterAccount(
                    database.newUser(), Settings.load(old).clusters().get(0), "anna");
            account.setKey("public", "private", new Vault(Settings.load(old).keys()));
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
                            .search(
                                    AuditLog.search(name -> name.equals("q") ? "ANNA 0% кРЕМНИЙ" : "", ZoneOffset.UTC),
                                    9))
                    .map(AuditEvent::action)
                    .containsExactly("sign-in");
        }
    }
}
