package berth.settings;

import berth.text.Fields;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;

/** One value of a cluster's {@code scheduler}, with the settings that go with it. */
public interface SchedulerKind {
    /** Those that are listed in {@code META-INF/services}. */
    static List<SchedulerKind> all() {
        return ServiceLoader.load(SchedulerKind.class, SchedulerKind.class.getClassLoader()).stream()
                .map(ServiceLoader.Provider::get)
                .toList();
    }

    String name();

    List<LoginMethod> logins();

    /** The keys of a cluster that it takes, beside those that every cluster has. */
    List<String> keys();

    /**
     * Empty only if it has reported an error to {@code cluster}.
     *
     * @param login empty if that setting is wrong
     */
    Optional<Reach> read(Fields cluster, Home home, Optional<LoginMethod> login);
}
