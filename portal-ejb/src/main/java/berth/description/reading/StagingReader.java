package berth.description.reading;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.description.ClusterPath;
import berth.description.FileLocation;
import berth.description.Input;
import berth.description.Output;
import berth.description.UserEnvironment;
import berth.description.WorkPath;
import berth.text.BadValue;
import berth.text.format.FieldReader;
import berth.text.format.YamlNode;
import java.net.URL;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the fields that name files, and checks that those on a cluster are all on the same one. */
final class StagingReader {
    private static final Pattern PREFIXED = Pattern.compile("([A-Za-z0-9][A-Za-z0-9._+-]*):(.*)");

    private static final Pattern CLUSTER_PATH = Pattern.compile("~|~?/.*");
    private static final Pattern URL = Pattern.compile(
            "(?i)(?:https://|sftp://\\w[\\w.-]*@)[a-z0-9][a-z0-9.-]*(?::\\d{1,5})?/[\\w!$&'()*+,./:;=?@~%-]*");

    private record Transfer(String from, Optional<String> to, Optional<String> sha256, boolean link, boolean fill) {}

    private final FieldReader fields;
    private final Set<String> targets = new HashSet<>();
    private final List<String> remoteTargets = new ArrayList<>();
    private final List<String> linked = new ArrayList<>();
    private Optional<String> cluster = Optional.empty();

    StagingReader(FieldReader fields) {
        this.fields = fields;
    }

    Optional<ClusterPath> workIn() {
        return fields.text("workIn", typed -> {
            ClusterPath directory = clusterPath(typed);
            if (directory.isRelative()) {
                throw new BadValue("place.work-in", typed);
            }
            return directory;
        });
    }

    Optional<UserEnvironment> environment() {
        List<UserEnvironment> named = Stream.of(UserEnvironment.Kind.values())
                .flatMap(kind ->
                        fields.text(kind.toString(), typed -> new UserEnvironment(kind, clusterPath(typed))).stream())
                .toList();
        if (named.size() > 1) {
            fields.error(
                    named.get(1).kind().toString(),
                    "program.two-environments",
                    named.get(0).kind());
        }
        return named.stream().findFirst();
    }

    private ClusterPath clusterPath(String typed) {
        String text = FieldReader.oneLine(typed);
        Matcher prefixed = PREFIXED.matcher(text);
        if (prefixed.matches() && prefixed.group(2).startsWith("//")) {
            throw new BadValue("place.not-url", text);
        } else if (prefixed.matches() && CLUSTER_PATH.matcher(prefixed.group(2)).matches()) {
            onCluster(prefixed.group(1), prefixed.group(2));
            return new ClusterPath(Optional.of(prefixed.group(1)), normalized(prefixed.group(2)));
        } else if (text.startsWith("~") && !CLUSTER_PATH.matcher(text).matches()) {
            throw new BadValue("place.work-in", text);
        }
        return new ClusterPath(
                Optional.empty(), CLUSTER_PATH.matcher(text).matches() ? normalized(text) : WorkPath.checked(text));
    }

    /** Removes {@code /.} and doubled or trailing slashes. */
    static String normalized(String path) {
        return (path + "/").replaceAll("/(\\.?/)+", "/").replaceFirst("(?<=.)/$", "");
    }

    List<Input> inputs() {
        return fields.list("input", node -> input(transfer("input", node)));
    }

    List<Output> outputs() {
        return fields.list("output", node -> output(transfer("output", node)));
    }

    private Transfer transfer(String field, YamlNode node) {
        if (!(node instanceof YamlNode.Mapping)) {
            return new Transfer(node.text(), Optional.empty(), Optional.empty(), false, false);
        }
        FieldReader transferFields = fields.nested(
                field,
                node,
                field.equals("input") ? List.of("from", "to", "sha256", "link", "fill") : List.of("from", "to"));
        return new Transfer(
                transferFields
                        .node("from")
                        .orElseThrow(() -> new BadValue("place.no-from"))
                        .text(),
                transferFields.node("to").map(YamlNode::text),
                transferFields.node("sha256").map(YamlNode::text),
                flag(transferFields, "link"),
                flag(transferFields, "fill"));
    }

    private static boolean flag(FieldReader transfer, String key) {
        return transfer.node(key).map(YamlNode::text).map(FieldReader::flag).orElse(false);
    }

