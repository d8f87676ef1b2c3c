package berth.dispatch;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

public interface DutyStore {
    /** Takes or renews a duty. False while another has it. */
    boolean take(String name, String holder, Instant now, Instant until);

    /** Does nothing unless {@code holder} has the duty. */
    void describe(String name, String holder, Optional<String> detail);

    /** Frees the duties whose holder starts with {@code prefix}. */
    void release(String prefix, Instant now);

    List<Duty> all();
}
