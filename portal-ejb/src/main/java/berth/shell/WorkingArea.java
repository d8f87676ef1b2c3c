package berth.shell;

import berth.description.Output;
import berth.scheduler.Admission;
import berth.scheduler.Calls;
import berth.scheduler.Consumption;
import berth.scheduler.Delivery;
import berth.scheduler.RemoteFile;
import berth.scheduler.Room;
import berth.scheduler.Submission;
import berth.scheduler.Ticket;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** The jobs' working directories and control directories on one cluster. */
public interface WorkingArea extends AutoCloseable {
    String path();

    /** @return by token, the jobs that are not to be submitted now, each with what became of it */
    Map<String, Admission> stage(List<Submission> submissions) throws IOException;

    /** By token. The stderr of a job is read only if it has an exit code or is {@code gone} from the scheduler. */
    Map<String, Trace> traces(List<Ticket> tickets, Predicate<Ticket> gone) throws IOException;

    /** Takes each claim that no copy has, and returns the holder of each. */
    List<String> seal(List<Ticket> tickets) throws IOException;

    Delivery fetch(Ticket ticket, List<Output> outputs, Path results, Room room, boolean patient) throws IOException;

    /** The two logs and then the files in the working directory, or else {@code only} if there is such a file. */
    List<RemoteFile> files(Ticket ticket, Optional<String> only) throws IOException;

    /** At most {@code length} bytes of a log, or of a file in the working directory. */
    byte[] read(Ticket ticket, String name, long offset, int length) throws IOException;

    /** By token, what each batch script noted of its own use. Its peak memory is that of all processes together. */
    Map<String, Consumption> noted(List<Ticket> tickets) throws IOException;

    /** Removes all of a job but its claim and its exit code, which go on guarding against a second run. */
    void remove(Ticket ticket) throws IOException;

    Calls calls();

    @Override
    void close();
}
