package berth.settings.cluster;

import berth.settings.Home;
import berth.text.BadValue;
import berth.text.format.FieldReader;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;

/** One value of a cluster's {@code scheduler}, with the settings that go with it. */
public interface SchedulerKind {
    /** Loads the kinds that are listed in {@code META-INF/services}. */
    static List<SchedulerKind> all() {
        return ServiceLoader.load(SchedulerKind.class, SchedulerKind.class.getClassLoader()).stream()
                .map(ServiceLoader.Provider::get)
                .toList();
    }

    String name();

    List<LoginMethod> logins();

    /** The keys of a cluster's settings that this scheduler takes, beside those that every cluster has. */
    List<String> keys();

    /**
     * Reads how the cluster is reached. The result is empty only if an error was reported to {@code cluster}.
     *
     * @param login empty if that setting is wrong
     */
    Optional<ConnectionSettings> read(FieldReader cluster, Home home, Optional<LoginMethod> login);

    /** Reads and checks the cluster's {@code options}, which are in the scheduler's own syntax. */
    default List<String> readOptions(FieldReader cluster) {
        return List.of();
    }

    /** Whether an item of a job's {@code schedulerOptions} is in this scheduler's syntax. */
    default boolean ownsJobOption(String option) {
        return false;
    }

    /** @throws BadValue if a job must not have this option, which is one that the scheduler owns */
    default void checkJobOption(String option) {}

    /** Several schedulers have options of one spelling, such as {@code -l}, and each decides for itself. */
    default boolean takesJobOption(String option) {
        try {
            if (ownsJobOption(option)) {
                checkJobOption(option);
            }
            return ownsJobOption(option);
        } catch (BadValue e) {
            return false;
        }
    }

    /** @throws BadValue if the scheduler cannot write a job's logs below this directory */
    default void checkWorkDir(String path) {}

    /** Whether the scheduler sets this environment variable for its jobs, so that a job description must not. */
    default boolean reservesVariable(String name) {
        return false;
    }

    /** Whether the scheduler or its launcher wrote this line of a job's log, and not the program. */
    default boolean wroteLogLine(String line) {
        return false;
    }
}
