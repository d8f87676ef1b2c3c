package berth.application;

import java.util.List;
import java.util.Optional;

/** The files that a job or a sweep has now. */
interface FileView {
    List<JobFile> all();

    Optional<JobFile> named(String path);

    /** In the working directory. */
    default List<JobFile> onCluster() {
        return List.of();
    }

    default Optional<JobFile> onCluster(String path) {
        return Optional.empty();
    }
}
