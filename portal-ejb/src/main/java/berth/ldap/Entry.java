package berth.ldap;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.catalogue.Origin;
import berth.catalogue.RawEntry;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A directory entry. Attribute names ignore case. Placeholders and empty values count as not published. */
public final class Entry implements RawEntry {
    private static final Set<String> UNKNOWN_TEXT = Stream.of(
                    "", "UNDEFINED", "UNDEFINEDVALUE", "UNAVAILABLE", "UNKNOWN", "not defined")
            .collect(Collectors.toCollection(() -> new TreeSet<>(String.CASE_INSENSITIVE_ORDER)));
    private static final Pattern UNKNOWN_NUMBER = Pattern.compile("9{9,}|4{5,6}|2146660842|2147483647");
    private static final int LONGEST_UNKNOWN = "UNDEFINEDVALUE".length();
    private static final int LONGEST_NUMBER = 12;

    /** A directory has few names and very many entries, so the entries share them. */
    private static final Map<String, Name> NAMES = new ConcurrentHashMap<>();

    private static final int MOST_NAMES = 10_000;

    private record Name(String spelling, String key) {
        static Name of(String spelling) {
            Name name = NAMES.get(spelling);
            if (name == null) {
                name = new Name(spelling, spelling.toLowerCase(Locale.ROOT));
                if (NAMES.size() < MOST_NAMES) {
                    NAMES.put(spelling, name);
                }
            }
            return name;
        }

        /** Names share long prefixes, so their hashes tell them apart sooner. */
        boolean is(String otherKey) {
            return key.hashCode() == otherKey.hashCode() && key.equals(otherKey);
        }
    }

    private record Attribute(Name name, List<String> values) {}

    private final String dn;
    private final List<Attribute> attributes;
    private final List<Name> classes;

    Entry(String dn, Map<String, List<String>> attributes) {
        this(
                dn,
                attributes.entrySet().stream()
                        .map(each -> new Attribute(Name.of(each.getKey()), List.copyOf(each.getValue())))
                        .toList());
    }

    private Entry(String dn, List<Attribute> attributes) {
        this.dn = dn;
        this.attributes = attributes;
        this.classes = raw("objectClass").stream().map(Name::of).toList();
    }

    static Entry of(String dn, org.apache.directory.api.ldap.model.entry.Entry read) {
        List<Attribute> attributes = new ArrayList<>(read.size());
        read.forEach(attribute -> {
            List<String> values = new ArrayList<>(attribute.size());
            attribute.forEach(value ->
                    values.add(Objects.requireNonNullElse(value.getString(), "").strip()));
            attributes.add(new Attribute(Name.of(attribute.getUpId()), List.copyOf(values)));
        });
        return new Entry(dn, attributes);
    }

    @Override
    public String dn() {
        return dn;
    }

    @Override
    public Map<String, List<String>> attributes() {
        Map<String, List<String>> spelled = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        attributes.forEach(attribute -> spelled.put(attribute.name().spelling(), attribute.values()));
        return spelled;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Entry entry && dn.equals(entry.dn) && attributes.equals(entry.attributes);
    }

    @Override
    public int hashCode() {
        return dn.hashCode();
    }

    Origin origin() {
        return Origin.of(dn);
    }

    String comparableDn() {
        return RawEntry.comparable(RawEntry.parts(dn));
    }

    /** In the form of {@link #comparableDn}. */
    String parentDn() {
        List<String> parts = RawEntry.parts(dn);
        return RawEntry.comparable(parts.subList(Math.min(1, parts.size()), parts.size()));
    }

    /** All in base64, so that no value needs escaping. */
    String toLdif() {
        BiFunction<String, String, String> line =
                (name, value) -> name + ":: " + Base64.getEncoder().encodeToString(value.getBytes(UTF_8)) + "\n";
        return attributes.stream()
                .flatMap(each -> each.values().stream()
                        .filter(value -> !value.isEmpty())
                        .map(value -> line.apply(each.name().spelling(), value)))
                .collect(Collectors.joining("", line.apply("dn", dn), "\n"));
    }

    /** With the placeholders. */
    List<String> raw(String name) {
        String key = Name.of(name).key();
        for (Attribute attribute : attributes) {
            if (attribute.name().is(key)) {
                return attribute.values();
            }
        }
        return List.of();
    }

    /** The values of all these attributes, each once. */
    List<String> all(String... names) {
        List<String> values = new ArrayList<>();
        for (String name : names) {
            for (String value : raw(name)) {
                if (value.length() > LONGEST_UNKNOWN || !UNKNOWN_TEXT.contains(value)) {
                    values.add(value);
                }
            }
        }
        return values.size() < 2 ? values : List.copyOf(new LinkedHashSet<>(values));
    }

    List<String> all(List<String> names) {
        return all(names.toArray(String[]::new));
    }

    Optional<String> text(String... names) {
        List<String> values = all(names);
        return values.isEmpty() ? Optional.empty() : Optional.of(values.get(0));
    }

    boolean is(String objectClass) {
        String key = Name.of(objectClass).key();
        for (Name name : classes) {
            if (name.is(key)) {
                return true;
            }
        }
        return false;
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
        return valuesFor(key, raw(attribute)).stream();
    }

    /** The value of the nearest part of the DN that has this attribute. */
    Optional<String> inDn(String attribute) {
        return valuesFor(attribute, RawEntry.parts(dn)).stream().findFirst();
    }

    /** The attribute that names an entry, which a search for other attributes returns only in the DN. */
    Optional<String> named(String attribute) {
        return text(attribute).or(() -> inDn(attribute));
    }

    /** Such a search returns no object class either. */
    boolean isOrIsNamedBy(String objectClass, String attribute) {
        return classes.isEmpty()
                ? dn.regionMatches(true, 0, attribute + "=", 0, attribute.length() + 1)
                : is(objectClass);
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
        return attributes.stream()
                .filter(each -> text(each.name().spelling())
                        .filter(value -> !value.equals("0") && !isPlaceholder(value))
                        .isPresent())
                .count();
    }

    private static List<String> valuesFor(String key, List<String> pairs) {
        List<String> values = new ArrayList<>();
        for (String pair : pairs) {
            int sign = pair.indexOf('=');
            if (sign > 0 && pair.substring(0, sign).strip().equalsIgnoreCase(key)) {
                values.add(pair.substring(sign + 1).strip());
            }
        }
        return values;
    }

    /** The value of a {@code key=value} in OtherInfo. */
    Optional<String> info(String key) {
        List<String> values = valuesFor(key, raw("GLUE2EntityOtherInfo"));
        return values.isEmpty() ? Optional.empty() : Optional.of(values.get(0));
    }

    Optional<Long> infoAmount(String key) {
        return info(key).flatMap(Entry::number).filter(value -> value > 0);
    }

    boolean infoFlag(String key) {
        return info(key).filter("true"::equalsIgnoreCase).isPresent();
    }

    static boolean isPlaceholder(String text) {
        return text.length() > 4 && UNKNOWN_NUMBER.matcher(text).matches();
    }

    static Optional<Long> number(String text) {
        boolean digits = !text.isEmpty() && text.length() <= LONGEST_NUMBER;
        for (int i = 0; digits && i < text.length(); i++) {
            digits = text.charAt(i) >= '0' && text.charAt(i) <= '9';
        }
        return digits && !isPlaceholder(text) ? Optional.of(Long.parseLong(text)) : Optional.empty();
    }
}
