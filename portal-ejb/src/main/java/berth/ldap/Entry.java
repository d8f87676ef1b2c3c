package berth.ldap;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A directory entry. Attribute names ignore case. Placeholders and empty values count as not published. */
public record Entry(String dn, Map<String, List<String>> attributes) {
    private static final Pattern UNKNOWN_TEXT =
            Pattern.compile("(?i)|UNDEFINED(VALUE)?|UNAVAILABLE|UNKNOWN|not defined");
    private static final Pattern UNKNOWN_NUMBER = Pattern.compile("9{9,}|4{5,6}|2146660842|2147483647");
    private static final Pattern NUMBER = Pattern.compile("\\d{1,12}");

    static Entry of(String dn, org.apache.directory.api.ldap.model.entry.Entry read) {
        Map<String, List<String>> attributes = new HashMap<>();
        read.forEach(attribute -> {
            List<String> values =
                    attributes.computeIfAbsent(attribute.getId().toLowerCase(Locale.ROOT), name -> new ArrayList<>());
            attribute.forEach(value ->
                    values.add(Objects.requireNonNullElse(value.getString(), "").strip()));
        });
        return new Entry(dn, attributes);
    }

    /** Without the differences in case and spacing that publishers make between a parent's DN and its children's. */
    String comparableDn() {
        return dn.toLowerCase(Locale.ROOT).replaceAll("\\s*([,=])\\s*", "$1");
    }

    /** In the form of {@link #comparableDn}. */
    String parentDn() {
        return comparableDn().replaceFirst("^(\\\\.|[^,\\\\])*+,", "");
    }

    /** All in base64, so that no value needs escaping. */
    String toLdif() {
        BiFunction<String, String, String> line =
                (name, value) -> name + ":: " + Base64.getEncoder().encodeToString(value.getBytes(UTF_8)) + "\n";
        return attributes.entrySet().stream()
                .flatMap(each -> each.getValue().stream()
                        .filter(value -> !value.isEmpty())
                        .map(value -> line.apply(each.getKey(), value)))
                .collect(Collectors.joining("", line.apply("dn", dn), "\n"));
    }

    /** The values of all these attributes, each once. */
    List<String> all(String... names) {
        return Stream.of(names)
                .flatMap(name -> attributes.getOrDefault(name.toLowerCase(Locale.ROOT), List.of()).stream())
                .filter(value -> !UNKNOWN_TEXT.matcher(value).matches())
                .distinct()
                .toList();
    }

    Optional<String> text(String... names) {
        return all(names).stream().findFirst();
    }

    boolean is(String objectClass) {
        return all("objectClass").stream().anyMatch(objectClass::equalsIgnoreCase);
    }

    /** A live figure, for which zero is a real value. */
    Optional<Long> figure(String name) {
        return text(name).flatMap(Entry::number);
    }

    /** A limit or a size, for which zero means unset. */
    Optional<Long> amount(String name) {
        return figure(name).filter(value -> value > 0);
    }

    /** A number of nodes or cores, small enough to multiply. */
    Optional<Long> count(String name) {
        return amount(name).filter(value -> value <= Integer.MAX_VALUE);
    }

    Optional<Instant> time(String name, DateTimeFormatter format) {
        try {
            return text(name).map(text -> format.parse(text, Instant::from));
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }

    /** The values for {@code key} among the attribute's {@code key=value} pairs. */
    Stream<String> keyed(String attribute, String key) {
        return valuesFor(key, all(attribute).stream());
    }

    /** The value of the nearest part of the DN that has this attribute. */
    Optional<String> inDn(String attribute) {
        return valuesFor(attribute, Stream.of(dn.split("(?<!\\\\),"))).findFirst();
    }

    /** The attribute that names an entry, which a search for other attributes returns only in the DN. */
    Optional<String> named(String attribute) {
        return text(attribute).or(() -> inDn(attribute));
    }

    /** Such a search returns no object class either. */
    boolean isOrIsNamedBy(String objectClass, String attribute) {
        return attributes.containsKey("objectclass")
                ? is(objectClass)
                : dn.regionMatches(true, 0, attribute + "=", 0, attribute.length() + 1);
    }

    /** One entry for each key. A dump may hold an entry twice, once with zeros and once with its real figures. */
    static Collection<Entry> fullest(Stream<Entry> entries, Function<Entry, String> key) {
        return entries.collect(Collectors.toMap(
                        key,
                        entry -> entry,
                        (first, second) -> second.filled() > first.filled() ? second : first,
                        LinkedHashMap::new))
                .values();
    }

    private long filled() {
        return attributes.keySet().stream()
                .filter(name -> text(name)
                        .filter(value -> !value.equals("0")
                                && !UNKNOWN_NUMBER.matcher(value).matches())
                        .isPresent())
                .count();
    }

    private static Stream<String> valuesFor(String key, Stream<String> pairs) {
        return pairs.map(pair -> pair.split("=", 2))
                .filter(parts -> parts.length == 2 && parts[0].strip().equalsIgnoreCase(key))
                .map(parts -> parts[1].strip());
    }

    /** The value of a {@code key=value} in OtherInfo. */
    Optional<String> info(String key) {
        return keyed("GLUE2EntityOtherInfo", key).findFirst();
    }

    Optional<Long> infoAmount(String key) {
        return info(key).flatMap(Entry::number).filter(value -> value > 0);
    }

    boolean infoFlag(String key) {
        return info(key).filter("true"::equalsIgnoreCase).isPresent();
    }

    private static Optional<Long> number(String text) {
        return NUMBER.matcher(text).matches() && !UNKNOWN_NUMBER.matcher(text).matches()
                ? Optional.of(Long.parseLong(text))
                : Optional.empty();
    }
}
