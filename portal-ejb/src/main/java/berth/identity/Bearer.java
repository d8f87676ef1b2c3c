package berth.identity;

import java.time.Instant;

/** Whom a proxy or a token names, and for how long. */
public record Bearer(String identity, Instant expiresAt) {}
