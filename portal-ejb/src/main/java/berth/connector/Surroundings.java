package berth.connector;

import java.time.Duration;
import java.util.Optional;

/**
 * What the portal gives a {@link Connector}.
 *
 * @param keyring empty where no user's job is run
 * @param retention how long Berth leaves a job's working directory; empty for ever
 */
public record Surroundings(Optional<Keyring> keyring, Optional<Duration> retention) {}
