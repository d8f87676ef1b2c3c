package berth.application;

import berth.dispatch.Job;
import berth.identity.User;
import berth.text.Causes;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import java.io.IOException;
import java.time.Duration;

/** Picks numbers from a job's files. All who watch the same ones share the reading. */
@Stateless
@RolesAllowed(User.USER)
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class Watching {
    private record Key(String jobId, String path, Series.Pick pick) {}

    private static final Cache<Key, Series> READ_SO_FAR = Caffeine.newBuilder()
            .maximumSize(500)
            .expireAfterAccess(Duration.ofMinutes(10))
            .build();

    @Inject
    Jobs jobs;

    public Series.Reading series(String id, String path, Series.Pick pick) {
        Job job = jobs.find(id);
        JobFile file = jobs.anyFile(id, path);
        Key key = new Key(job.id(), file.path(), pick);
        if (READ_SO_FAR.get(key, any -> new Series(pick)).isBeyond(file)) {
            READ_SO_FAR.invalidate(key);
        }
        try {
            return READ_SO_FAR
                    .get(key, any -> new Series(pick))
                    .read(file, !job.state().isDone());
        } catch (IOException e) {
            throw new Refusal(Refusal.Kind.UNAVAILABLE, "refusal.files-unreachable", job.cluster(), Causes.of(e));
        }
    }
}
