package berth.wire.jobs;

import jakarta.json.JsonObject;
import jakarta.json.bind.annotation.JsonbPropertyOrder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;

/** @param columns the names that can be sorted and filtered by */
@JsonbPropertyOrder({"columns", "rows"})
public record ResultsJson(List<String> columns, List<Row> rows) {
    /**
     * @param results a number, a text or null for each name
     * @param scaling in a scaling study: the cores, run time, speed-up and efficiency
     */
    @JsonbPropertyOrder({"id", "run", "state", "parameters", "results", "scaling"})
    @SuppressWarnings("NonApiType") // JSON-B reads a plain Map as a HashMap, which loses the order.
    public record Row(
            String id,
            Optional<Integer> run,
            String state,
            LinkedHashMap<String, String> parameters,
            JsonObject results,
            Optional<JsonObject> scaling) {}
}
