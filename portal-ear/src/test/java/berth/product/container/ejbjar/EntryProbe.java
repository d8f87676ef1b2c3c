package berth.product.container.ejbjar;

import jakarta.ejb.ApplicationException;
import jakarta.ejb.EJBAccessException;
import jakarta.interceptor.AroundInvoke;
import jakarta.interceptor.InvocationContext;

/** Intercepts every EJB, so that a test can learn whether the container lets a call in without running the method. */
public class EntryProbe {
    /** What the container does with a call. */
    public enum Entry {
        DENIED,
        WITHOUT_TRANSACTION,
        IN_TRANSACTION
    }

    /** Ends a call that has passed the container's checks. */
    @ApplicationException
    public static final class Stopped extends RuntimeException {
        private final Entry entry = RemoteCalls.isInTransaction() ? Entry.IN_TRANSACTION : Entry.WITHOUT_TRANSACTION;
    }

    private static final ThreadLocal<Boolean> PROBING = ThreadLocal.withInitial(() -> false);

    public static Entry probe(Runnable call) {
        PROBING.set(true);
        try {
            call.run();
            throw new AssertionError("The call did not pass the EJB container");
        } catch (EJBAccessException e) {
            return Entry.DENIED;
        } catch (Stopped e) {
            return e.entry;
        } finally {
            PROBING.remove();
        }
    }

    @AroundInvoke
    Object intercept(InvocationContext call) throws Exception {
        if (PROBING.get()) {
            throw new Stopped();
        }
        return call.proceed();
    }
}
