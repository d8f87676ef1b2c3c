package berth.ldap.glue;

import berth.catalogue.JobLimits;
import berth.catalogue.NodeDetails;
import berth.catalogue.QueuePolicy;
import berth.catalogue.Softenv;
import berth.text.format.SchedulerNames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads and writes the values of {@code GLUE2EntityOtherInfo} that hold a queue's policy, node details and module rules. */
final class BerthInfo {
    /** Stands for an empty list, since LDAP has no empty values. */
    private static final String NOTHING = "-";

    private static final Pattern COUNTED = Pattern.compile("(?:(\\d{1,9}):)?(.+)");

    private BerthInfo() {}

    static QueuePolicy policy(LdapEntry share, String name) {
        return new QueuePolicy(
                share.info("berth.limits").map(JobLimits::parse).orElse(JobLimits.NONE),
                share.info("berth.qosLimits").map(JobLimits::parse).orElse(JobLimits.NONE),
                share.otherInfoFlag("berth.preemptible"),
                share.info("berth.onlyByName").map(Boolean::parseBoolean).orElseGet(() -> QueuePolicy.isForTests(name)),
                share.otherInfoFlag("berth.defaultQueue"),
                share.otherInfoFlag("berth.unlistedSoftware"),
                share.infos("berth.schedulerFact").stream().sorted().toList());
    }

    static List<String> of(QueuePolicy policy, String name) {
        List<String> values = new ArrayList<>();
        addIf(!policy.limits().isEmpty(), "limits=" + policy.limits(), values);
        addIf(!policy.qosLimits().isEmpty(), "qosLimits=" + policy.qosLimits(), values);
        addIf(policy.preemptible(), "preemptible=true", values);
        addIf(policy.onlyByName() || QueuePolicy.isForTests(name), "onlyByName=" + policy.onlyByName(), values);
        addIf(policy.isDefault(), "defaultQueue=true", values);
        addIf(policy.hasUnlistedSoftware(), "unlistedSoftware=true", values);
        policy.schedulerFacts().forEach(fact -> addIf(true, "schedulerFact=" + fact, values));
        return values;
    }

    /** A node type that publishes no features has at least those of its constraint. */
    static NodeDetails details(LdapEntry nodes, Optional<Long> count, Optional<String> constraint) {
        List<String> published = nodes.infos("berth.features");
        Map<List<String>, Long> nodesByFeatures = new HashMap<>();
        for (String value : published.isEmpty()
                ? constraint.filter(text -> !text.contains("|")).stream().toList()
                : published) {
            Matcher counted = COUNTED.matcher(value);
            if (counted.matches()) {
                nodesByFeatures.merge(
                        Stream.of(counted.group(2).split("[,&]"))
                                .map(String::strip)
                                .filter(SchedulerNames::isFeature)
                                .toList(),
                        counted.group(1) == null
                                ? count.orElse((long) Integer.MAX_VALUE)
                                : Long.parseLong(counted.group(1)),
                        Long::sum);
            }
        }
        Map<String, Long> gpuModels = new TreeMap<>();
        nodes.infos("berth.gpuModels").stream()
                .map(COUNTED::matcher)
                .filter(counted -> counted.matches() && counted.group(1) != null && SchedulerNames.is(counted.group(2)))
                .forEach(counted -> gpuModels.put(counted.group(2), Long.parseLong(counted.group(1))));
        return new NodeDetails(nodes.otherInfoNumber("berth.cpusPerCore").orElse(1L), gpuModels, nodesByFeatures);
    }

    static List<String> of(NodeDetails details) {
        List<String> values = new ArrayList<>();
        addIf(details.cpusPerCore() > 1, "cpusPerCore=" + details.cpusPerCore(), values);
        details.gpuModels().forEach((model, count) -> values.add("berth.gpuModels=" + count + ":" + model));
        details.nodesByFeatures()
                .forEach((features, count) -> values.add("berth.features=" + count + ":" + joined(features)));
        return values;
    }

    /** A way to load the softenv is dropped if it has anything but module names. */
    static Softenv.Loading loading(LdapEntry software) {
        return new Softenv.Loading(
                software.infos("berth.requires").stream()
                        .map(way -> way.equals(NOTHING) ? List.<String>of() : List.of(way.split(" *, *")))
                        .filter(way -> way.stream().allMatch(SchedulerNames::isModule))
                        .toList(),
                software.info("berth.family"),
                software.infos("berth.alias"),
                software.info("berth.loadedAtLogin").flatMap(LdapEntry::number));
    }

    static List<String> of(Softenv.Loading loading) {
        List<String> values = new ArrayList<>();
        loading.requires().forEach(way -> values.add("berth.requires=" + joined(way)));
        loading.family().ifPresent(family -> values.add("berth.family=" + family));
        loading.aliases().forEach(alias -> values.add("berth.alias=" + alias));
        loading.loginPosition().ifPresent(position -> values.add("berth.loadedAtLogin=" + position));
        return values;
    }

    private static String joined(List<String> names) {
        return names.isEmpty() ? NOTHING : String.join(",", names);
    }

    private static void addIf(boolean condition, String value, List<String> values) {
        if (condition) {
            values.add("berth." + value);
        }
    }
}
