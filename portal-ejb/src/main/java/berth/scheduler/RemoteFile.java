package berth.scheduler;

/** @param changed differs after each change to the file */
public record RemoteFile(String path, long size, String changed) {
    /** The most that a listing of a working directory holds. */
    public static final int MOST = 2000;
}
