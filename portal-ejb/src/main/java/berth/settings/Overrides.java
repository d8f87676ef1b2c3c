package berth.settings;

import berth.text.BadValue;
import berth.text.DataSize;
import berth.text.Fields;
import berth.text.SchedulerWord;
import berth.text.Times;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** What the admin says of a cluster in the place of what is published or discovered. Queues, node types and softenvs are picked by name. */
public record Overrides(
        Terms everyQueue,
        NodeType everyNode,
        Optional<List<String>> defaultSoftenvs,
        Optional<String> defaultMpi,
        List<Queue> queues,
        List<NodeType> nodeTypes,
        List<Softenv> softenvs) {
    public record Queue(
            String name,
            boolean hidden,
            Optional<Duration> maxWalltime,
            Optional<Duration> defaultWalltime,
            Optional<Long> maxCores,
            Optional<Long> maxNodes,
            Terms terms) {}

    /** What a site enforces in ways that cannot be read from it, such as a plugin that vets each job. */
    public record Terms(Optional<Boolean> wholeNodes, Optional<Boolean> needsAccount) {}

    public record NodeType(
            String name,
            Optional<Long> cores,
            Optional<DataSize> memory,
            Optional<DataSize> localDisk,
            Optional<String> architecture,
            List<String> interconnects,
            Optional<Long> gpus,
            Optional<String> gpuModel,
            Optional<String> constraint) {}

    public record Softenv(
            String name,
            boolean hidden,
            boolean add,
            Optional<String> description,
            Optional<String> mpi,
            Optional<String> launcher) {}

    static final List<String> KEYS = List.of(
            "interconnect",
            "architecture",
            "defaultSoftenv",
            "defaultMpi",
            "wholeNodes",
            "needsAccount",
            "queues",
            "nodeTypes",
            "softenvs");

    private static final int MOST = 10_000_000;

    static Overrides read(Fields fields) {
        return new Overrides(
                terms(fields),
                nodeType("", fields),
                fields.has("defaultSoftenv") ? Optional.of(words(fields, "defaultSoftenv")) : Optional.empty(),
                fields.word("defaultMpi"),
                fields.list(
                        "queues",
                        node -> queue(fields.nested(
                                "queues",
                                node,
                                List.of(
                                        "name",
                                        "hidden",
                                        "maxWalltime",
                                        "defaultWalltime",
                                        "maxCores",
                                        "maxNodes",
                                        "wholeNodes",
                                        "needsAccount")))),
                fields.list("nodeTypes", node -> {
                    Fields type = fields.nested(
                            "nodeTypes",
                            node,
                            List.of(
                                    "name",
                                    "cores",
                                    "memory",
                                    "localDisk",
                                    "architecture",
                                    "interconnect",
                                    "gpus",
                                    "gpuModel",
                                    "constraint"));
                    return nodeType(type.required("name", text -> text).orElse(""), type);
                }),
                fields.list(
                        "softenvs",
                        node -> softenv(fields.nested(
                                "softenvs",
                                node,
                                List.of("name", "hidden", "add", "description", "mpi", "launcher")))));
    }

    private static Queue queue(Fields fields) {
        return new Queue(
                fields.required("name", text -> text).orElse(""),
                flag(fields, "hidden"),
                fields.text("maxWalltime", Times::parse),
                fields.text("defaultWalltime", Times::parse),
                count(fields, "maxCores"),
                count(fields, "maxNodes"),
                terms(fields));
    }

    private static Terms terms(Fields fields) {
        return new Terms(fields.text("wholeNodes", Fields::flag), fields.text("needsAccount", Fields::flag));
    }

    private static NodeType nodeType(String name, Fields fields) {
        return new NodeType(
                name,
                count(fields, "cores"),
                fields.text("memory", DataSize::parse),
                fields.text("localDisk", DataSize::parse),
                fields.word("architecture"),
                words(fields, "interconnect"),
                fields.text("gpus", text -> text.strip().equals("0") ? 0L : Fields.wholeNumber(text, MOST)),
                fields.word("gpuModel"),
                fields.text("constraint", text -> checked(text, SchedulerWord::isFeature, "settings.feature")));
    }

    private static Softenv softenv(Fields fields) {
        return new Softenv(
                fields.required("name", text -> checked(text, SchedulerWord::isModule, "settings.module"))
                        .orElse(""),
                flag(fields, "hidden"),
                flag(fields, "add"),
                fields.word("description"),
                fields.word("mpi"),
                fields.text("launcher", text -> Fields.oneOf(text, List.of("mpirun", "pmix", "pmi2"))));
    }

    private static String checked(String text, Predicate<String> valid, String code) {
        if (!valid.test(text)) {
            throw new BadValue(code, text);
        }
        return text;
    }

    private static List<String> words(Fields fields, String name) {
        return fields.list(name, node -> Fields.oneLine(node.text()));
    }

    private static boolean flag(Fields fields, String name) {
        return fields.text(name, Fields::flag).orElse(false);
    }

    private static Optional<Long> count(Fields fields, String name) {
        return fields.text(name, text -> (long) Fields.wholeNumber(text, MOST));
    }
}
