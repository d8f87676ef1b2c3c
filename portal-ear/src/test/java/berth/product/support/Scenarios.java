package berth.product.support;

import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.DynamicTest;

/** Starts scenarios that mostly wait for a scheduler, so that all run at once, each as a user of its own. */
public record Scenarios(Portal portal, Path directory) {
    public interface Scenario {
        void run(Terminal terminal) throws Exception;
    }

    public DynamicTest started(String name, Scenario scenario) throws Exception {
        Terminal terminal = Terminal.of(portal, Visitor.create(portal, name), directory);
        FutureTask<String> running = new FutureTask<>(() -> {
            scenario.run(terminal);
            return name;
        });
        new Thread(running, name).start();
        return DynamicTest.dynamicTest(name, () -> {
            try {
                running.get();
            } catch (ExecutionException e) {
                throw Objects.requireNonNullElse(e.getCause(), e);
            }
        });
    }
}
