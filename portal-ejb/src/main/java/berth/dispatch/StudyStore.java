package berth.dispatch;

import berth.text.Message;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The jobs that belong together: sweeps with their runs, and chains. Each call is one transaction. */
public interface StudyStore {
    /**
     * @param outputs how far the runs have come with theirs
     * @param waiting what the first run that waits for anything waits for
     */
    record Progress(Tally tally, Set<Outputs> outputs, Optional<Message> waiting) {}

    /** A sweep and its runs, in that order, all or none. The sweep that it is a retry of leaves the history. */
    void add(Map<Job, JobRecord> jobs, Optional<String> retried);

    /** By their numbers. */
    List<Job> runs(Job sweep);

    Progress progress(Job sweep);

    /** The last retry of the sweep that this one is, or is a run of. */
    Job latest(Job member);

    /** Every round of that sweep, and all their runs. */
    List<Job> family(Job member);

    /** Those that are not done, or whose outputs are being fetched again. */
    List<Job> openSweeps();

    /** Jobs that wait for others, or for their files. */
    List<Job> held();
}
