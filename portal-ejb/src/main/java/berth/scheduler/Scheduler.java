package berth.scheduler;

import berth.description.Output;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One cluster's batch system. Every method may be repeated after a crash or a lost reply.
 * An {@link IOException} means that the outcome is not known, never that the job failed.
 */
public interface Scheduler extends AutoCloseable {
    /** The account that jobs run as. */
    String account();

    /** The directory on the cluster under which new jobs are put. */
    String area();

    String script(Launch launch);

    /** Whether a restartable job that has started may go back to the queue. */
    boolean requeues();

    /** Returns if the scheduler answers. */
    void ping() throws IOException;

    /** Stages and submits these jobs. The result has one admission for each token. */
    Map<String, Admission> submit(List<Submission> submissions) throws IOException;

    /** @param trouble why the scheduler itself could not be asked, if it could not */
    record Round(Map<String, Observation> byToken, Optional<String> trouble) {}

    /** A job of which there is no news has no observation. */
    Round observe(List<Ticket> tickets) throws IOException;

    /** Makes sure that the program does not start from now on. False if it already has. */
    boolean seal(Ticket ticket) throws IOException;

    /** Seals these jobs, and stops every copy of them. */
    void cancel(List<Ticket> tickets) throws IOException;

    /** @param patient if an output is missing, report only that and transfer nothing, because the caller will ask again */
    Delivery fetch(Ticket ticket, List<Output> outputs, Path results, Room room, boolean patient) throws IOException;

    /** The two logs and then the files in the working directory, or else {@code only} if there is such a file. */
    List<RemoteFile> files(Ticket ticket, Optional<String> only) throws IOException;

    /** At most {@code length} bytes of a log, or of a file in the working directory. */
    byte[] read(Ticket ticket, String name, long offset, int length) throws IOException;

    /** By token, what these jobs used. They have ended. */
    Map<String, Consumption> consumption(List<Ticket> tickets) throws IOException;

    /** Removes the working directory and the logs of a job that is done. The program still cannot start again. */
    void remove(Ticket ticket) throws IOException;

    Calls calls();

    @Override
    void close();
}
