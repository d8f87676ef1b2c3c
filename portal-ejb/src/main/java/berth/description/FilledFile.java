package berth.description;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import berth.description.reading.Placeholders;
import berth.text.DataSize;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A sent file with placeholders. Each byte is held as one character, so that all but the placeholders stays as it was
 * sent, in any encoding that includes ASCII.
 */
public record FilledFile(String bytes) {
    public static final DataSize MAX_SIZE = DataSize.mebibytes(16);

    public static FilledFile of(byte[] content) {
        return new FilledFile(new String(content, ISO_8859_1));
    }

    public boolean isText() {
        return bytes.indexOf(0) < 0;
    }

    /** Returns the names in its placeholders. A binary file has none. */
    public List<String> names() {
        return isText() ? Placeholders.in(bytes).distinct().toList() : List.of();
    }

    public byte[] with(Map<String, String> values) {
        Map<String, String> asBytes = new HashMap<>();
        values.forEach((name, value) -> asBytes.put(name, new String(value.getBytes(UTF_8), ISO_8859_1)));
        return Placeholders.filled(bytes, asBytes).getBytes(ISO_8859_1);
    }
}
