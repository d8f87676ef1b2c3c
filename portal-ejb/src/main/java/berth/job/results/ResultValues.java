package berth.job.results;

import berth.description.ResultPattern;
import berth.text.Secrets;
import berth.text.format.Json;
import java.util.Map;

/**
 * The text that patterns have found in one job's files. It is kept by each pattern's digest, so that a changed pattern
 * never shows the value of the old one.
 *
 * @param byPattern has empty text for a pattern that found nothing
 */
public record ResultValues(Map<String, String> byPattern) {
    public static final ResultValues NONE = new ResultValues(Map.of());

    public static ResultValues parse(String json) {
        return new ResultValues(Json.textsByName(json));
    }

    public String toJson() {
        return Json.value(byPattern).toString();
    }

    static String keyOf(ResultPattern pattern, Map<String, String> parameters) {
        return Secrets.sha256(pattern.fileOfRun(parameters) + "\n" + pattern.pattern())
                .substring(0, 16);
    }
}
