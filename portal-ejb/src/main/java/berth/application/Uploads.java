package berth.application;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Scheduler;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Duration;
import java.util.Optional;

/** Uploads that outlast a request, so that a transfer that breaks can go on, and a form keeps its files when its session ends. They end with this node. */
@ApplicationScoped
public class Uploads {
    private static final int MOST_OF_A_USER = 100;

    private record Key(String userId, String id) {}

    private final Cache<Key, Upload> open = Caffeine.newBuilder()
            .scheduler(Scheduler.systemScheduler())
            .expireAfterAccess(Duration.ofHours(12))
            .<Key, Upload>removalListener(
                    (key, upload, cause) -> Optional.ofNullable(upload).ifPresent(Upload::close))
            .build();

    public void keep(String userId, String id, Upload upload) {
        if (!open.asMap().containsKey(new Key(userId, id))
                && open.asMap().entrySet().stream()
                                .filter(each -> each.getKey().userId().equals(userId)
                                        && !each.getValue().isClosed())
                                .count()
                        >= MOST_OF_A_USER) {
            throw new Refusal(Refusal.Kind.TOO_MANY, "refusal.uploads", MOST_OF_A_USER);
        }
        open.asMap().putIfAbsent(new Key(userId, id), upload);
    }

    public Upload find(String userId, String id) {
        return Optional.ofNullable(open.getIfPresent(new Key(userId, id)))
                .orElseThrow(() -> new Refusal(Refusal.Kind.NOT_FOUND, "refusal.no-upload", id));
    }
}
