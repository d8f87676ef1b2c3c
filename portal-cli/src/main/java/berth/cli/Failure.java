package berth.cli;

import berth.cli.client.Reply;
import berth.cli.print.PlanText;
import berth.text.InvalidInput;
import berth.text.Message;
import berth.text.format.Json;
import berth.wire.InputErrorJson;
import berth.wire.plans.PlanJson;
import jakarta.json.JsonObject;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Ends a command with a message on stderr, a document for {@code --json}, and an exit code. */
public final class Failure extends RuntimeException {
    public static final int UNSUCCESSFUL = 1;
    public static final int BAD_INPUT = 2;
    public static final int UNREACHABLE = 3;

    private final int exitCode;
    private final transient List<InputErrorJson> errors;
    private final transient Optional<Reply> plan;

    public Failure(int exitCode, String message) {
        this(exitCode, message, List.of(new InputErrorJson("", Optional.empty(), message)), Optional.empty());
    }

    private Failure(int exitCode, String message, List<InputErrorJson> errors, Optional<Reply> plan) {
        super(message);
        this.exitCode = exitCode;
        this.errors = errors;
        this.plan = plan;
    }

    public static Failure of(String field, String message) {
        return badInput(List.of(new InputErrorJson(field, Optional.empty(), message)));
    }

    public static Failure of(InvalidInput invalid) {
        return badInput(InputErrorJson.listOf(invalid));
    }

    public static Failure badInput(List<InputErrorJson> errors) {
        String lines = errors.stream()
                .map(error -> error.line()
                                .map(line -> Message.of("value.line", line.toString()) + " ")
                                .orElse("")
                        + (error.field().isEmpty() ? "" : error.field() + ": ")
                        + error.message())
                .collect(Collectors.joining("\nberth: "));
        return new Failure(BAD_INPUT, lines, errors, Optional.empty());
    }

    /** @param plan a plan in which no queue fits, or a problem that has the members of one */
    public static Failure nothingFits(Reply plan) {
        return new Failure(UNSUCCESSFUL, PlanText.of(plan.as(PlanJson.class)), List.of(), Optional.of(plan));
    }

    /** Names the file that the failure is about, for a command that was given several. */
    public Failure inFile(Path file) {
        return new Failure(
                exitCode,
                file + ": " + String.valueOf(getMessage()).replace("\nberth: ", "\nberth: " + file + ": "),
                errors,
                plan);
    }

    /** Adds a line to the message. */
    public Failure followedBy(String line) {
        return new Failure(exitCode, getMessage() + "\nberth: " + line, errors, plan);
    }

    /** Drops the line numbers, which mean nothing to a user whose input came from options. */
    public Failure withoutLines() {
        return withLines(field -> Optional.empty());
    }

    public Failure withLines(Function<String, Optional<Integer>> lineOfField) {
        return exitCode != BAD_INPUT || errors.isEmpty()
                ? this
                : badInput(errors.stream()
                        .map(error ->
                                new InputErrorJson(error.field(), lineOfField.apply(error.field()), error.message()))
                        .toList());
    }

    public int exitCode() {
        return exitCode;
    }

    public JsonObject json() {
        return plan.map(Reply::tree)
                .orElseGet(() -> Json.object(
                        "errors", errors.stream().map(Subcommand::tree).toList()));
    }
}
