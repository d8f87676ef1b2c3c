package berth.description.reading;

import berth.description.JobDescription;
import berth.description.Output;
import berth.text.BadValue;
import berth.text.InvalidInput;
import berth.text.Language;
import berth.text.Spelling;
import berth.text.format.FieldReader;
import berth.text.format.Yaml;
import berth.text.format.YamlNode;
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

/** A job description with placeholders, and the fields of the form that fills them. */
public record Template(String title, LocalizedText about, List<FormField> formFields, YamlNode job) {
    /** A text in one or more languages. It is shown in the thread's language, or else in the first. */
    public record LocalizedText(Map<String, String> byLanguage) {
        @Override
        public String toString() {
            return byLanguage.getOrDefault(
                    Language.current().toString(),
                    byLanguage.values().stream().findFirst().orElse(""));
        }
    }

    /**
     * One field of a template's form.
     *
     * @param choices the allowed values, or an empty list if any value is allowed
     */
    public record FormField(
            String name,
            LocalizedText label,
            LocalizedText hint,
            String usual,
            List<String> choices,
            boolean optional) {}

    private static final int MAX_TITLE_LENGTH = 100;
    private static final int MAX_VALUE_LENGTH = 1000;

    /** @throws InvalidInput with every error in the text */
    public static Template parse(String text) {
        Template template = stored(text);
        if (template.formFields.stream()
                .allMatch(blank -> blank.optional() || !blank.usual().isEmpty())) {
            template.fill(Map.of());
        }
        return template;
    }

    /**
     * Reads a saved template. It does not fill in the defaults as a test, so the template opens even if a new check
     * would refuse its job.
     */
    public static Template stored(String text) {
        FieldReader fields =
                FieldReader.of(Yaml.parse(text), List.of("title", "about", "fields", "job"), Map.of("name", "title"));
        Set<String> names = new HashSet<>();
        fields.require("job");
        Template template = new Template(
                fields.required("title", title -> {
                            if (title.length() > MAX_TITLE_LENGTH) {
                                throw new BadValue("value.too-long", MAX_TITLE_LENGTH);
                            }
                            return title;
                        })
                        .orElse(""),
                localizedText(fields, "about", ""),
                fields.list(
                        "fields",
                        node -> blank(
                                fields.nested(
                                        "fields",
                                        node,
                                        List.of("name", "label", "hint", "default", "choices", "optional")),
                                names)),
                fields.node("job").orElse(new YamlNode.Absent(Optional.empty())));
        fields.value("job", job -> template.checkPlaceholders(fields.nested("job", job, JobDescription.FIELDS), names));
        fields.throwIfInvalid();
        return template;
    }

