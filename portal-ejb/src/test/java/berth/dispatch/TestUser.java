package berth.dispatch;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.application.Catalogues;
import berth.application.Clusters;
import berth.application.TestBeans;
import berth.application.Transactions;
import berth.application.admin.PauseStore;
import berth.application.files.Upload;
import berth.application.files.UploadArea;
import berth.application.jobs.Advice;
import berth.application.jobs.HistoryStore;
import berth.application.jobs.Jobs;
import berth.application.jobs.Reports;
import berth.application.submit.Repeat;
import berth.application.submit.Repeats;
import berth.application.submit.Submissions;
import berth.application.submit.TemplateStore;
import berth.audit.AuditStore;
import berth.catalogue.Catalogue;
import berth.cluster.ClusterLogin;
import berth.description.JobDescription;
import berth.identity.UserStore;
import berth.identity.keys.Vault;
import berth.job.HistoryEntry;
import berth.job.Job;
import berth.job.JobId;
import berth.job.JobStore;
import berth.job.files.FileRemoval;
import berth.job.files.JobFiles;
import berth.job.files.JobInputLinker;
import berth.job.sweep.Sweep;
import berth.job.sweep.SweepProgress;
import berth.job.sweep.SweepStore;
import berth.persistence.TestDatabase;
import berth.placement.Situation;
import berth.settings.CurrentSettings;
import berth.settings.Home;
import berth.settings.Settings;
import berth.support.Example;
import berth.text.Cursor;
import berth.text.format.Yaml;
import berth.text.format.YamlNode;
import jakarta.ejb.SessionContext;
import jakarta.enterprise.event.Event;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.security.Principal;
import java.time.Clock;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadFactory;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Calls the application's real beans as one user, without a container. */
final class TestUser {
    final String userId;
    private final Map<String, TestCluster> testClusters = new LinkedHashMap<>();
    private final TestBeans beans = new TestBeans();
    private final TestDatabase database;
    private final TestCluster first;

    /**
     * @param byCluster the test cluster that stands for each cluster of the example directory. They must share one file area
     */
    TestUser(TestDatabase database, Path home, Map<String, TestCluster> byCluster) {
        this.database = database;
        userId = database.newUser();
        byCluster.values().forEach(testCluster -> testClusters.put(testCluster.name, testCluster));
        first = byCluster.values().iterator().next();
        Catalogue catalogue = Example.catalogue(ldif -> {
            for (Map.Entry<String, TestCluster> each : byCluster.entrySet()) {
                ldif = ldif.replace("EntityName: " + each.getKey(), "EntityName: " + each.getValue().name);
            }
            return ldif;
        });
        Settings settings = Settings.load(new Home(home));
        Map<String, Situation.Login> logins = testClusters.keySet().stream()
                .collect(Collectors.toMap(name -> name, name -> new Situation.Login(List.of(), Optional.empty())));
        beans.put(CurrentSettings.class, () -> settings)
                .put(Clock.class, Clock.systemUTC())
                .put(ConnectionLeases.class, new ConnectionLeases(database.nodeLeases(), Clock.systemUTC(), "node:1"))
                .put(Vault.class, new Vault(home))
                .put(ThreadFactory.class, Thread::new)
                .put(JobFiles.class, first.files)
                .put(FileRemoval.class, new FileRemoval(first.store, first.files))
                .put(
                        SweepProgress.class,
                        new SweepProgress(first.store, database.sweeps(), first.files, Clock.systemUTC(), login -> {}))
                .put(Supplier.class, () -> new JobInputLinker(first.store, database.sweeps(), first.files))
                .put(UploadArea.class, new UploadArea(home.resolve("uploads")))
                .put(JobStore.class, first.store)
                .put(SweepStore.class, database.sweeps())
                .put(HistoryStore.class, database.history())
                .put(TemplateStore.class, database.templates())
                .put(UserStore.class, database.users())
                .put(AuditStore.class, database.audit())
                .put(Transactions.class, database.transactions())
                .put(PauseStore.class, database.pauses())
                .answer(Event.class, (method, arguments) -> null)
                .answer(
                        SessionContext.class,
                        (method, arguments) ->
                                method.equals("getCallerPrincipal") ? (Principal) () -> userId : (Object) false)
                .answer(Clusters.class, (method, arguments) -> switch (method) {
                    case "logins" -> logins;
                    case "scheduler" ->
                        Optional.of(testClusters.get(((ClusterLogin) arguments[0]).cluster()).scheduler);
                    default -> throw new UnsupportedOperationException(method);
                })
                .answer(Catalogues.class, (method, arguments) -> Optional.of(catalogue));
    }

