package berth.web.api;

import berth.text.DataSize;
import berth.text.Fields;
import berth.text.InvalidInput;
import berth.text.Yaml;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The small JSON or YAML body of a route that takes no job description. */
final class Body {
    private static final DataSize LARGEST = new DataSize(64 << 10);

    private Body() {}

    /** Reads the fields with {@code reader}, and throws all their errors together. */
    static <T> T read(InputStream in, List<String> keys, Function<Fields, T> reader) throws IOException {
        Fields fields = Fields.of(Yaml.parse(text(in)), keys, Map.of());
        T value = reader.apply(fields);
        fields.throwIfInvalid();
        return value;
    }

    static String text(InputStream in) throws IOException {
        return Yaml.read(in, LARGEST).orElseThrow(() -> InvalidInput.of("", "value.at-most", LARGEST));
    }
}
