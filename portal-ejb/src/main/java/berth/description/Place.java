package berth.description;

import java.util.Optional;

/** Where a file comes from or goes to, outside the working directory. */
public sealed interface Place {
    /** Sent with the job, or returned to the portal. */
    record Portal(String name) implements Place {}

    /** The path is absolute or starts with {@code ~/}. */
    record OnCluster(String cluster, String path) implements Place {
        @Override
        public String toString() {
            return cluster + ":" + path;
        }
    }

    /** In the results, or the working directory, of another job of the same user. */
    record OfJob(String id, String path) implements Place {
        @Override
        public String toString() {
            return "job:" + id + "/" + path;
        }
    }

    /** @param sha256 what an input must come to */
    record Url(String text, Optional<String> sha256) implements Place {
        /** Without the query, which may be a signed secret. */
        @Override
        public String toString() {
            return text.replaceFirst("\\?.*", "");
        }
    }
}
