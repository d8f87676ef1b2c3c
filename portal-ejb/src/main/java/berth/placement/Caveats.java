package berth.placement;

import berth.description.JobDescription;
import berth.text.Message;
import java.util.List;
import java.util.Optional;

/** Where the way to a cluster cannot give what its published resources would promise. */
public interface Caveats {
    Caveats NONE = new Caveats() {};

    /** Why the paths on the cluster that this job names are out of reach, if they are. */
    default Optional<Message> againstFiles(JobDescription job) {
        return Optional.empty();
    }

    /** What the job asks for, or the reservation shows, that will not be passed on. */
    default List<Message> warnings(JobDescription job, Candidate chosen) {
        return List.of();
    }
}