    private Input input(Transfer transfer) {
        FileLocation from = withChecksum(place(transfer.from()), transfer.sha256());
        String path = from instanceof FileLocation.OnCluster remote
                ? remote.path()
                : from instanceof FileLocation.OfJob other
                        ? other.path()
                        : from instanceof FileLocation.Url url
                                ? percentDecoded(url.toString().replaceFirst(".*?//[^/]*", ""))
                                : WorkPath.checked(transfer.from());
        String name = WorkPath.baseName(path);
        boolean fileIntoDirectory = !transfer.from().endsWith("/")
                && transfer.to()
                        .filter(to -> to.endsWith("/") || to.equals("."))
                        .isPresent();
        String to = WorkPath.checked(transfer.to()
                .map(typed -> fileIntoDirectory ? typed + "/" + name : typed)
                .orElse(from instanceof FileLocation.Portal ? path : name));
        if (transfer.to().filter(typed -> typed.matches("[\\w.-]+:[/~].*")).isPresent()) {
            throw new BadValue("path.outside", transfer.to().get());
        }
        if (WorkPath.LOGS.contains(to)) {
            throw new BadValue("place.log-name", to);
        }
        if (!targets.add(to)) {
            throw new BadValue("place.same-target", to);
        }
        if (from instanceof FileLocation.Url || from instanceof FileLocation.OfJob) {
            remoteTargets.stream()
                    .filter(other -> WorkPath.isWithin(to, other) || WorkPath.isWithin(other, to))
                    .findFirst()
                    .ifPresent(other -> {
                        throw new BadValue("place.nested", to, other);
                    });
            remoteTargets.add(to);
        }
        if (transfer.link() && !(from instanceof FileLocation.OnCluster)) {
            throw new BadValue("place.link", transfer.from());
        }
        if (transfer.fill() && !(from instanceof FileLocation.Portal)) {
            throw new BadValue("fill.not-sent", from);
        }
        // A file that is staged below a link would be written into the linked directory.
        Stream.concat(
                        linked.stream().map(link -> Map.entry(link, to)),
                        transfer.link() ? targets.stream().map(other -> Map.entry(to, other)) : Stream.empty())
                .filter(pair -> pair.getValue().startsWith(pair.getKey() + "/"))
                .findFirst()
                .ifPresent(pair -> {
                    throw new BadValue("place.in-link", pair.getValue(), pair.getKey());
                });
        if (transfer.link()) {
            linked.add(to);
        }
        return new Input(from, to, transfer.link(), transfer.fill());
    }

    private static FileLocation withChecksum(FileLocation from, Optional<String> sha256) {
        if (sha256.isPresent()
                && !(from instanceof FileLocation.Url && sha256.get().matches("\\p{XDigit}{64}"))) {
            throw new BadValue("place.sha");
        }
        return from instanceof FileLocation.Url url
                ? new FileLocation.Url(url.text(), sha256.map(digest -> digest.toLowerCase(Locale.ROOT)))
                : from;
    }

    private static String percentDecoded(String path) {
        return Pattern.compile("(%\\p{XDigit}{2})++")
                .matcher(path)
                .replaceAll(run -> Matcher.quoteReplacement(
                        new String(HexFormat.of().parseHex(run.group().replace("%", "")), UTF_8)));
    }

    private Output output(Transfer transfer) {
        if (!(place(transfer.from()) instanceof FileLocation.Portal)) {
            throw new BadValue("place.output-from", transfer.from());
        }
        String from = WorkPath.checkedOrRoot(transfer.from());
        Optional<FileLocation> to = transfer.to().map(this::place);
        if (transfer.to().filter(typed -> typed.matches("(?i)https://.*")).isPresent()) {
            throw new BadValue("place.https-output");
        }
        boolean fileIntoDirectory = !transfer.from().endsWith("/")
                && transfer.to()
                        .filter(typed -> typed.endsWith("/") || typed.equals("."))
                        .isPresent();
        return Output.of(from, to, fileIntoDirectory);
    }

    private FileLocation place(String typed) {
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
        return new FileLocation.Portal(WorkPath.checkedOrRoot(typed));
    }

    private static FileLocation url(String typed) {
        if (typed.matches("(?s)[^/]*//[^/]*:[^/]*@.*")) {
            throw new BadValue("place.password");
        } else if (!URL.matcher(typed).matches() || typed.matches("(?i)sftp.*\\?.*")) {
            throw new BadValue("place.url", typed);
        }
        return new FileLocation.Url(typed, Optional.empty());
    }

    private static FileLocation ofJob(String text) {
        String[] parts = text.split("/", 2);
        if (parts.length < 2 || !parts[0].matches("[\\w-]{1,64}")) {
            throw new BadValue("place.job");
        }
        return new FileLocation.OfJob(parts[0], WorkPath.checkedOrRoot(parts[1].isEmpty() ? "." : parts[1]));
    }

    private FileLocation onCluster(String name, String path) {
        if (path.chars().anyMatch(Character::isISOControl)) {
            throw new BadValue("value.control");
        }
        if (cluster.isPresent() && !cluster.get().equalsIgnoreCase(name)) {
            throw new BadValue("place.two-clusters", cluster.get(), name);
        }
        cluster = Optional.of(name);
        return new FileLocation.OnCluster(name, path);
    }
}
