package berth.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import berth.catalogue.Queue;
import berth.catalogue.findings.DirectoryTree;
import berth.catalogue.findings.Finding;
import berth.connector.OtherNodes;
import berth.ldap.Sources;
import berth.settings.Home;
import berth.settings.Settings;
import berth.support.Example;
import berth.support.OpenLdap;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FindingsTest {
    @TempDir
    Path home;

    private List<Finding> findings(String ldif, String overrides) throws IOException {
        Files.writeString(home.resolve("site.ldif"), ldif);
        Files.writeString(home.resolve("berth.yaml"), """
                sources: [{name: site, file: site.ldif}]
                clusters: [{name: alpha, scheduler: slurm, login: shared, ssh: {host: localhost, user: u, keyFile: k}, source: site, service: "urn:example:alpha", overrides: {%s}}]
                """.formatted(overrides));
        Settings settings = Settings.load(new Home(home));
        try (ClusterAdapters adapters = new ClusterAdapters(new Home(home), Optional.empty(), OtherNodes.NONE, false)) {
            adapters.createAll(settings);
            return SourceState.findings(
                    List.of(SourceState.untried(adapters.sources(settings).get(0))
                            .next(Example.NOW, false)),
                    adapters.claims(),
                    Example.NOW);
        }
    }

    @Test
    void exampleDirectoryHasNone() throws IOException {
        assertThat(findings(Files.readString(Example.FILE), "")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            MaxWallTime: 172800           | MaxWallTime: 2880               | walltime-unit    | 48 min. In the other unit the same figure would be 48 h | queues: [{name: long, maxWalltime: 48m}]
            MaxWallTime: 172800           | MaxWallTime: 2 days             | bad-value        | is "2 days"        |
            MaxWallTime: 172800           | MaxWallTime: 999999999          | placeholder      | is 999999999       |
            DefaultWallTime: 1800         | DefaultWallTime: 7200           | walltimes        | 2 h, is above its limit, 1 h | queues: [{name: short, defaultWalltime: 10m}]
            MaxSlotsPerJob: 16            | MaxSlotsPerJob: 1               | serial-only      | one slot           | queues: [{name: long, maxCores: 16}]
            MappingQueue: long            | MappingQueue: a b               | queue-name       | "a b" cannot       | queues: [{name: a b, hidden: true}]
            TotalInstances: 4             | TotalInstances: 1               | free-slots       | 32 free slots, but its nodes have only 8 |
            MainMemorySize: 32000         | MainMemorySize: 32              | memory           | 32 MiB per node    | nodeTypes: [{name: ib, memory: 32G}]
            MainMemorySize: 32000         | MainMemorySize: 0               | node-unknown     | not publish: memory | nodeTypes: [{name: ib, memory: 32G}]
            LogicalCPUs: 16               | LogicalCPUs: 3200               | cores            | 3,200 cores        |
            NetworkInfo: infiniband       | NetworkInfo: UNDEFINEDVALUE     | no-interconnect  | Node type ib       | interconnect: IB
            berth.default=true            | berth.default=false             | no-default       | No softenv         | defaultSoftenv: base
            berth.defaultMpi=true         | x=y                             | default-mpi      | mpich, openmpi     | defaultMpi: open-mpi
            berth.constraint=ib           | berth.constraint=$(id)          | bad-value        | $(id)              |
            HandleValue: solver/1.9       | HandleValue: /tmp/x             | bad-handle       | "/tmp/x"           |
            AppName: solver               | Comment: solver                 | left-out         | no GLUE2ApplicationEnvironmentAppName |
            WorkingAreaFree: 500          | WorkingAreaFree: UNDEFINED      | no-disk          | working area       |
            ResourceID: urn:example:alpha:nodes:ib | ResourceID: other      | broken-link      | "urn:example:alpha:nodes:ib" |
            ResourceID: urn:example:alpha:nodes:ib | ResourceID: other      | no-nodes         | no node type       |
            urn:example:alpha             | urn:example:Alpha               | no-service       | urn:example:alpha  |
            """)
    void faultIsFoundAndAnOverrideMendsIt(String right, String wrong, String code, String text, String mend)
            throws IOException {
        String ldif = Files.readString(Example.FILE).replace(right, wrong);
        assertThat(findings(ldif, "")).anySatisfy(finding -> {
            assertThat(finding.code()).isEqualTo(code);
            assertThat(finding.what().text()).contains(text);
        });
        if (mend != null) {
            assertThat(findings(ldif, mend))
                    .noneMatch(finding -> finding.subject().startsWith("alpha"));
        }
    }

    @Test
    void misspeltOverrideIsReported() throws IOException {
        assertThat(
                        findings(
                                Files.readString(Example.FILE),
                                "queues: [{name: lnog}], softenvs: [{name: solvr}, {name: extra/1, add: true}], defaultSoftenv: [extra], defaultMpi: solver"))
                .extracting(finding -> finding.what().arguments().get(0))
                .containsExactly("lnog", "solvr", "solver");
    }

    @Test
    void schemasThatDisagreeAreReported() throws IOException {
        String both = Files.readString(Example.FILE).replace("urn:example:beta", "urn:ce.example.org")
                + "\ndn: GlueCEUniqueID=ce.example.org:8443/cream-slurm-big,o=grid\nGlueCEPolicyMaxWallClockTime: ";
        assertThat(findings(both + "720\n", "")).isEmpty();
        assertThat(findings(both + "43200\n", ""))
                .singleElement()
                .satisfies(finding ->
                        assertThat(finding.what().text()).contains("30 d here, and 12 h in urn:ce.example.org:big"));
    }

    @Test
    void eachValueLeadsToItsEntryInTheTree() throws IOException {
        Sources.Reading reading = Sources.read(new Settings.LdifFile("site", Example.FILE), Example.NOW);
        DirectoryTree tree = new DirectoryTree(reading.entries());
        Queue queue = reading.catalogue().named("alpha/long").get(0);
        Map.of(
                        queue.origin().dnOf("maxWalltime"),
                        "172800",
                        queue.cluster().origin().dnOf("freeDisk"),
                        "500",
                        queue.nodeTypes().get(0).origin().dnOf("memory"),
                        "32000",
                        queue.softenvs().get(0).origin().dn(),
                        "Tools that every job gets")
                .forEach((dn, value) -> assertThat(
                                tree.at(dn.toUpperCase(Locale.ROOT).replace(",", ", "))
                                        .get(0)
                                        .attributes())
                        .containsValue(List.of(value)));
        assertThat(tree.under(""))
                .containsExactly(new DirectoryTree.Branch(
                        "o=glue", "o=glue", reading.entries().size()));
        assertThat(tree.under("GLUE2GroupID=resource,o=glue"))
                .extracting(DirectoryTree.Branch::name)
                .containsExactly("GLUE2ServiceID=urn:example:alpha", "GLUE2ServiceID=urn:example:beta");
        assertThat(tree.search("maxwalltime 172800"))
                .extracting(DirectoryTree.Branch::dn)
                .containsExactly(queue.origin().dn());
        assertThat(tree.search("*)(objectClass=*")).isEmpty();
    }

    @Test
    void sourceWithNoQueueIsReported() throws IOException {
        assertThat(findings(OpenLdap.EMPTY, "")).extracting(Finding::code).containsExactly("no-service", "no-queues");
    }
}
