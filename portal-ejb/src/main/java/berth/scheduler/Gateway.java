package berth.scheduler;

import berth.placement.Standing;
import java.io.IOException;

/** The logins to one cluster. Asking for one connects to nothing. */
public interface Gateway extends AutoCloseable {
    /** As the portal's own account. It also counts the calls of the others. */
    Scheduler own();

    /** Its calls fail with {@link NoLogin} while this person has no way in. */
    Scheduler as(Lane.Person person);

    /** Logs in afresh, even just after a refusal, and asks what the account may use. */
    Standing examine(Lane.Person person) throws IOException;

    /** Closes the personal connections that are not in use. */
    void rest();

    @Override
    void close();
}
