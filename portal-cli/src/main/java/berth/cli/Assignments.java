package berth.cli;

import berth.text.InvalidInput;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Arguments of the form {@code name=value}. */
final class Assignments {
    private Assignments() {}

    /** @param field what an error names */
    static Map<String, String> read(String field, List<String> typed) {
        Map<String, String> values = new LinkedHashMap<>();
        for (String each : typed) {
            String[] parts = each.split("=", 2);
            if (parts.length < 2 || parts[0].isBlank()) {
                throw Failure.of(field, Texts.of("flag.assignment", each));
            } else if (values.put(parts[0].strip(), parts[1]) != null) {
                throw InvalidInput.of(field, "key.repeated", parts[0].strip());
            }
        }
        return values;
    }
}
