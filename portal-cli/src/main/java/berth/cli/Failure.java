package berth.cli;

import berth.text.Json;
import berth.text.Message;
import jakarta.json.JsonObject;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Ends a command with one line for people, a body for {@code --json}, and an exit code. */
final class Failure extends RuntimeException {
    static final int NOT_DONE = 1;
    static final int BAD_INPUT = 2;
    static final int UNREACHABLE = 3;

    private final int exitCode;
    private final transient JsonObject body;

    Failure(int exitCode, String message) {
        this(
                exitCode,
                message,
                Json.object("errors", List.of(Json.object("field", "", "line", Optional.empty(), "message", message))));
    }

    Failure(int exitCode, String message, JsonObject body) {
        super(message);
        this.exitCode = exitCode;
        this.body = body;
    }

    static Failure of(String field, String message) {
        return badInput(List.of(Json.object("field", field, "line", Optional.empty(), "message", message)));
    }

    static Failure badInput(List<JsonObject> errors) {
        String lines = errors.stream()
                .map(error -> Json.number(error, "line")
                                .map(line -> Message.of("value.line", line.toString()) + " ")
                                .orElse("")
                        + Json.string(error, "field")
                                .filter(field -> !field.isEmpty())
                                .map(field -> field + ": ")
                                .orElse("")
                        + error.getString("message"))
                .collect(Collectors.joining("\nberth: "));
        return new Failure(BAD_INPUT, lines, Json.object("errors", errors));
    }

    /** For input that came from flags, and so has none. */
    Failure withoutLines() {
        return withLines(field -> Optional.empty());
    }

    Failure withLines(Function<String, Optional<Integer>> lineOfField) {
        List<JsonObject> errors = Json.objects(body, "errors");
        return exitCode != BAD_INPUT || errors.isEmpty()
                ? this
                : badInput(errors.stream()
                        .map(error -> Json.merged(
                                error, Json.object("line", lineOfField.apply(error.getString("field", "")))))
                        .toList());
    }

    int exitCode() {
        return exitCode;
    }

    JsonObject body() {
        return body;
    }
}
