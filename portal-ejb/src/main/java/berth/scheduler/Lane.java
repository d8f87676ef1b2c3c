package berth.scheduler;

import java.util.Optional;

/**
 * The jobs that reach one cluster through one login.
 *
 * @param person whose login it is, unless it is the portal's own
 */
public record Lane(String cluster, Optional<Person> person) {
    /** Both, because a user may name any account, and must then never get the connection of the user who has it. */
    public record Person(String userId, String account) {}

    public static Lane shared(String cluster) {
        return new Lane(cluster, Optional.empty());
    }

    public static Lane of(String cluster, String userId, String account) {
        return new Lane(cluster, Optional.of(new Person(userId, account)));
    }

    @Override
    public String toString() {
        return person.map(each -> each.account() + "@").orElse("") + cluster;
    }
}
