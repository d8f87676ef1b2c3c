package berth.importing;

import berth.description.JobDescription;
import berth.text.InvalidInput;
import berth.text.Json;
import berth.text.Message;
import berth.text.Yaml;
import jakarta.json.JsonObject;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A job file as a description.
 *
 * @param notCarried all that was dropped, or that now means something else
 */
public record Imported(JobDescription job, List<Message> notCarried) {
    private static final Pattern JOB_FILE = Pattern.compile("(?is)\\s*(#!|[&+]\\s*\\(|\\(\\*).*");
    private static final Pattern OTHER_SYSTEM =
            Pattern.compile("(?m)^#(BSUB|COBALT|PJM|OAR|FLUX|MSUB|\\s?@\\s*job_type)\\b");

    /** For text that may be a description already. */
    public static Imported either(String text, Yaml.Bounds bounds) {
        try {
            return new Imported(JobDescription.parse(text, bounds), List.of());
        } catch (InvalidInput e) {
            if (!isJobFile(text)) {
                throw e;
            }
            return from(text, name -> false);
        }
    }

    static boolean isJobFile(String text) {
        String plain = plain(text);
        return JOB_FILE.matcher(plain).matches()
                || plain.lines().anyMatch(line -> Stream.of(Directives.values()).anyMatch(each -> each.marks(line)));
    }

    /** @param isBeside whether a file of this name lies beside the job file, which makes it an input if the script names it */
    public static Imported from(String typed, Predicate<String> isBeside) {
        String text = plain(typed);
        Matcher other = OTHER_SYSTEM.matcher(text);
        if (text.indexOf(0) >= 0) {
            throw InvalidInput.of("", "yaml.encoding");
        } else if (text.isBlank()) {
            throw InvalidInput.of("", "value.empty");
        } else if (text.startsWith("```")) {
            throw InvalidInput.of("", "yaml.fence");
        } else if (other.find()) {
            throw InvalidInput.of("", "import.other-system", other.group());
        }
        Asked asked = new Asked();
        if (text.matches("(?s)([&+]|\\(\\*).*")) {
            Xrsl.read(text, asked);
        } else {
            BatchFile.read(text, asked, isBeside);
        }
        Map<String, Object> fields = asked.fields();
        asked.throwIfInvalid();
        return new Imported(JobDescription.of(fields), List.copyOf(asked.notes));
    }

    /** As it would be had it never been through a mail, a web page or Windows. */
    private static String plain(String text) {
        return text.replaceFirst("^\uFEFF", "")
                        .replaceAll("\r\n?", "\n")
                        .replace('\u00A0', ' ')
                        .stripTrailing()
                        .stripIndent()
                        .stripLeading()
                + "\n";
    }

    public JsonObject toJson() {
        return Json.object("job", job.fields(), "notCarried", notCarried);
    }
}
