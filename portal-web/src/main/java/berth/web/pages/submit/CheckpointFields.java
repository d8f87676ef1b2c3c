package berth.web.pages.submit;

import berth.description.Checkpoint;
import berth.description.reading.CheckpointReader;
import berth.text.format.FieldReader;
import berth.text.format.YamlNode;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Reads and writes {@code checkpoint}, each of whose keys is a field of the form, such as {@code checkpoint-legs}. */
final class CheckpointFields {
    static final String PREFIX = "checkpoint-";

    private CheckpointFields() {}

    static Stream<String> names() {
        return CheckpointReader.KEYS.stream().map(key -> PREFIX + key);
    }

    /** @param texts gives the text of a field */
    static Map<String, Object> parse(UnaryOperator<String> texts) {
        Map<String, Object> checkpoint = new LinkedHashMap<>();
        for (String key : CheckpointReader.KEYS) {
            String text = texts.apply(PREFIX + key);
            if (!text.isBlank()) {
                checkpoint.put(key, key.equals("arguments") ? ArgumentsField.split(text) : text.strip());
            }
        }
        return checkpoint;
    }

    /** Returns the text of each field. The legs are always given, since a form with no text here has no checkpoint. */
    static Map<String, String> format(YamlNode checkpoint) {
        FieldReader keys = FieldReader.of(checkpoint, CheckpointReader.KEYS, Map.of());
        Map<String, String> texts = new HashMap<>(Map.of(PREFIX + "legs", Integer.toString(Checkpoint.DEFAULT_LEGS)));
        keys.written()
                .forEach((key, pair) -> texts.put(
                        PREFIX + key,
                        key.equals("arguments")
                                ? ArgumentsField.join(pair.value().items().stream()
                                        .map(YamlNode::text)
                                        .toList())
                                : pair.value().text()));
        return texts;
    }
}
