package berth.application;

import berth.text.Json;
import berth.text.Message;
import jakarta.json.JsonObject;
import java.util.Map;

/**
 * What to do next time.
 *
 * @param change a merge patch on the description, with which some queue fits
 * @param mends whether it is a remedy for a failure, and not a saving
 */
public record Advice(Message text, Repeat how, Map<String, Object> change, boolean mends) {
    public String code() {
        return text.code().replace("advice.", "");
    }

    public JsonObject toJson() {
        return Json.object("code", code(), "text", text, "how", how, "change", change, "mends", mends);
    }
}
