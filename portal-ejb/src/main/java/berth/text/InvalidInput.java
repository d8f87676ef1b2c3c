package berth.text;

import jakarta.json.JsonObject;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Everything that is wrong with one piece of input. {@code ejb-jar.xml} lets it pass through the EJBs unwrapped. */
public final class InvalidInput extends RuntimeException {
    private final transient List<InputError> errors;

    public InvalidInput(List<InputError> errors) {
        super(errors.stream().map(InputError::toString).collect(Collectors.joining("\n")));
        this.errors = List.copyOf(errors);
    }

    public static InvalidInput of(String field, String code, Object... arguments) {
        return new InvalidInput(List.of(new InputError(field, Optional.empty(), Message.of(code, arguments))));
    }

    /** Reads one value, and blames {@code field} if it is bad. */
    public static <T> T naming(String field, Supplier<T> reader) {
        try {
            return reader.get();
        } catch (BadValue e) {
            throw of(field, "value", e.message());
        }
    }

    public List<InputError> errors() {
        return errors;
    }

    public List<JsonObject> errorsAsJson() {
        return errors.stream().map(InputError::toJson).toList();
    }
}
