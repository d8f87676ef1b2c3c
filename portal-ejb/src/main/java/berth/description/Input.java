package berth.description;

/**
 * A file or directory to put into the working directory as {@code to}.
 *
 * @param link whether it gets a symbolic link there, and no copy
 * @param fill whether each run gets the file with its parameters filled in
 */
public record Input(FileLocation from, String to, boolean link, boolean fill) {
    public Input(FileLocation from, String to) {
        this(from, to, false, false);
    }
}
