package berth.ldap;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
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

    /** The value of a {@code key=value} in OtherInfo. */
    Optional<String> info(String key) {
        return all("GLUE2EntityOtherInfo").stream()
                .map(info -> info.split("=", 2))
                .filter(parts -> parts.length == 2 && parts[0].strip().equalsIgnoreCase(key))
                .map(parts -> parts[1].strip())
                .findFirst();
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
