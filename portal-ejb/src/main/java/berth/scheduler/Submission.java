package berth.scheduler;

import berth.description.Input;
import berth.text.DataSize;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A job to submit, with all that must reach the cluster.
 *
 * @param files the files sent with the job, by their name in the working directory
 * @param restoredFrom the time of the backup that the job came from, if it did
 */
public record Submission(
        RemoteJob remoteJob,
        String script,
        Map<String, Path> files,
        List<Input> inputs,
        Before before,
        Optional<Instant> restoredFrom,
        Progress progress) {
    /** Is told often how far the transfer of the job's large files has come. */
    public interface Progress {
        void sent(DataSize sent, DataSize total);
    }

    /** How far earlier attempts to submit the job may have come. */
    public enum Before {
        NOTHING,
        STAGED,
        SUBMITTED
    }
}
