package berth.settings;

import berth.text.BadValue;
import berth.text.DataSize;
import berth.text.Fields;
import berth.text.Times;
import berth.text.Yaml;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * What one user may ask of the portal.
 *
 * @param upload all the files sent with one job
 * @param files sent with one job, and again those fetched from it
 * @param storage what the portal keeps of one user's jobs
 * @param failedSignIns for one name from one address, before they are slowed down
 */
public record Limits(
        DataSize description,
        int nesting,
        DataSize upload,
        int files,
        int activeJobs,
        DataSize storage,
        int requestsPerMinute,
        int parallelRequests,
        int failedSignIns,
        Duration tokenLifetime) {
    public static final Limits USUAL = new Limits(
            DataSize.mebibytes(1),
            Yaml.Bounds.USUAL.depth(),
            DataSize.gibibytes(20),
            20_000,
            20_000,
            DataSize.gibibytes(500),
            30_000,
            100,
            5,
            Duration.ofDays(365));

    /** No setting goes above it, so a description that any portal has accepted can be read again. */
    public static final DataSize LARGEST_DESCRIPTION = DataSize.mebibytes(16);

    static final List<String> KEYS = List.of(
            "description",
            "nesting",
            "upload",
            "files",
            "activeJobs",
            "storage",
            "requestsPerMinute",
            "parallelRequests",
            "failedSignIns",
            "tokenLifetime");

    private static final int ALIAS_GROWTH = 4;
    private static final int MOST = 100_000_000;

    static Limits read(Fields fields) {
        return new Limits(
                fields.text("description", Limits::description).orElse(USUAL.description),
                number(fields, "nesting", Yaml.Bounds.DEEPEST).orElse(USUAL.nesting),
                fields.text("upload", DataSize::parse).orElse(USUAL.upload),
                number(fields, "files", 200_000).orElse(USUAL.files),
                number(fields, "activeJobs", MOST).orElse(USUAL.activeJobs),
                fields.text("storage", DataSize::parse).orElse(USUAL.storage),
                number(fields, "requestsPerMinute", MOST).orElse(USUAL.requestsPerMinute),
                number(fields, "parallelRequests", 1000).orElse(USUAL.parallelRequests),
                number(fields, "failedSignIns", 1000).orElse(USUAL.failedSignIns),
                fields.text("tokenLifetime", Times::parse).orElse(USUAL.tokenLifetime));
    }

    private static Optional<Integer> number(Fields fields, String name, int most) {
        return fields.text(name, text -> Fields.wholeNumber(text, most));
    }

    private static DataSize description(String text) {
        DataSize size = DataSize.parse(text);
        if (size.exceeds(LARGEST_DESCRIPTION)) {
            throw new BadValue("value.at-most", LARGEST_DESCRIPTION);
        }
        return size;
    }

    public Yaml.Bounds yaml() {
        return new Yaml.Bounds(nesting, ALIAS_GROWTH * description.bytes());
    }

    /** A job with its files, and room for the headers of their parts. */
    public long largestRequest() {
        return upload.bytes() + description.bytes() + (files + 1L) * 4096;
    }
}
