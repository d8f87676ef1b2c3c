package berth.persistence;

import berth.application.Transactions;
import berth.application.admin.Pause;
import berth.application.admin.PauseStore;
import berth.application.jobs.HistoryStore;
import berth.application.projects.Project;
import berth.application.projects.ProjectStore;
import berth.application.submit.SavedTemplate;
import berth.application.submit.TemplateStore;
import berth.audit.AuditEvent;
import berth.audit.AuditStore;
import berth.dispatch.DueWork;
import berth.dispatch.NodeLease;
import berth.dispatch.NodeLeaseStore;
import berth.identity.ApiToken;
import berth.identity.User;
import berth.identity.UserStore;
import berth.identity.keys.ClusterAccount;
import berth.identity.keys.ClusterAccountStore;
import berth.job.HistoryEntry;
import berth.job.Job;
import berth.job.JobEvent;
import berth.job.JobRecord;
import berth.job.JobStore;
import berth.job.attempt.ClosedAttempt;
import berth.job.results.ResultStore;
import berth.job.sweep.Sweep;
import berth.job.sweep.SweepStore;
import berth.persistence.schema.Database;
import berth.text.Secrets;
import com.zaxxer.hikari.HikariDataSource;
import jakarta.persistence.EntityManager;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.hibernate.SessionFactory;
import org.hibernate.boot.model.naming.CamelCaseToUnderscoresNamingStrategy;
import org.hibernate.boot.model.naming.ImplicitNamingStrategyComponentPathImpl;
import org.hibernate.cfg.Configuration;

/** The real stores and migrations without a container: each call gets the transaction that the container would give it. */
public final class TestDatabase implements AutoCloseable {
    private final SessionFactory sessions;
    private final String url;
    private final Lock turn = new ReentrantLock(true);
    private final Set<String> statements = ConcurrentHashMap.newKeySet();
    private boolean temporary;

    private final HikariDataSource pool = new HikariDataSource();

    private static final ThreadLocal<EntityManager> CURRENT = new ThreadLocal<>();

    /** An empty embedded database, which closing it deletes. */
    public TestDatabase() {
        this(Database.embeddedUrl(temporaryDirectory().resolve(Database.FILE)));
        temporary = true;
    }

