package berth.application;

import berth.application.admin.PauseStore;
import berth.application.files.Upload;
import berth.application.files.UploadArea;
import berth.application.jobs.HistoryStore;
import berth.application.submit.Submissions;
import berth.audit.AuditStore;
import berth.batch.ShellScheduler;
import berth.catalogue.Catalogue;
import berth.description.JobDescription;
import berth.dispatch.ConnectionLeases;
import berth.identity.User;
import berth.identity.UserStore;
import berth.identity.keys.Vault;
import berth.job.HistoryEntry;
import berth.job.JobStore;
import berth.job.files.FileRemoval;
import berth.job.files.JobFiles;
import berth.job.files.JobInputLinker;
import berth.job.sweep.SweepProgress;
import berth.job.sweep.SweepStore;
import berth.local.LocalTransport;
import berth.persistence.TestDatabase;
import berth.placement.Situation;
import berth.scheduler.Scheduler;
import berth.settings.CurrentSettings;
import berth.settings.Home;
import berth.settings.Settings;
import berth.settings.cluster.BatchSettings;
import berth.shell.Shell;
import berth.slurm.Slurm;
import berth.support.Example;
import berth.text.Cursor;
import berth.text.Secrets;
import jakarta.ejb.SessionContext;
import jakarta.enterprise.event.Event;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.security.Principal;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The application's real beans on a real database, for several users. Jobs are accepted for the example's clusters, and
 * never dispatched.
 */
public final class TestPortal {
    public final TestBeans beans = new TestBeans();
    public final JobFiles files;

    private final TestDatabase database;
    private static final ThreadLocal<User> SIGNED_IN = new ThreadLocal<>();

    /** @param transactions lets a test delay or fail the transaction of a request */
    public TestPortal(TestDatabase database, Path home, Transactions transactions) {
        this.database = database;
        files = new JobFiles(home.resolve("jobs"));
        Settings settings = Settings.load(new Home(home));
        Catalogue catalogue = Example.catalogue();
        Scheduler scheduler = new ShellScheduler(
                new Shell(new LocalTransport()),
                new Slurm(null, BatchSettings.PLAIN, Duration.ZERO),
                "account",
                "~/berth");
        Situation.Login login = new Situation.Login(List.of(), Optional.empty());
        JobStore store = database.jobs();
        SweepStore sweeps = database.sweeps();
        Clock clock = Clock.systemUTC();
        beans.put(CurrentSettings.class, () -> settings)
                .put(Clock.class, clock)
                .put(JobFiles.class, files)
                .put(UploadArea.class, new UploadArea(home.resolve("uploads")))
                .put(FileRemoval.class, new FileRemoval(store, files))
                .put(SweepProgress.class, new SweepProgress(store, sweeps, files, clock, any -> {}))
                .put(Supplier.class, () -> new JobInputLinker(store, sweeps, files))
                .put(JobStore.class, store)
                .put(SweepStore.class, sweeps)
                .put(HistoryStore.class, database.history())
                .put(UserStore.class, database.users())
                .put(AuditStore.class, database.audit())
                .put(PauseStore.class, database.pauses())
                .put(ConnectionLeases.class, new ConnectionLeases(database.nodeLeases(), clock, "node:1"))
                .put(Vault.class, new Vault(home))
                .put(Transactions.class, transactions)
                .answer(Event.class, (method, arguments) -> null)
                .answer(Catalogues.class, (method, arguments) -> Optional.of(catalogue))
                .answer(Clusters.class, (method, arguments) -> switch (method) {
                    case "logins" -> Map.of("alpha", login, "beta", login);
                    case "scheduler" -> Optional.of(scheduler);
                    default -> throw new UnsupportedOperationException(method);
                })
                .answer(SessionContext.class, (method, arguments) -> switch (method) {
                    case "getCallerPrincipal" ->
                        (Principal) () -> SIGNED_IN.get().id();
                    case "isCallerInRole" -> SIGNED_IN.get().roles().contains((String) arguments[0]);
                    default -> throw new UnsupportedOperationException(method);
                });
    }

    public User newUser(boolean admin) {
        User user = new User(Secrets.random(8), admin, Instant.now());
        database.users().add(user);
        return user;
    }

    /** Makes this user the caller of everything that this thread does next. */
    public void signIn(User user) {
        SIGNED_IN.set(user);
    }

    public HistoryEntry submit(User user, String description) throws IOException {
        signIn(user);
        Submissions submissions = beans.get(Submissions.class);
        try (Upload upload = submissions.newUpload()) {
            upload.add("data", new ByteArrayInputStream(new byte[3]));
            return submissions.submit(JobDescription.parse(description), upload, Optional.empty(), Optional.empty());
        }
    }

    /** Returns the action and the detail of each audit event about this subject, the newest first. */
    public List<String> auditOf(String subject) {
        AuditStore.Search search = new AuditStore.Search(
                List.of(subject),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Cursor.NEWEST);
        return database.audit().search(search, 100).stream()
                .map(event -> event.action() + " by " + event.actor() + ": " + event.detail())
                .toList();
    }
}
