package berth.text;

import jakarta.json.JsonNumber;
import jakarta.json.JsonString;
import java.text.MessageFormat;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.ResourceBundle;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** Something to tell a user, as a code in {@code messages.properties} with arguments, so that it can be translated. */
public record Message(String code, List<Object> arguments) {
    private static final Map<String, MessageFormat> FORMATS = new ConcurrentHashMap<>();

    public static Message of(String code, Object... arguments) {
        return new Message(code, List.of(arguments));
    }

    public String text() {
        MessageFormat format = FORMATS.computeIfAbsent(
                code,
                any -> new MessageFormat(
                        ResourceBundle.getBundle("berth.text.messages", Locale.ROOT)
                                .getString(code),
                        Locale.ROOT));
        Object[] plain = plainArguments().toArray();
        synchronized (format) {
            return format.format(plain);
        }
    }

    /** The arguments as a JSON array, for storing beside the code. */
    public String storedArguments() {
        return Json.value(plainArguments()).toString();
    }

    public static Message stored(String code, String arguments) {
        return new Message(
                code,
                Json.parse(arguments).asJsonArray().stream()
                        .<Object>map(each -> each instanceof JsonNumber number
                                ? number.longValue()
                                : ((JsonString) each).getString())
                        .toList());
    }

    private List<Object> plainArguments() {
        return arguments.stream().map(Message::plain).toList();
    }

    private static Object plain(Object argument) {
        if (argument instanceof Duration time) {
            return Times.format(time);
        }
        if (argument instanceof Collection<?> items) {
            return items.stream().map(item -> plain(item).toString()).collect(Collectors.joining(", "));
        }
        return argument instanceof Number ? argument : argument.toString();
    }

    @Override
    public String toString() {
        return text();
    }
}
