package berth.identity;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

public interface ClusterAccountStore {
    Optional<ClusterAccount> find(String id);

    List<ClusterAccount> of(String userId);

    /** In the place of one with the same id. */
    void put(ClusterAccount account);

    /** Applies a change to it as it is now, if it is still there. */
    void update(String id, Consumer<ClusterAccount> change);

    void remove(String id);
}
