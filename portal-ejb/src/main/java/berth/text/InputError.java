package berth.text;

import jakarta.json.JsonObject;
import java.util.Optional;

/** What is wrong with one field of a description or of the settings. Lines count from 1. */
public record InputError(String field, Optional<Integer> line, Message message) {
    public JsonObject toJson() {
        return Json.object("field", field, "line", line, "message", message);
    }

    @Override
    public String toString() {
        return line.map(number -> Message.of("value.line", number) + " ").orElse("")
                + (field.isEmpty() ? "" : field + ": ")
                + message;
    }
}
