package berth.description;

import berth.text.BadValue;
import berth.text.Fields;
import berth.text.Json;
import berth.text.Language;
import berth.text.Node;
import berth.text.Spelling;
import berth.text.Yaml;
import jakarta.json.JsonObject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A job description with blanks, and the form that fills them. */
public record Template(String title, Wording about, List<Blank> blanks, Node job) {
    /** A text, perhaps in several languages. */
    public record Wording(Map<String, String> byLanguage) {
        @Override
        public String toString() {
            return byLanguage.getOrDefault(
                    Language.current().toString(),
                    byLanguage.values().stream().findFirst().orElse(""));
        }
    }

    /** @param choices if there are any, the only values allowed */
    public record Blank(
            String name, Wording label, Wording hint, String usual, List<String> choices, boolean optional) {}

    private static final int LONGEST_TITLE = 100;
    private static final int LONGEST_VALUE = 1000;

    /** @throws InvalidInput with every error in the text */
    public static Template parse(String text) {
        Fields fields =
                Fields.of(Yaml.parse(text), List.of("title", "about", "fields", "job"), Map.of("name", "title"));
        Set<String> names = new HashSet<>();
        fields.require("job");
        Template template = new Template(
                fields.required("title", title -> {
                            if (title.length() > LONGEST_TITLE) {
                                throw new BadValue("value.too-long", LONGEST_TITLE);
                            }
                            return title;
                        })
                        .orElse(""),
                words(fields, "about", ""),
                fields.list(
                        "fields",
                        node -> blank(
                                fields.nested(
                                        "fields",
                                        node,
                                        List.of("name", "label", "hint", "default", "choices", "optional")),
                                names)),
                fields.node("job").orElse(new Node.Absent(Optional.empty())));
        fields.value("job", job -> template.checked(fields.nested("job", job, JobDescription.FIELDS), names));
        fields.throwIfInvalid();
        if (template.blanks.stream()
                .allMatch(blank -> blank.optional() || !blank.usual().isEmpty())) {
            template.fill(Map.of());
        }
        return template;
    }

    private Template checked(Fields fields, Set<String> names) {
        fields.node("script").stream()
                .flatMap(Placeholders::in)
                .filter(names::contains)
                .findFirst()
                .ifPresent(name -> fields.error("script", "template.in-script", name));
        Set<String> used = Placeholders.in(job).collect(Collectors.toSet());
        names.stream().filter(name -> !used.contains(name)).findFirst().ifPresent(name -> {
            throw new BadValue("template.unused", name);
        });
        return this;
    }

    private static Blank blank(Fields fields, Set<String> names) {
        String name = fields.required("name", typed -> {
                    // The values are read as keys are, and so "T" and "t" would be one.
                    if (names.stream().map(Spelling::key).anyMatch(Spelling.key(typed)::equals)) {
                        throw new BadValue("key.repeated", typed);
                    }
                    return ProgramReader.checkVariable(typed, names);
                })
                .orElse("");
        return new Blank(
                name,
                words(fields, "label", name),
                words(fields, "hint", ""),
                fields.text("default", String::strip).orElse(""),
                fields.list("choices", Node::text),
                fields.text("optional", Fields::flag).orElse(false));
    }

    private static Wording words(Fields fields, String key, String otherwise) {
        Map<String, String> texts = new LinkedHashMap<>();
        fields.value(key, node -> {
            (node instanceof Node.Mapping several ? several.pairs() : List.of(new Node.Pair("", node, node.line())))
                    .forEach(pair -> texts.put(pair.key(), pair.value().text()));
            return texts;
        });
        return new Wording(texts.isEmpty() ? Map.of("", otherwise) : texts);
    }

    /** A blank that is not given has its default. One that is left empty takes its line or item with it. */
    public JobDescription fill(Map<String, String> given) {
        Fields typed =
                Fields.of(Node.of(given), blanks.stream().map(Blank::name).toList(), Map.of());
        Map<String, String> values = new HashMap<>();
        for (Blank blank : blanks) {
            String value = typed.text(blank.name(), String::strip).orElse(blank.usual());
            if (value.isEmpty() && !blank.optional()) {
                typed.error(blank.name(), "key.missing");
            } else if (value.length() > LONGEST_VALUE) {
                typed.error(blank.name(), "value.too-long", LONGEST_VALUE);
            } else if (!value.isEmpty()
                    && !blank.choices().isEmpty()
                    && !blank.choices().contains(value)) {
                typed.error(blank.name(), "value.choice", value, blank.choices());
            }
            values.put(blank.name(), value);
        }
        typed.throwIfInvalid();
        return DescriptionReader.read(Placeholders.filled(withoutEmpty(job, values), values), name -> Optional.empty());
    }

    private static Node withoutEmpty(Node node, Map<String, String> values) {
        Predicate<Node> stays = each -> !(each instanceof Node.Text text
                && !text.value().isEmpty()
                && Placeholders.filled(each, values).text().isEmpty());
        if (node instanceof Node.Mapping mapping) {
            return new Node.Mapping(
                    mapping.pairs().stream()
                            .filter(pair -> stays.test(pair.value()))
                            .map(pair -> new Node.Pair(pair.key(), withoutEmpty(pair.value(), values), pair.line()))
                            .toList(),
                    node.line());
        }
        return node instanceof Node.Items items
                ? new Node.Items(
                        items.values().stream()
                                .filter(stays)
                                .map(item -> withoutEmpty(item, values))
                                .toList(),
                        node.line())
                : node;
    }

    /** The text of a template for this job, in which its name, size, time and memory are blanks. */
    public static String draftOf(JobDescription job) {
        Map<String, Object> fields = job.fields();
        Stream.of("after", "continues").forEach(fields::remove);
        List<Map<String, Object>> blanks = new ArrayList<>();
        Set<String> taken = Stream.concat(job.parameters().names().stream(), Placeholders.in(Node.of(fields)))
                .collect(Collectors.toSet());
        for (String key : List.of("name", "count", "walltime", "memory")) {
            if (!fields.getOrDefault(key, "").toString().isBlank() && !taken.contains(key)) {
                blanks.add(new TreeMap<>(Map.of("name", key, "default", fields.get(key))).descendingMap());
                fields.put(key, "{{" + key + "}}");
            }
        }
        Map<String, Object> template = new LinkedHashMap<>();
        template.put(
                "title",
                job.name().substring(0, Math.min(LONGEST_TITLE, job.name().length())));
        template.put("fields", blanks);
        template.put("job", fields);
        return Yaml.write(template);
    }

    public JsonObject toJson() {
        return Json.object(
                "title",
                title,
                "about",
                about,
                "fields",
                blanks.stream()
                        .map(blank -> Json.object(
                                "name",
                                blank.name(),
                                "label",
                                blank.label(),
                                "hint",
                                blank.hint(),
                                "default",
                                blank.usual(),
                                "choices",
                                blank.choices(),
                                "optional",
                                blank.optional()))
                        .toList());
    }
}
