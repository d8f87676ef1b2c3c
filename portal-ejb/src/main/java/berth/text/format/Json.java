package berth.text.format;

import berth.text.Causes;
import jakarta.json.JsonArray;
import jakarta.json.JsonArrayBuilder;
import jakarta.json.JsonException;
import jakarta.json.JsonNumber;
import jakarta.json.JsonObject;
import jakarta.json.JsonObjectBuilder;
import jakarta.json.JsonReader;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import jakarta.json.JsonWriter;
import jakarta.json.spi.JsonProvider;
import jakarta.json.stream.JsonGenerator;
import java.io.StringReader;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Builds and reads JSON values. An empty {@code Optional} is written as null, a duration as seconds, and a value of any
 * type that JSON lacks as its {@code toString()}.
 */
public final class Json {
    private static final JsonProvider PROVIDER = JsonProvider.provider();

    private Json() {}

    public static JsonObject object(Object... namesAndValues) {
        JsonObjectBuilder object = PROVIDER.createObjectBuilder();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            object.add((String) namesAndValues[i], value(namesAndValues[i + 1]));
        }
        return object.build();
    }

    public static JsonObject merged(JsonObject first, JsonObject second) {
        JsonObjectBuilder object = PROVIDER.createObjectBuilder(first);
        second.forEach(object::add);
        return object.build();
    }

    public static JsonValue value(Object value) {
        if (value instanceof JsonValue json) {
            return json;
        } else if (value instanceof Optional<?> optional) {
            return optional.map(Json::value).orElse(JsonValue.NULL);
        } else if (value instanceof Boolean flag) {
            return flag ? JsonValue.TRUE : JsonValue.FALSE;
        } else if (value instanceof Double real) {
            return real == Math.rint(real) && Math.abs(real) < 1e15
                    ? PROVIDER.createValue(real.longValue())
                    : PROVIDER.createValue(real);
        } else if (value instanceof BigDecimal exact) {
            return PROVIDER.createValue(exact);
        } else if (value instanceof Number number) {
            return PROVIDER.createValue(number.longValue());
        } else if (value instanceof Duration time) {
            return PROVIDER.createValue(time.toSeconds());
        } else if (value instanceof Collection<?> items) {
            JsonArrayBuilder array = PROVIDER.createArrayBuilder();
            items.forEach(item -> array.add(value(item)));
            return array.build();
        } else if (value instanceof Map<?, ?> map) {
            JsonObjectBuilder object = PROVIDER.createObjectBuilder();
            map.forEach((key, item) -> object.add(key.toString(), value(item)));
            return object.build();
        }
        return PROVIDER.createValue(value.toString());
    }

    public static JsonValue parse(String text) {
        try (JsonReader reader = PROVIDER.createReader(new StringReader(text))) {
            return reader.readValue();
        } catch (RuntimeException e) {
            // The parser throws a plain RuntimeException when the input is nested too deeply.
            throw e instanceof JsonException known ? known : new JsonException(Causes.of(e), e);
        }
    }

    public static String pretty(JsonValue value) {
        StringWriter text = new StringWriter();
        try (JsonWriter writer = PROVIDER.createWriterFactory(Map.of(JsonGenerator.PRETTY_PRINTING, true))
                .createWriter(text)) {
            writer.write(value);
        }
        return text.toString();
    }

    public static List<JsonObject> objects(JsonObject parent, String name) {
        return parent.get(name) instanceof JsonArray array ? array.getValuesAs(JsonObject.class) : List.of();
    }

    public static List<String> strings(JsonObject parent, String name) {
        return parent.get(name) instanceof JsonArray array ? array.getValuesAs(JsonString::getString) : List.of();
    }

    /** Parses an object whose members are all strings, and keeps their order. */
    public static Map<String, String> textsByName(String json) {
        JsonObject object = parse(json).asJsonObject();
        Map<String, String> texts = new LinkedHashMap<>();
        object.keySet().forEach(key -> texts.put(key, object.getString(key)));
        return texts;
    }

    public static Optional<Long> number(JsonObject parent, String name) {
        return parent.get(name) instanceof JsonNumber number ? Optional.of(number.longValue()) : Optional.empty();
    }

    public static Optional<String> string(JsonObject parent, String name) {
        return parent.get(name) instanceof JsonString text ? Optional.of(text.getString()) : Optional.empty();
    }
}