    private static Path temporaryDirectory() {
        try {
            return Files.createTempDirectory("berth-database");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public TestDatabase(String url) {
        this.url = url;
        pool.setJdbcUrl(url);
        pool.setUsername("berth");
        pool.setMinimumIdle(1);
        pool.setMaximumPoolSize(40);
        Configuration configuration = new Configuration();
        Stream.of(
                        HistoryEntry.class,
                        Job.class,
                        Sweep.class,
                        ClosedAttempt.class,
                        JobEvent.class,
                        JobRecord.class,
                        User.class,
                        ApiToken.class,
                        Pause.class,
                        NodeLease.class,
                        ClusterAccount.class,
                        AuditEvent.class,
                        SavedTemplate.class,
                        Project.class)
                .forEach(configuration::addAnnotatedClass);
        configuration.setImplicitNamingStrategy(new ImplicitNamingStrategyComponentPathImpl());
        configuration.setPhysicalNamingStrategy(new CamelCaseToUnderscoresNamingStrategy());
        configuration
                .getProperties()
                .putAll(Map.of("hibernate.hbm2ddl.auto", "validate", "hibernate.connection.datasource", pool));
        configuration.setStatementInspector(sql -> {
            statements.add(sql);
            return sql;
        });
        sessions = configuration.buildSessionFactory();
    }

    public JobStore jobs() {
        return transactional(JobStore.class, entities -> {
            DatabaseJobStore store = new DatabaseJobStore();
            store.entities = entities;
            return store;
        });
    }

    public NodeLeaseStore nodeLeases() {
        return transactional(NodeLeaseStore.class, entities -> {
            DatabaseNodeLeaseStore store = new DatabaseNodeLeaseStore();
            store.entities = entities;
            return store;
        });
    }

    public ProjectStore projects() {
        return transactional(ProjectStore.class, entities -> {
            DatabaseProjectStore store = new DatabaseProjectStore();
            store.entities = entities;
            return store;
        });
    }

    public ResultStore results() {
        return transactional(ResultStore.class, entities -> {
            DatabaseResultStore store = new DatabaseResultStore();
            store.entities = entities;
            return store;
        });
    }

    public DueWork dueWork() {
        return transactional(DueWork.class, entities -> {
            DatabaseDueWork store = new DatabaseDueWork();
            store.entities = entities;
            return store;
        });
    }

    public UserStore users() {
        return transactional(UserStore.class, entities -> {
            DatabaseUserStore store = new DatabaseUserStore();
            store.entities = entities;
            return store;
        });
    }

    public ClusterAccountStore accounts() {
        return transactional(ClusterAccountStore.class, entities -> {
            DatabaseClusterAccountStore store = new DatabaseClusterAccountStore();
            store.entities = entities;
            return store;
        });
    }

    public AuditStore audit() {
        return transactional(AuditStore.class, entities -> {
            DatabaseAuditStore store = new DatabaseAuditStore();
            store.entities = entities;
            return store;
        });
    }

    public SweepStore sweeps() {
        return transactional(SweepStore.class, entities -> {
            DatabaseSweepStore store = new DatabaseSweepStore();
            store.entities = entities;
            return store;
        });
    }

    public HistoryStore history() {
        return transactional(HistoryStore.class, entities -> {
            DatabaseHistoryStore store = new DatabaseHistoryStore();
            store.entities = entities;
            return store;
        });
    }

    public TemplateStore templates() {
        return transactional(TemplateStore.class, entities -> {
            DatabaseTemplateStore store = new DatabaseTemplateStore();
            store.entities = entities;
            return store;
        });
    }

    public PauseStore pauses() {
        return transactional(PauseStore.class, entities -> {
            DatabasePauseStore store = new DatabasePauseStore();
            store.entities = entities;
            return store;
        });
    }

    public String newUser() {
        User user = new User(Secrets.random(8), false, Instant.now());
        users().add(user);
        return user.id();
    }

    /** How SQLite carries out each query that has been made so far. */
    Map<String, String> queryPlans() throws SQLException {
        Map<String, String> plans = new HashMap<>();
        for (String query :
                statements.stream().filter(sql -> sql.startsWith("select")).toList()) {
            try (Connection connection = pool.getConnection();
                    Statement explain = connection.createStatement();
                    ResultSet steps = explain.executeQuery("explain query plan " + query)) {
                while (steps.next()) {
                    plans.merge(query, steps.getString("detail") + "\n", String::concat);
                }
            }
        }
        return plans;
    }

    public Transactions transactions() {
        return new Transactions() {
            @Override
            public <T> T inOne(Supplier<T> work) {
                return inTransaction(entities -> work.get());
            }
        };
    }

    private <T> T inTransaction(Function<EntityManager, T> work) {
        if (CURRENT.get() != null) {
            return work.apply(CURRENT.get());
        }
        // As Turns does in the portal.
        Lock lock = url.startsWith("jdbc:sqlite") ? turn : new ReentrantLock();
        lock.lock();
        try {
            return sessions.fromTransaction(session -> {
                CURRENT.set(session);
                return work.apply(session);
            });
        } finally {
            CURRENT.remove();
            lock.unlock();
        }
    }

    private <T> T transactional(Class<T> port, Function<EntityManager, T> store) {
        return port.cast(Proxy.newProxyInstance(
                port.getClassLoader(),
                new Class<?>[] {port},
                (proxy, method, arguments) -> inTransaction(entities -> {
                    try {
                        return method.invoke(store.apply(entities), arguments);
                    } catch (InvocationTargetException | IllegalAccessException e) {
                        throw new IllegalStateException(e.getCause());
                    }
                })));
    }

    @Override
    public void close() {
        sessions.close();
        pool.close();
        if (temporary) {
            FileUtils.deleteQuietly(Path.of(URI.create(url.replaceAll("^jdbc:sqlite:|\\?.*", "")))
                    .getParent()
                    .toFile());
        }
    }
}
