package berth.connector;

import berth.catalogue.Queue;
import berth.identity.Bearer;
import berth.placement.Caveats;
import berth.scheduler.Gateway;
import java.util.List;

/** All that the portal does with one configured cluster. */
public interface Link extends Gateway {
    /** For a cluster with no {@code source}. It is asked for once, and may remember what it saw. */
    Survey survey();

    /** Tries what jobs in these queues would need, for {@code berth check}. It runs no job. */
    void check(Checklist list, List<Queue> queues);

    default Caveats caveats() {
        return Caveats.NONE;
    }

    /**
     * For {@code login: credential}, reads what a user has given. It makes no remote call.
     *
     * @throws BadValue if that is of no use
     */
    default Bearer bearerOf(String credential) {
        throw new UnsupportedOperationException("this scheduler takes no credentials");
    }
}
