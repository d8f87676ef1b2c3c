package berth.persistence;

import jakarta.annotation.PostConstruct;
import jakarta.annotation.Priority;
import jakarta.annotation.Resource;
import jakarta.interceptor.AroundInvoke;
import jakarta.interceptor.Interceptor;
import jakarta.interceptor.InvocationContext;
import jakarta.persistence.PersistenceException;
import java.sql.Connection;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import javax.sql.DataSource;

/**
 * Gives the embedded database one transaction at a time, up to the end of its commit.
 *
 * <p>H2 writes its file at a commit while other transactions go on changing it. A kill can then leave a row locked for good.
 */
@InTurn
@Interceptor
@Priority(Interceptor.Priority.PLATFORM_BEFORE + 100) // Outside the transaction, which begins at 200.
public class Turns {
    private static final Lock TURN = new ReentrantLock(true);

    @Resource(lookup = "java:/BerthDS")
    DataSource database;

    private boolean embedded;

    @PostConstruct
    void look(InvocationContext store) throws Exception {
        try (Connection connection = database.getConnection()) {
            embedded = Schema.isEmbedded(connection);
        }
        store.proceed();
    }

    @AroundInvoke
    Object take(InvocationContext call) {
        if (embedded) {
            TURN.lock();
        }
        try {
            return call.proceed();
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            // The container throws a failed commit as a checked exception that no store declares, and so no caller
            // would catch.
            throw new PersistenceException(e);
        } finally {
            if (embedded) {
                TURN.unlock();
            }
        }
    }
}
