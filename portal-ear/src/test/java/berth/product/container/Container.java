package berth.product.container;

import jakarta.enterprise.inject.spi.CDI;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import org.awaitility.Awaitility;

/** Finds the portal's beans, and waits for its background work. */
final class Container {
    private Container() {}

    static <T> T bean(Class<T> type) {
        return CDI.current().select(type).get();
    }

    /** Polls on the test's own thread, which has the request and the caller. */
    static <T> T await(Callable<T> value, Predicate<? super T> condition) {
        return Awaitility.await()
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(50))
                .atMost(Duration.ofMinutes(8))
                .until(value, condition);
    }
}
