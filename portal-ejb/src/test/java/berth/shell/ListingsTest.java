package berth.shell;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class ListingsTest {
    @Test
    void schedulerIsNotAskedAgainWithinItsIntervalHoweverOftenBerthLooks() {
        AtomicInteger calls = new AtomicInteger();
        Listings listings = new Listings((BatchSystem) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {BatchSystem.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("listingInterval")) {
                        return Duration.ofHours(1);
                    }
                    calls.incrementAndGet();
                    return List.of();
                }));
        for (int i = 0; i < 100; i++) {
            listings.expectChange();
            assertThat(listings.ifDue().isPresent()).isEqualTo(i == 0);
        }
        assertThat(calls).hasValue(1);
    }
}
