package berth.scheduler;

import berth.cluster.RemoteFile;
import berth.description.Output;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Reads, fetches and removes the logs and working directories of jobs on their cluster. */
public interface JobDirectories {
    /**
     * Brings a job's logs and outputs to their destinations.
     *
     * @param abortIfMissing if an output is missing, report only that and transfer nothing, because the caller will ask
     *     again
     */
    FetchResult fetch(
            RemoteJob job,
            List<Output> outputs,
            Path results,
            TransferLimit room,
            Overwrite overwrite,
            boolean abortIfMissing)
            throws IOException;

    /** Lists the two logs and then the files in the working directory, or just the file {@code only} if it is given. */
    List<RemoteFile> files(RemoteJob job, Optional<String> only) throws IOException;

    /** Reads at most {@code length} bytes of a log, or of a file in the working directory. */
    byte[] read(RemoteJob job, String name, long offset, int length) throws IOException;

    /** Removes the working directory and the logs of a job that is done. The program still cannot start again. */
    void remove(RemoteJob job) throws IOException;

    /** Removes what was staged for these sealed jobs, unless a later attempt uses it. The default is for a cluster that does so itself. */
    default void discard(List<RemoteJob> jobs) throws IOException {}

    /** Lists up to {@code limit} files of the working directory, at any depth. */
    List<WorkFile> inventory(RemoteJob job, int limit) throws IOException;

    /**
     * Removes the files that have the same digest as one of these copies, and the unchanged inputs that were copied within the cluster. If no
     * other file is left, it does as {@link #remove}.
     *
     * @return how many files stay
     */
    int removeCopies(RemoteJob job, List<StoredCopy> copies) throws IOException;
}
