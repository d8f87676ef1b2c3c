package berth.shell;

import berth.text.Causes;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** Keeps calls for the scheduler's list of jobs apart, because admins ban portals that hammer it. */
final class Listings {
    private static final int SLOWEST = 6;

    private final BatchSystem system;
    private final long interval;
    private long lastCall;
    private int spacing = 1;
    private Map<String, List<BatchSystem.Copy>> latest = Map.of();
    private volatile Optional<String> trouble = Optional.empty();
    private volatile boolean expectingChange;

    Listings(BatchSystem system) {
        this.system = system;
        interval = system.listingInterval().toNanos();
        lastCall = System.nanoTime() - interval;
    }

    /** The copies by token, if it is time to ask and the scheduler answers. While nothing moves, it is asked less and less often. */
    synchronized Optional<Map<String, List<BatchSystem.Copy>>> ifDue() {
        if (System.nanoTime() - lastCall < interval * (expectingChange ? 1 : spacing)) {
            return Optional.empty();
        }
        try {
            return Optional.of(call());
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    /** A listing taken after this call began. Waits for its turn. */
    synchronized Map<String, List<BatchSystem.Copy>> fresh() throws IOException {
        long asked = System.nanoTime();
        try {
            while (System.nanoTime() - lastCall < interval) {
                TimeUnit.NANOSECONDS.timedWait(this, interval - (System.nanoTime() - lastCall));
                if (lastCall - asked > 0 && trouble.isEmpty()) {
                    return latest;
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
        return call();
    }

    /** From the last listing if that has them all, else from a fresh one. */
    synchronized List<BatchSystem.Copy> copiesOf(List<String> tokens) throws IOException {
        Map<String, List<BatchSystem.Copy>> listed =
                trouble.isEmpty() && latest.keySet().containsAll(tokens) ? latest : fresh();
        return tokens.stream()
                .flatMap(token -> listed.getOrDefault(token, List.of()).stream())
                .toList();
    }

    void expectChange() {
        expectingChange = true;
    }

    /** Why the last call failed, if it did. */
    Optional<String> trouble() {
        return trouble;
    }

    private Map<String, List<BatchSystem.Copy>> call() throws IOException {
        lastCall = System.nanoTime();
        expectingChange = false;
        try {
            Map<String, List<BatchSystem.Copy>> listed =
                    system.list().stream().collect(Collectors.groupingBy(BatchSystem.Copy::token));
            spacing = listed.equals(latest) ? Math.min(SLOWEST, spacing + 1) : 1;
            latest = listed;
            trouble = Optional.empty();
            return listed;
        } catch (IOException e) {
            trouble = Optional.of(Causes.of(e));
            throw e;
        }
    }
}
