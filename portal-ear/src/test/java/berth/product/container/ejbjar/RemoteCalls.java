package berth.product.container.ejbjar;

import jakarta.transaction.Status;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.naming.InitialContext;
import javax.naming.NamingException;

/** Records the calls to the fake clusters, from requests and from the dispatcher alike. */
public final class RemoteCalls {
    private static final Set<String> ALL = ConcurrentHashMap.newKeySet();
    private static final Set<String> IN_TRANSACTION = ConcurrentHashMap.newKeySet();

    private RemoteCalls() {}

    static void record(String name) {
        if (isInTransaction()) {
            IN_TRANSACTION.add(name);
        }
        ALL.add(name);
    }

    public static Set<String> all() {
        return Set.copyOf(ALL);
    }

    public static Set<String> madeInTransaction() {
        return Set.copyOf(IN_TRANSACTION);
    }

    @SuppressWarnings("BanJNDI") // The name is a constant of the test server.
    static boolean isInTransaction() {
        try {
            TransactionSynchronizationRegistry transactions =
                    InitialContext.doLookup("java:jboss/TransactionSynchronizationRegistry");
            return transactions.getTransactionStatus() != Status.STATUS_NO_TRANSACTION;
        } catch (NamingException e) {
            throw new IllegalStateException(e);
        }
    }
}