    private Template checkPlaceholders(FieldReader fields, Set<String> names) {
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

    private static FormField blank(FieldReader fields, Set<String> names) {
        String name = fields.required("name", typed -> {
                    // Values are looked up like keys, so "T" and "t" would be the same field.
                    if (names.stream().map(Spelling::key).anyMatch(Spelling.key(typed)::equals)) {
                        throw new BadValue("key.repeated", typed);
                    }
                    return ProgramReader.checkVariable(typed, names);
                })
                .orElse("");
        return new FormField(
                name,
                localizedText(fields, "label", name),
                localizedText(fields, "hint", ""),
                fields.text("default", String::strip).orElse(""),
                fields.list("choices", YamlNode::text),
                fields.text("optional", FieldReader::flag).orElse(false));
    }

    private static LocalizedText localizedText(FieldReader fields, String key, String otherwise) {
        Map<String, String> texts = new LinkedHashMap<>();
        fields.value(key, node -> {
            (node instanceof YamlNode.Mapping several
                            ? several.pairs()
                            : List.of(new YamlNode.Pair("", node, node.line())))
                    .forEach(pair -> texts.put(pair.key(), pair.value().text()));
            return texts;
        });
        return new LocalizedText(texts.isEmpty() ? Map.of("", otherwise) : texts);
    }

    /**
     * Makes the job description from the form's values. A field that is not given has its default. An empty value
     * removes the line or list item that holds only its placeholder.
     */
    public JobDescription fill(Map<String, String> given) {
        FieldReader typed = FieldReader.of(
                YamlNode.of(given), formFields.stream().map(FormField::name).toList(), Map.of());
        Map<String, String> values = new HashMap<>();
        for (FormField blank : formFields) {
            String value = typed.text(blank.name(), String::strip).orElse(blank.usual());
            if (value.isEmpty() && !blank.optional()) {
                typed.error(blank.name(), "key.missing");
            } else if (value.length() > MAX_VALUE_LENGTH) {
                typed.error(blank.name(), "value.too-long", MAX_VALUE_LENGTH);
            } else if (!value.isEmpty()
                    && !blank.choices().isEmpty()
                    && !blank.choices().contains(value)) {
                typed.error(blank.name(), "value.choice", value, blank.choices());
            }
            values.put(blank.name(), value);
        }
        typed.throwIfInvalid();
        YamlNode kept = withoutEmpty(job, values);
        return DescriptionReader.read(
                kept instanceof YamlNode.Mapping fields ? fields.withValues(field -> filled(field, values)) : kept,
                name -> Optional.empty());
    }

    private static YamlNode filled(YamlNode.Pair field, Map<String, String> values) {
        String key = Spelling.key(field.key());
        if (key.equals("output")) {
            // Values are escaped only within a pattern. Elsewhere the user may mean to enter a pattern.
            return Placeholders.filledOutputs(field.value(), values, Output::isPattern);
        } else if (key.equals("parameters") && field.value() instanceof YamlNode.Mapping lists) {
            return lists.withValues(list -> filledParameter(list, values));
        }
        return Placeholders.filled(field.value(), values);
    }

    /** Fills the values of a parameter, which may be typed as a list or a range, as in the job form. */
    private static YamlNode filledParameter(YamlNode.Pair list, Map<String, String> values) {
        YamlNode filled = Placeholders.filled(list.value(), values);
        return filled instanceof YamlNode.Text text && !filled.equals(list.value())
                ? YamlNode.of(InvalidInput.naming("parameters", () -> ValueList.read(list.key(), text.value())))
                : filled;
    }

    private static YamlNode withoutEmpty(YamlNode node, Map<String, String> values) {
        Predicate<YamlNode> stays = each -> !(each instanceof YamlNode.Text text
                && !text.value().isEmpty()
                && Placeholders.filled(each, values).text().isEmpty());
        if (node instanceof YamlNode.Mapping mapping) {
            return new YamlNode.Mapping(
                    mapping.pairs().stream()
                            .filter(pair -> stays.test(pair.value()) && !isIncompleteCheckpoint(pair, values))
                            .map(pair -> new YamlNode.Pair(pair.key(), withoutEmpty(pair.value(), values), pair.line()))
                            .toList(),
                    node.line());
        }
        return node instanceof YamlNode.Items items
                ? new YamlNode.Items(
                        items.values().stream()
                                .filter(stays)
                                .map(item -> withoutEmpty(item, values))
                                .toList(),
                        node.line())
                : node;
    }

    /** Without the arguments or the file that a template asks for, each leg would start the job from its beginning. */
    private static boolean isIncompleteCheckpoint(YamlNode.Pair pair, Map<String, String> values) {
        return Spelling.key(pair.key()).equals("checkpoint")
                && Placeholders.in(pair.value()).anyMatch(name -> "".equals(values.get(name)));
    }

    /** Returns the project that the job names, unless a field of the form fills that in. */
    public Optional<String> project() {
        return FieldReader.of(job, JobDescription.FIELDS, Map.of()).text("project", StudyReader::projectName);
    }

    /** Writes a template for this job, with form fields for its name, size, time and memory. */
    public static String draftOf(JobDescription job) {
        Map<String, Object> fields = job.fields();
        Stream.of("after", "continues").forEach(fields::remove);
        List<Map<String, Object>> blanks = new ArrayList<>();
        Set<String> taken = Stream.concat(job.parameters().names().stream(), Placeholders.in(YamlNode.of(fields)))
                .collect(Collectors.toSet());
        for (String key : List.of("name", "count", "walltime", "memory")) {
            if (job.parametersIn(JobDescription.SIZE_FIELDS.contains(key) ? List.of(key) : List.of())
                            .isEmpty()
                    && !fields.getOrDefault(key, "").toString().isBlank()
                    && !taken.contains(key)) {
                blanks.add(new TreeMap<>(Map.of("name", key, "default", fields.get(key))).descendingMap());
                fields.put(key, "{{" + key + "}}");
            }
        }
        Map<String, Object> template = new LinkedHashMap<>();
        template.put(
                "title",
                job.name().substring(0, Math.min(MAX_TITLE_LENGTH, job.name().length())));
        template.put("fields", blanks);
        template.put("job", fields);
        return Yaml.write(template);
    }
}
