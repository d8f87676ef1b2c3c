package berth.description;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.text.BadValue;
import berth.text.Fields;
import berth.text.Node;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the lists of inputs and outputs. */
final class StagingReader {
    private static final Pattern PREFIXED = Pattern.compile("([A-Za-z0-9][A-Za-z0-9._+-]*):(.*)");

    private static final Pattern URL = Pattern.compile(
            "(?i)(?:https://|sftp://\\w[\\w.-]*@)[a-z0-9][a-z0-9.-]*(?::\\d{1,5})?/[\\w!$&'()*+,./:;=?@~%-]*");

    private record Transfer(String from, Optional<String> to, Optional<String> sha256) {}

    private final Fields fields;
    private final Set<String> targets = new HashSet<>();
    private final List<String> gathered = new ArrayList<>();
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
            return new Transfer(node.text(), Optional.empty(), Optional.empty());
        }
        Fields ends = fields.nested(
                field, node, field.equals("input") ? List.of("from", "to", "sha256") : List.of("from", "to"));
        return new Transfer(
                ends.node("from")
                        .orElseThrow(() -> new BadValue("place.no-from"))
                        .text(),
                ends.node("to").map(Node::text),
                ends.node("sha256").map(Node::text));
    }

    private Input input(Transfer transfer) {
        Place from = withDigest(place(transfer.from()), transfer.sha256());
        String path = from instanceof Place.OnCluster remote
                ? remote.path()
                : from instanceof Place.OfJob other
                        ? other.path()
                        : from instanceof Place.Url url
                                ? decoded(url.toString().replaceFirst(".*?//[^/]*", ""))
                                : WorkPath.checked(transfer.from());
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
        if (from instanceof Place.Url || from instanceof Place.OfJob) {
            gathered.stream()
                    .filter(other -> WorkPath.isWithin(to, other) || WorkPath.isWithin(other, to))
                    .findFirst()
                    .ifPresent(other -> {
                        throw new BadValue("place.nested", to, other);
                    });
            gathered.add(to);
        }
        return new Input(from, to);
    }

    private static Place withDigest(Place from, Optional<String> sha256) {
        if (sha256.isPresent() && !(from instanceof Place.Url && sha256.get().matches("\\p{XDigit}{64}"))) {
            throw new BadValue("place.sha");
        }
        return from instanceof Place.Url url
                ? new Place.Url(url.text(), sha256.map(digest -> digest.toLowerCase(Locale.ROOT)))
                : from;
    }

    private static String decoded(String path) {
        return Pattern.compile("(%\\p{XDigit}{2})++")
                .matcher(path)
                .replaceAll(run -> Matcher.quoteReplacement(
                        new String(HexFormat.of().parseHex(run.group().replace("%", "")), UTF_8)));
    }

    private Output output(Transfer transfer) {
        if (!(place(transfer.from()) instanceof Place.Portal)) {
            throw new BadValue("place.output-from", transfer.from());
        }
        String from = WorkPath.checkedOrRoot(transfer.from());
        Optional<Place> to = transfer.to().map(this::place);
        if (transfer.to().filter(typed -> typed.matches("(?i)https://.*")).isPresent()) {
            throw new BadValue("place.https-output");
        }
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
                return url(typed);
            }
            if (prefix.equalsIgnoreCase("job")) {
                return ofJob(path);
            }
            if (path.startsWith("/") || path.startsWith("~/")) {
                return onCluster(prefix, path);
            }
        }
        return new Place.Portal(WorkPath.checkedOrRoot(typed));
    }

    private static Place url(String typed) {
        if (typed.matches("(?s)[^/]*//[^/]*:[^/]*@.*")) {
            throw new BadValue("place.password");
        } else if (!URL.matcher(typed).matches() || typed.matches("(?i)sftp.*\\?.*")) {
            throw new BadValue("place.url", typed);
        }
        return new Place.Url(typed, Optional.empty());
    }

    private static Place ofJob(String text) {
        String[] parts = text.split("/", 2);
        if (parts.length < 2 || !parts[0].matches("[\\w-]{1,64}")) {
            throw new BadValue("place.job");
        }
        return new Place.OfJob(parts[0], WorkPath.checkedOrRoot(parts[1].isEmpty() ? "." : parts[1]));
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
