package berth.job.results;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.description.ResultPattern;
import berth.description.WorkPath;
import berth.job.files.JobFiles;
import berth.text.BadValue;
import berth.text.DataSize;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Finds results in the portal's copies of jobs' files. It keeps its compiled patterns, so use one for all runs of a sweep. */
public final class ResultReader {
    /** Only this much of the end of a file is searched. */
    public static final DataSize MAX_SEARCHED = DataSize.mebibytes(64);

    private static final int BLOCK_BYTES = 256 << 10;

    /** A match may reach this far into the next block. */
    private static final int OVERLAP_BYTES = 16 << 10;

    private static final int MAX_VALUE_LENGTH = 200;

    private final JobFiles files;
    private final Map<ResultPattern, Function<String, Optional<String>>> finders = new LinkedHashMap<>();

    public ResultReader(JobFiles files, Collection<ResultPattern> patterns) {
        this.files = files;
        patterns.forEach(pattern -> finders.put(pattern, pattern.finder()));
    }

    /** Returns the value of each pattern. It searches the files only for those that {@code known} lacks. */
    public ResultValues read(String jobId, Map<String, String> parameters, ResultValues known) throws IOException {
        Map<String, String> values = new HashMap<>();
        for (Map.Entry<ResultPattern, Function<String, Optional<String>>> each : finders.entrySet()) {
            String key = ResultValues.keyOf(each.getKey(), parameters);
            String value = known.byPattern().get(key);
            values.put(key, value != null ? value : find(jobId, each.getKey().fileOfRun(parameters), each.getValue()));
        }
        return new ResultValues(values);
    }

    private String find(String jobId, String name, Function<String, Optional<String>> finder) throws IOException {
        Path file;
        try {
            // A parameter's value must not lead out of the job's directory.
            file = files.results(jobId).resolve(WorkPath.checked(name));
        } catch (BadValue e) {
            return "";
        }
        return Files.isRegularFile(file) ? shortened(lastMatch(file, finder).orElse("")) : "";
    }

    /** The file is searched from its end, since a result is mostly there, and a log may be large. */
    private static Optional<String> lastMatch(Path file, Function<String, Optional<String>> finder) throws IOException {
        try (FileChannel channel = FileChannel.open(file)) {
            long size = channel.size();
            for (long end = size; end > 0 && size - end < MAX_SEARCHED.bytes(); end -= BLOCK_BYTES) {
                long from = Math.max(0, end - BLOCK_BYTES - OVERLAP_BYTES);
                long to = Math.min(size, end + OVERLAP_BYTES);
                String text = new String(
                        Channels.newInputStream(channel.position(from)).readNBytes((int) (to - from)), UTF_8);
                // A line that is cut could give a part of a number.
                int first = from == 0 ? 0 : text.indexOf('\n') + 1;
                int last = to == size ? text.length() : Math.max(first, text.lastIndexOf('\n') + 1);
                Optional<String> found = finder.apply(text.substring(first, last));
                if (found.isPresent()) {
                    return found;
                }
            }
            return Optional.empty();
        }
    }

    private static String shortened(String value) {
        return value.codePoints()
                .limit(MAX_VALUE_LENGTH)
                .map(c -> Character.isISOControl(c) || c == 0xFFFE || c == 0xFFFF ? ' ' : c)
                .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                .toString();
    }
}
