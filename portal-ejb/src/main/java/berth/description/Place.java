package berth.description;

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
}
