package berth.placement;

import berth.description.FilledFile;
import berth.description.JobDescription;
import berth.placement.checks.Suggestion;
import berth.text.DataSize;
import berth.text.Message;
import berth.text.Spelling;
import berth.text.format.YamlNode;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;

/**
 * Notices sent files that have a parameter's placeholder and no {@code fill}, and offers it.
 *
 * @param files those files, by name
 */
public record FillAdvice(JobDescription job, List<String> files) {
    /** The form plans again after each change, so only small files are searched, and only so many. */
    public static final DataSize MAX_SEARCHED = DataSize.mebibytes(1);

    private static final int MAX_FILES = 200;
    private static final int MAX_NAMED = 10;

    /** @param content returns a file's bytes, or nothing if it has more than {@link #MAX_SEARCHED} */
    public static FillAdvice of(
            JobDescription job, Collection<String> sent, Function<String, Optional<byte[]>> content) {
        List<String> parameters = job.parameters().names();
        return new FillAdvice(
                job,
                sent.stream()
                        .filter(name -> job.isSweep() && !isFilled(job, name))
                        .limit(MAX_FILES)
                        .filter(name -> content.apply(name).stream()
                                .flatMap(bytes -> FilledFile.of(bytes).names().stream())
                                .anyMatch(parameters::contains))
                        .toList());
    }

    private static boolean isFilled(JobDescription job, String name) {
        List<YamlNode> written = writtenInputs(job);
        return IntStream.range(0, written.size())
                .anyMatch(i -> job.inputs().get(i).fill() && brings(written.get(i), name));
    }

    private static List<YamlNode> writtenInputs(JobDescription job) {
        return Stream.ofNullable(job.fields().get("input"))
                .flatMap(list -> YamlNode.of(list).items().stream())
                .toList();
    }

    /** Whether an input brings this file to some run. A parameter in its name may have any value. */
    private static boolean brings(YamlNode input, String name) {
        String pattern = String.valueOf(fieldsOf(input).get("from"))
                .replaceFirst("^(\\./)+", "")
                .replaceFirst("/+$", "")
                .replaceAll("\\{\\{[^{}]*}}", "*");
        return FilenameUtils.wildcardMatch(name, pattern) || FilenameUtils.wildcardMatch(name, pattern + "/*");
    }

    private static Map<String, Object> fieldsOf(YamlNode input) {
        Map<String, Object> fields = new LinkedHashMap<>();
        if (input instanceof YamlNode.Mapping mapping) {
            mapping.pairs()
                    .forEach(pair ->
                            fields.put(Spelling.key(pair.key()), pair.value().plain()));
        } else {
            fields.put("from", input.plain());
        }
        return fields;
    }

    public List<Message> warnings() {
        return files.isEmpty() ? List.of() : List.of(Message.of("warning.not-filled", named()));
    }

    public List<Suggestion> suggestions() {
        if (files.isEmpty()) {
            return List.of();
        }
        List<YamlNode> written = writtenInputs(job);
        Stream<YamlNode> added = files.stream()
                .filter(name -> written.stream().noneMatch(input -> brings(input, name)))
                .map(name -> YamlNode.of(name.contains(":") ? "./" + name : name));
        List<Object> inputs = Stream.concat(written.stream(), added)
                .map(this::withFillIfNeeded)
                .toList();
        return List.of(new Suggestion(Message.of("suggestion.fill", named()), Map.of("input", inputs)));
    }

    private Object withFillIfNeeded(YamlNode input) {
        if (files.stream().noneMatch(name -> brings(input, name))) {
            return input.plain();
        }
        Map<String, Object> fields = fieldsOf(input);
        fields.put("fill", true);
        return fields;
    }

    private List<String> named() {
        return files.stream().limit(MAX_NAMED).toList();
    }

    public Plan addedTo(Plan plan) {
        return plan.with(warnings(), suggestions());
    }
}
