package berth.application;

import berth.identity.Throttle;
import berth.identity.User;
import berth.settings.Settings;
import berth.text.Secrets;
import jakarta.annotation.PostConstruct;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.security.enterprise.identitystore.Pbkdf2PasswordHash;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Hashes local users' passwords, and slows down those who guess at any. */
@ApplicationScoped
public class Passwords {
    private static final Duration PERIOD = Duration.ofMinutes(5);
    /** A whole department may sit behind one address. */
    private static final int PER_ADDRESS = 10;
    /** So high that nobody can lock another out from a few addresses. */
    private static final int PER_NAME = 20;

    @Inject
    Pbkdf2PasswordHash hash;

    @Inject
    Settings settings;

    private List<Throttle> throttles;

    @PostConstruct
    void prepare() {
        hash.initialize(Map.of(
                "Pbkdf2PasswordHash.Algorithm", "PBKDF2WithHmacSHA512", "Pbkdf2PasswordHash.Iterations", "210000"));
        throttles = Stream.of(1, PER_ADDRESS, PER_NAME)
                .map(factor -> new Throttle(factor * settings.limits().failedSignIns(), PERIOD, Clock.systemUTC()))
                .toList();
    }

    public static String generate() {
        return Secrets.random(20);
    }

    public String hash(String password) {
        return hash.generate(password.toCharArray());
    }

    /** It takes as long for nobody as for somebody. */
    public boolean matches(Optional<User> user, String password) {
        Optional<String> stored = user.flatMap(User::passwordHash);
        if (stored.isEmpty()) {
            hash(password);
            return false;
        }
        return hash.verify(password.toCharArray(), stored.get());
    }

    /** A guess counts before it is checked, so that many at once gain nothing, and is forgiven if it was right. */
    public <T> Optional<T> guess(String name, String address, Supplier<Optional<T>> check) {
        String digest = Secrets.sha256(name);
        List<String> keys = List.of(digest + address, address, digest);
        for (int i = 0; i < keys.size(); i++) {
            Optional<Duration> wait = throttles.get(i).take(keys.get(i));
            if (wait.isPresent()) {
                forgive(keys.subList(0, i));
                throw new Refusal(Refusal.Kind.TOO_MANY, "refusal.guesses", wait.get());
            }
        }
        Optional<T> found = check.get();
        found.ifPresent(any -> forgive(keys));
        return found;
    }

    private void forgive(List<String> keys) {
        IntStream.range(0, keys.size()).forEach(i -> throttles.get(i).giveBack(keys.get(i)));
    }
}
