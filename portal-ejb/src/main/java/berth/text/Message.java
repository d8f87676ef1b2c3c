package berth.text;

import jakarta.json.JsonArray;
import jakarta.json.JsonNumber;
import jakarta.json.JsonObject;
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
    private record Key(Language language, String code) {}

    private static final Map<Key, MessageFormat> FORMATS = new ConcurrentHashMap<>();

    public static Message of(String code, Object... arguments) {
        return new Message(code, List.of(arguments));
    }

    /** In the thread's {@link Language}. */
    public String text() {
        MessageFormat format = FORMATS.computeIfAbsent(
                new Key(Language.current(), code),
                key -> new MessageFormat(
                        pattern(key.language()),
                        key.language() == Language.EN
                                ? Locale.ROOT
                                : Locale.forLanguageTag(key.language().toString())));
        Object[] plain = arguments.stream().map(Message::plain).toArray();
        synchronized (format) {
            return format.format(plain);
        }
    }

    /** A package may bring a bundle of its own, with codes that start with its name. */
    private String pattern(Language language) {
        ClassLoader loader = Message.class.getClassLoader();
        ResourceBundle common = language.bundle("berth.text.messages", loader);
        return (common.containsKey(code)
                        ? common
                        : language.bundle("berth." + code.replaceFirst("\\..*", "") + ".messages", loader))
                .getString(code);
    }

    /** The arguments as a JSON array, for storing beside the code. Times and other messages stay translatable. */
    public String storedArguments() {
        return Json.value(storable()).toString();
    }

    private List<Object> storable() {
        return arguments.stream()
                .map(each -> {
                    if (each instanceof Message inner) {
                        return Json.object("code", inner.code, "arguments", inner.storable());
                    }
                    return each instanceof Duration time
                            ? Json.object("seconds", time)
                            : Language.EN.speaking(() -> plain(each));
                })
                .toList();
    }

    public static Message stored(String code, String arguments) {
        return stored(code, Json.parse(arguments).asJsonArray());
    }

    private static Message stored(String code, JsonArray arguments) {
        return new Message(
                code,
                arguments.stream()
                        .<Object>map(each -> {
                            if (each instanceof JsonObject object) {
                                return Json.number(object, "seconds")
                                        .<Object>map(Duration::ofSeconds)
                                        .orElseGet(() ->
                                                stored(object.getString("code"), object.getJsonArray("arguments")));
                            }
                            return each instanceof JsonNumber number
                                    ? number.longValue()
                                    : ((JsonString) each).getString();
                        })
                        .toList());
    }

    private static Object plain(Object argument) {
        if (argument instanceof Duration time) {
            return Times.inWords(time);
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