    <T> T get(Class<T> type) {
        return beans.get(type);
    }

    String submit(TestCluster on, String fields) throws IOException {
        return submit(on, fields, Map.of());
    }

    String submit(TestCluster on, String fields, Map<String, String> files) throws IOException {
        try (Upload upload = upload(files)) {
            JobDescription job =
                    JobDescription.of(Yaml.parse("{queue: '%s', %s}".formatted(on.name, fields)), upload::table);
            return advanceClocksTo(get(Submissions.class).submit(job, upload, Optional.empty(), Optional.empty()));
        }
    }

    String repeat(String id, Repeat how, String patch) throws IOException {
        return repeat(id, how, Yaml.parse(patch), Map.of());
    }

    String repeat(String id, Repeat how, YamlNode patch, Map<String, String> files) throws IOException {
        try (Upload upload = upload(files)) {
            return advanceClocksTo(get(Repeats.class).repeat(new JobId(id), how, patch, upload, Optional.empty()));
        }
    }

    /** Repeats the job as the advice proposes, as the button on its page does. */
    String followAdvice(String id, String advice) throws IOException {
        Advice offered = get(Reports.class).advice(new JobId(id), advice);
        return repeat(id, offered.how(), YamlNode.of(offered.change()), Map.of());
    }

    private Upload upload(Map<String, String> files) {
        Upload upload = get(Submissions.class).newUpload();
        files.forEach((name, text) -> upload.add(name, new ByteArrayInputStream(text.getBytes(UTF_8))));
        return upload;
    }

    /** Jobs are accepted by the real clock, which the test clusters' clocks must not be behind. */
    private String advanceClocksTo(HistoryEntry job) {
        testClusters.values().stream()
                .map(testCluster -> testCluster.clock)
                .filter(clock -> clock.instant().isBefore(job.acceptedAt().plusMillis(1)))
                .forEach(clock -> clock.pass(Duration.ofMillis(
                        Duration.between(clock.instant(), job.acceptedAt()).toMillis() + 2)));
        return job.id();
    }

    /** Runs each step once. The SweepProgress is a new one each time, as after a restart of the portal. */
    void runSteps() {
        Runnable sweeps =
                () -> new SweepProgress(first.store, database.sweeps(), first.files, first.clock, login -> {}).step();
        sweeps.run();
        for (TestCluster testCluster : testClusters.values()) {
            testCluster.clock.pass(Duration.ofSeconds(2));
            testCluster.steps.submit();
            testCluster.steps.upload();
            testCluster.trackAndFetch();
            testCluster.steps.measure();
        }
        sweeps.run();
    }

    HistoryEntry entry(String id) {
        return first.store.find(id).orElseThrow();
    }

    Sweep sweep(String id) {
        return entry(id).asSweep().orElseThrow();
    }

    Job job(String id) {
        return first.job(id);
    }

    List<Job> runs(String id) {
        return get(Jobs.class).runs(new JobId(id), new SweepStore.Selection.All(), 0, Integer.MAX_VALUE);
    }

    String file(String id, String path) throws IOException {
        return get(Jobs.class).file(new JobId(id), path).tail(1 << 16);
    }

    List<String> history() {
        return get(Jobs.class).list(Jobs.Filter.of(name -> ""), Optional.empty(), Cursor.NEWEST, 100).jobs().stream()
                .map(HistoryEntry::id)
                .toList();
    }
}
