package berth.description;

import berth.text.BadValue;
import berth.text.Fields;
import berth.text.Node;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the lists of inputs and outputs. */
final class StagingReader {
    private static final Pattern PREFIXED = Pattern.compile("([A-Za-z0-9][A-Za-z0-9._+-]*):(.*)");

    private record Transfer(String from, Optional<String> to) {}

    private final Fields fields;
    private final Set<String> targets = new HashSet<>();
    private Optional<String> cluster = Optional.empty();

    StagingReader(Fields fields) {
        this.fields = fields;
    }

    List<Input> inputs() {
        return fields.list("input", node -> input(transfer("input", node)));
    }

    List<Output> outputs() {
        return fields.list("output", node -> output(transfer("output", node)));
    }

    private Transfer transfer(String field, Node node) {
        if (!(node instanceof Node.Mapping)) {
            return new Transfer(node.text(), Optional.empty());
        }
        Fields ends = fields.nested(field, node, List.of("from", "to"));
        return new Transfer(
                ends.node("from")
                        .orElseThrow(() -> new BadValue("place.no-from"))
                        .text(),
                ends.node("to").map(Node::text));
    }

    private Input input(Transfer transfer) {
        Place from = place(transfer.from());
        String path = from instanceof Place.OnCluster remote ? remote.path() : WorkPath.checked(transfer.from());
        String name = WorkPath.baseName(path);
        boolean fileIntoDirectory = !transfer.from().endsWith("/")
                && transfer.to()
                        .filter(to -> to.endsWith("/") || to.equals("."))
                        .isPresent();
        String to = WorkPath.checked(transfer.to()
                .map(typed -> fileIntoDirectory ? typed + "/" + name : typed)
                .orElse(from instanceof Place.Portal ? path : name));
        if (transfer.to().filter(typed -> typed.matches("[\\w.-]+:[/~].*")).isPresent()) {
            throw new BadValue("path.outside", transfer.to().get());
        }
        if (WorkPath.LOGS.contains(to)) {
            throw new BadValue("place.log-name", to);
        }
        if (!targets.add(to)) {
            throw new BadValue("place.same-target", to);
        }
        return new Input(from, to);
    }

    private Output output(Transfer transfer) {
        if (place(transfer.from()) instanceof Place.OnCluster) {
            throw new BadValue("place.output-from", transfer.from());
        }
        String from = WorkPath.checkedOrRoot(transfer.from());
        Optional<Place> to = transfer.to().map(this::place);
        boolean fileIntoDirectory = !transfer.from().endsWith("/")
                && transfer.to()
                        .filter(typed -> typed.endsWith("/") || typed.equals("."))
                        .isPresent();
        return new Output(from, to, Output.isPattern(from) || fileIntoDirectory);
    }

    private Place place(String typed) {
        Matcher prefixed = PREFIXED.matcher(typed);
        if (prefixed.matches()) {
            String prefix = prefixed.group(1);
            String path = prefixed.group(2);
            if (path.startsWith("//")) {
                throw new BadValue("place.url", prefix);
            }
            if (prefix.equalsIgnoreCase("job")) {
                throw new BadValue("place.job");
            }
            if (path.startsWith("/") || path.startsWith("~/")) {
                return onCluster(prefix, path);
            }
        }
        return new Place.Portal(WorkPath.checkedOrRoot(typed));
    }

    private Place onCluster(String name, String path) {
        if (path.chars().anyMatch(Character::isISOControl)) {
            throw new BadValue("value.control");
        }
        if (cluster.isPresent() && !cluster.get().equalsIgnoreCase(name)) {
            throw new BadValue("place.two-clusters", cluster.get(), name);
        }
        cluster = Optional.of(name);
        return new Place.OnCluster(name, path);
    }
}
