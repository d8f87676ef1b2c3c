package berth.persistence;

import berth.application.HistoryStore;
import berth.application.Pause;
import berth.application.PauseStore;
import berth.application.SavedTemplate;
import berth.application.TemplateStore;
import berth.dispatch.Duty;
import berth.dispatch.DutyStore;
import berth.dispatch.Job;
import berth.dispatch.JobEvent;
import berth.dispatch.JobRecord;
import berth.dispatch.JobStore;
import berth.dispatch.StudyStore;
import berth.identity.ApiToken;
import berth.identity.AuditEvent;
import berth.identity.AuditStore;
import berth.identity.ClusterAccount;
import berth.identity.ClusterAccountStore;
import berth.identity.User;
import berth.identity.UserStore;
import berth.text.Secrets;
import jakarta.persistence.EntityManager;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.time.Instant;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.flywaydb.core.internal.jdbc.DriverDataSource;
import org.hibernate.SessionFactory;
import org.hibernate.boot.model.naming.CamelCaseToUnderscoresNamingStrategy;
import org.hibernate.boot.model.naming.ImplicitNamingStrategyComponentPathImpl;
import org.hibernate.cfg.Configuration;

/** The real stores and migrations without a container: each call gets the transaction that the container would give it. */
public final class TestDatabase implements AutoCloseable {
    private final SessionFactory sessions;

    public TestDatabase(String url) {
        this(url, "");
    }

    public TestDatabase(String url, String password) {
        Configuration configuration = new Configuration();
        Stream.of(
                        Job.class,
                        JobEvent.class,
                        JobRecord.class,
                        User.class,
                        ApiToken.class,
                        Pause.class,
                        Duty.class,
                        ClusterAccount.class,
                        AuditEvent.class,
                        SavedTemplate.class)
                .forEach(configuration::addAnnotatedClass);
        configuration.setImplicitNamingStrategy(new ImplicitNamingStrategyComponentPathImpl());
        configuration.setPhysicalNamingStrategy(new CamelCaseToUnderscoresNamingStrategy());
        configuration
                .getProperties()
                .putAll(Map.of(
                        "hibernate.hbm2ddl.auto",
                        "validate",
                        "hibernate.connection.datasource",
                        new DriverDataSource(getClass().getClassLoader(), null, url, "berth", password)));
        sessions = configuration.buildSessionFactory();
    }

    public JobStore jobs() {
        return transactional(JobStore.class, entities -> {
            DatabaseJobStore store = new DatabaseJobStore();
            store.entities = entities;
            return store;
        });
    }

    public DutyStore duties() {
        return transactional(DutyStore.class, entities -> {
            DatabaseDutyStore store = new DatabaseDutyStore();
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

    public StudyStore studies() {
        return transactional(StudyStore.class, entities -> {
            DatabaseStudyStore store = new DatabaseStudyStore();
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
        sessions.inTransaction(session -> session.persist(user));
        return user.id();
    }

    private <T> T transactional(Class<T> port, Function<EntityManager, T> store) {
        return port.cast(Proxy.newProxyInstance(
                port.getClassLoader(),
                new Class<?>[] {port},
                (proxy, method, arguments) -> sessions.fromTransaction(session -> {
                    try {
                        return method.invoke(store.apply(session), arguments);
                    } catch (InvocationTargetException | IllegalAccessException e) {
                        throw new IllegalStateException(e.getCause());
                    }
                })));
    }

    @Override
    public void close() {
        sessions.close();
    }
}
