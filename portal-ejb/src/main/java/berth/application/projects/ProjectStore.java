package berth.application.projects;

import berth.job.HistoryEntry;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Stores projects, and which jobs belong to them. */
public interface ProjectStore {
    Optional<Project> find(String name);

    /** Returns the projects that the user is a member of, by name. */
    List<Project> of(String userId);

    void add(Project project);

    /** Applies a change to the stored project, with its row locked. */
    void update(String name, Consumer<Project> change);

    /** Takes all jobs and templates out of the project too, so that a new project of that name gains none of them. */
    void remove(String name);

    /** Puts a job, or a sweep with all its rounds and runs, into a project or into none. */
    void assign(HistoryEntry entry, Optional<String> project);
}
