package berth.cli;

import berth.text.Json;
import jakarta.json.JsonObject;
import java.util.List;
import java.util.Optional;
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

    static Failure badInput(List<JsonObject> errors) {
        String lines = errors.stream()
                .map(error -> Json.number(error, "line")
                                .map(line -> "line " + line + ": ")
                                .orElse("")
                        + Json.string(error, "field")
                                .filter(field -> !field.isEmpty())
                                .map(field -> field + ": ")
                                .orElse("")
                        + error.getString("message"))
                .collect(Collectors.joining("\nberth: "));
        return new Failure(BAD_INPUT, lines, Json.object("errors", errors));
    }

    int exitCode() {
        return exitCode;
    }

    JsonObject body() {
        return body;
    }
}
