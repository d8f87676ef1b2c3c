package berth.placement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import berth.catalogue.Catalogue;
import berth.description.JobDescription;
import berth.ldap.Sources;
import berth.placement.checks.Check;
import berth.placement.checks.Verdict;
import berth.support.Example;
import berth.text.Message;
import berth.text.format.Json;
import jakarta.json.JsonObject;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlannerTest {
    private static final Catalogue EXAMPLE = Example.catalogue();

    private static Plan plan(Catalogue catalogue, String fields) {
        return Example.plan(catalogue, "{executable: x, " + fields + "}");
    }

    private static Plan plan(String fields) {
        return plan(EXAMPLE, fields);
    }

    private static String chosen(Plan plan) {
        return plan.chosen().map(candidate -> candidate.queue().id()).orElse("nothing");
    }

    private static Catalogue without(String attribute) {
        return Example.catalogue(ldif -> ldif.replaceAll("(?m)^.*" + attribute + ".*\n", ""));
    }

    @Test
    void heavyMpiJobGetsOneWholeNodePerRank() {
        JsonObject plan = plan("jobType: mpi, count: 4, memory: 6GiB, walltime: 1h, queue: alpha")
                .toJson();
        JsonObject best = Json.objects(plan, "candidates").get(0);
        assertThat(plan.getString("chosen")).isEqualTo("alpha/short");
        assertThat(best.getJsonObject("reservation")).isEqualTo(Json.parse("""
                {"jobType": "mix", "promoted": true, "wholeNodes": true, "nodeType": "ib", "coresPerNode": 8, "nodes": 4, "cores": 32, "ranks": 4, "ranksPerNode": 1,
                 "threads": 1, "memoryPerRankMiB": 32000, "gpusPerNode": 0, "gpuModel": null, "walltimeSeconds": 3600, "softenvs": ["base/1.0", "openmpi/4.1.4"]}"""));
        assertThat(Json.objects(best, "checks"))
                .contains(Json.object(
                        "requirement", "memory", "verdict", "fits", "asked", "6 GiB", "offered", "31.25 GiB per node"));
        assertThat(Json.objects(plan, "warnings")).singleElement().satisfies(warning -> {
            assertThat(warning.getString("code")).isEqualTo("promoted");
            assertThat(warning.getString("text")).contains("6 GiB", "4000 MiB", "28 of its 32 cores");
        });
        assertThat(Json.objects(plan, "suggestions"))
                .extracting(each -> each.get("change"))
                .containsExactly(Json.object("ranksPerNode", "auto"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            memory: 4000M                                                      | 1 core on 1 node: 1 thread
            memory: 4001M                                                      | 2 cores on 1 node: 1 thread
            localDisk: 51G                                                     | 5 cores on 1 node: 1 thread
            jobType: omp, count: 2, memory: 12G                                | 4 cores on 1 node: 2 threads
            jobType: omp, memoryPerCore: 4000M                                 | 8 cores on 1 node: 8 threads
            jobType: mpi, count: 1                                             | 1 core on 1 node: 1 rank × 1 thread
            jobType: mpi, count: 9, memory: 4000M                              | 9 cores on 2 or more nodes: 9 ranks × 1 thread
            jobType: mpi, count: 2, localDisk: 13G                             | 2 whole nodes (16 cores): 2 ranks × 1 thread
            jobType: mpi, count: 6, ranksPerNode: 2                            | 6 cores on 3 nodes: 6 ranks × 1 thread
            jobType: mpi, count: 6, ranksPerNode: auto, memory: 6G             | 2 whole nodes (16 cores): 6 ranks × 1 thread
            jobType: mpi, count: 12, ranksPerNode: auto                        | 12 cores on 2 nodes: 12 ranks × 1 thread
            jobType: mix, count: 6, ranksPerNode: 3                            | 2 whole nodes (16 cores): 6 ranks × 2 threads
            jobType: mix, count: 6, ranksPerNode: auto, threads: 3             | 3 whole nodes (24 cores): 6 ranks × 3 threads
            jobType: mix, count: 4, ranksPerNode: auto, threads: 2, memory: 9G | 2 whole nodes (16 cores): 4 ranks × 2 threads
            """)
    void reservationFollowsTheRules(String fields, String expected) {
        assertThat(plan("queue: alpha/short, " + fields)
                        .chosen()
                        .orElseThrow()
                        .reservation()
                        .orElseThrow()
                        .summary())
                .hasToString(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            alpha/short | walltime: 3601s                                       | walltime
            alpha/short | memory: 32001M                                        | memory
            alpha/short | localDisk: 101G                                       | localDisk
            alpha/long  | jobType: mpi, count: 8, memory: 40G                   | memory
            alpha/short | jobType: mpi, count: 8, ranksPerNode: 8, memory: 5G   | memory
            alpha/short | jobType: omp, count: 9                                | cores
            alpha/short | jobType: mix, count: 2, ranksPerNode: 2, threads: 5   | cores
            alpha/long  | jobType: mpi, count: 3, ranksPerNode: 1               | nodes
            alpha/short | jobType: mpi, count: 33                               | cores nodes
            alpha/short | disk: 501G                                            | disk
            alpha/short | architecture: arm64                                   | architecture
            alpha/short | interconnect: GigE                                    | interconnect
            alpha/short | softenv: solver/1.1                                   | softenv
            alpha/short | jobType: mpi, count: 2, mpiType: openmpi/4.10         | mpiType
            alpha/short | jobType: mpi, count: 2, mpiType: mpich, softenv: openmpi | mpiType
            beta/big    | jobType: mpi, count: 2, mpiType: open-mpi             | mpiType
            beta/big    | input: ["alpha:/x"]                                   | files
            """)
    void onlyTheUnmetRequirementFails(String queue, String fields, String failing) {
        Candidate candidate =
                plan("queue: " + queue + ", " + fields).candidates().get(0);
        assertThat(candidate.verdict()).isEqualTo(Verdict.NO);
        assertThat(candidate.failedChecks()).extracting(Check::requirement).containsExactly(failing.split(" "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            walltime: 1h                                         | alpha/short
            walltime: 2h                                         | beta/big
            walltime: 13h                                        | alpha/long
            name: untimed                                        | alpha/long
            walltime: 1h, architecture: AMD64, interconnect: Eth1000 | beta/big
            walltime: 1h, jobType: mpi, count: 4, memory: 6G     | beta/big
            walltime: 1h, memory: 7G                             | beta/big
            walltime: 1h, queue: BETA/gpu                        | beta/gpu
            walltime: 49h                                        | nothing
            """)
    void bestQueueIsChosen(String fields, String queue) {
        assertThat(chosen(plan(fields))).isEqualTo(queue);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            softenv: SOLVER                                     | base/1.0 solver/1.10
            softenv: solver/1                                   | base/1.0 solver/1.10
            softenv: [solver/1.9, mpich], jobType: mpi, count: 2 | base/1.0 solver/1.9 mpich/4.0.2
            softenv: solver/1.9, jobType: mpi, count: 2          | base/1.0 openmpi/4.1.4 solver/1.9
            jobType: mix, count: 1, mpiType: Open-MPI/4.1       | base/1.0 openmpi/4.1.4
            """)
    void softwareLoadsInOrder(String fields, String loaded) {
        assertThat(plan("queue: alpha, " + fields)
                        .chosen()
                        .orElseThrow()
                        .reservation()
                        .orElseThrow()
                        .softenvs())
                .containsExactly(loaded.split(" "));
    }

    @Test
    void defaultVersionWinsAndANamedOneReplacesIt() {
        String id = "GLUE2ApplicationEnvironmentID: urn:example:alpha:softenv:solver/1.9\n";
        Catalogue catalogue = Example.catalogue(ldif -> ldif.replace(
                id,
                id + "GLUE2EntityOtherInfo: berth.default=true\nGLUE2EntityOtherInfo: berth.defaultVersion=true\n"));
        Function<String, List<String>> loaded = wanted -> plan(catalogue, "queue: alpha, softenv: " + wanted)
                .chosen()
                .orElseThrow()
                .reservation()
                .orElseThrow()
                .softenvs();
        assertThat(loaded.apply("solver")).containsExactly("base/1.0", "solver/1.9");
        assertThat(loaded.apply("solver/1.10")).containsExactly("base/1.0", "solver/1.10");
    }

    @Test
    void differingVersionsAndAMissingWalltimeAreWarnedOf() {
        assertThat(plan("softenv: solver").warnings())
                .extracting(Message::code)
                .containsExactly("warning.no-walltime", "warning.versions-differ");
        assertThat(plan("queue: alpha/short")
                        .chosen()
                        .orElseThrow()
                        .reservation()
                        .orElseThrow()
                        .walltime())
                .contains(Duration.ofMinutes(30));
    }

    @Test
    void unknownQueueIsChosenOnlyByItsFullName() {
        Catalogue catalogue = without("NetworkInfo");
        Plan open = plan(catalogue, "interconnect: ib, queue: alpha");
        assertThat(chosen(open)).isEqualTo("nothing");
        assertThat(open.suggestions().get(0).change()).isEqualTo(Map.of("queue", "alpha/long"));
        assertThat(plan(catalogue, "interconnect: ib, queue: alpha/long").warnings())
                .extracting(Message::code)
                .contains("warning.unknown");
        assertThat(plan(without("LogicalCPUs"), "jobType: omp, queue: alpha/long")
                        .candidates()
                        .get(0)
                        .reservation())
                .isEmpty();
    }

    @Test
    void publishedLimitsAndStatesApply() {
        Function<String, Catalogue> with =
                line -> Example.catalogue(Example.share("alpha:short", "GLUE2ComputingShare" + line));
        Map.of(
                        "ServingState: draining",
                        "name: x",
                        "MinWallTime: 600",
                        "walltime: 5m",
                        "MaxMultiSlotWallTime: 600",
                        "walltime: 1h, jobType: omp",
                        "MaxMainMemory: 1000",
                        "memory: 1G",
                        "MaxDiskSpace: 1",
                        "disk: 2G",
                        "MaxSlotsPerJob: 1",
                        "memory: 5G")
                .forEach((line, fields) -> assertThat(chosen(plan(with.apply(line), "queue: alpha/short, " + fields)))
                        .as(line)
                        .isEqualTo("nothing"));
        assertThat(chosen(plan(with.apply("MaxSlotsPerJob: 444444"), "queue: alpha/short, jobType: omp")))
                .isEqualTo("alpha/short");
    }

    @Test
    void queueWithSeveralNodeTypesUsesTheBestOne() {
        Catalogue catalogue = Example.catalogue(
                Example.share("beta:gpu", "GLUE2ShareResourceForeignKey: urn:example:beta:nodes:fat"));
        assertThat(plan(catalogue, "queue: beta/gpu, memory: 100G")
                        .chosen()
                        .orElseThrow()
                        .nodeType()
                        .constraint())
                .contains("fat");
    }

    @Test
    void ownJobsCountAgainstFreeSlotsAndStaleDataRanksLast() {
        JobDescription job = JobDescription.parse("{executable: x, walltime: 1h}");
        Situation busy = new Situation(
                Example.NOW,
                Optional.empty(),
                Map.of(
                        "alpha",
                        List.of(new Situation.OwnJob("alpha", "long", Optional.of("ib"), 32, Optional.empty()))),
                Map.of());
        assertThat(chosen(new Planner(EXAMPLE, busy).plan(job))).isEqualTo("beta/big");

        Catalogue partlyStale = Sources.join(
                List.of(
                        new Catalogue(EXAMPLE.named("alpha")).staleSince(Example.NOW.minusSeconds(1)),
                        new Catalogue(EXAMPLE.named("beta"))),
                List.of());
        assertThat(chosen(plan(partlyStale, "walltime: 1h"))).isEqualTo("beta/big");
        assertThat(plan(partlyStale, "walltime: 1h, queue: alpha").warnings())
                .extracting(Message::code)
                .containsExactly("warning.stale");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            walltime: 72h                                      | [{"walltime":"48 h"},{"walltime":"48 h","checkpoint":{"legs":3}}]
            jobType: omp, count: 20                            | [{"count":16}]
            Job_Type: mpi, count: 2, MEMORY: 4G, queue: alpha  | [{"ranksPerNode":"auto"},{"MEMORY":"4000MiB"}]
            jobType: mpi, count: 8, memory: 6G, mpiType: openmpi | [{"ranksPerNode":"auto"},{"memory":"4000MiB"},{"count":4}]
            walltime: 2h, queue: alpha/short                   | [{"walltime":"1 h"},{"walltime":"1 h","checkpoint":{"legs":3}},{"queue":null}]
            architecture: sparc, walltime: 72h                 | []
            """)
    void suggestionsAreSmallAndNeverDropWhatTheProgramWasBuiltFor(String fields, String changes) {
        assertThat(Json.objects(plan(fields).toJson(), "suggestions").stream()
                        .map(each -> each.get("change"))
                        .toList())
                .isEqualTo(Json.parse(changes));
    }

    @Test
    void unknownNamesAreErrors() {
        assertThatThrownBy(() -> plan("queue: short"))
                .hasMessageContaining("line 1: queue")
                .hasMessageContaining("Did you mean \"alpha/short\"");
        assertThatThrownBy(() -> plan("input: ['alpah:/x']"))
                .hasMessageContaining("input: there is no cluster")
                .hasMessageContaining("\"alpha\"");
    }

    private static Planner planner(Catalogue catalogue, Situation.Login alpha, Map<String, String> pauses) {
        return new Planner(
                catalogue,
                new Situation(
                        Example.NOW,
                        Optional.of(Map.of("alpha", alpha, "beta", new Situation.Login(List.of(), Optional.empty()))),
                        Map.of(),
                        pauses));
    }

    @Test
    void pausedQueueSaysWhyAndTakesNoJob() {
        Plan plan = planner(
                        EXAMPLE,
                        new Situation.Login(List.of(), Optional.empty()),
                        Map.of("alpha/short", "New disks, until Friday"))
                .plan(JobDescription.parse("{executable: x, walltime: 5m, queue: alpha}"));
        assertThat(chosen(plan)).isEqualTo("alpha/long");
        assertThat(plan.candidates().get(1).failedChecks())
                .extracting(Check::requirement, check -> check.offered().text())
                .containsExactly(tuple("state", "paused by an admin: New disks, until Friday"));
    }

    @ParameterizedTest
    @CsvSource({
        "VO:chem, chem, p1, FITS",
        "VO:chem, nano, p1, NO",
        "VO:chem, '', p1, FITS",
        "ALL, nano, p1, FITS",
        "vo:chem, /chem/Role=admin, p1, FITS",
        "VOMS:/chem/Role=admin, chem, p1, NO",
        "VOMS:/chem/Role=NULL, chem, p1, FITS",
        "vo:chem DENY:/chem/Role=guest, /chem/Role=guest, p1, NO",
        "/DC=org/CN=someone, chem, p1, NO",
        "account:p1 group:staff, chem, p1, FITS",
        "account:p1, '', p2, NO",
        "deny:account:p2, '', p2, NO",
        "deny:account:p2, '', p1, FITS"
    })
    void accessRulesApplyToWhatIsKnownOfTheUser(String rules, String vo, String account, Verdict verdict) {
        Catalogue restricted = withAccessRules(rules);
        JobDescription job = JobDescription.parse("{executable: x, queue: alpha/short, account: " + account + "}");
        assertThat(planner(
                                restricted,
                                new Situation.Login(vo.isEmpty() ? List.of() : List.of(vo), Optional.empty()),
                                Map.of())
                        .plan(job)
                        .candidates()
                        .get(0)
                        .verdict())
                .isEqualTo(verdict);
        assertThat(new Planner(restricted, Situation.offline(Example.NOW))
                        .plan(job)
                        .chosen())
                .isPresent();
    }

    @Test
    void unreachableClusterRanksLast() {
        Planner planner = planner(EXAMPLE, new Situation.Login(List.of(), Optional.of("no route")), Map.of());
        assertThat(chosen(planner.plan(JobDescription.parse("{executable: x, walltime: 5m}"))))
                .isEqualTo("beta/big");
        assertThat(planner.plan(JobDescription.parse("{executable: x, walltime: 5m, queue: alpha}"))
                        .warnings())
                .singleElement()
                .asString()
                .contains("alpha does not answer (no route)");
    }

    @Test
    void queueThatWasShownKeepsItsWarningsWhenAnotherIsBetter() {
        Planner planner = new Planner(EXAMPLE, Situation.offline(Example.NOW));
        Plan plan = planner.plan(JobDescription.parse("{executable: x}"), Optional.of("alpha/short"));
        assertThat(chosen(plan))
                .isEqualTo("alpha/short")
                .isNotEqualTo(plan.candidates().get(0).queue().id());
        assertThat(plan.warnings()).singleElement().asString().contains("alpha/short stops the job after 30 min");
        assertThat(planner.plan(JobDescription.parse("{executable: x, walltime: 2h}"), Optional.of("alpha/short"))
                        .chosen())
                .isEmpty();
    }

    @Test
    void shortlistCountsTheRestByReason() {
        Shortlist shortlist = Shortlist.of(plan(EXAMPLE, "walltime: 5h, interconnect: ib"), 1);
        assertThat(shortlist.plan().candidates()).hasSize(1);
        assertThat(shortlist.rest())
                .containsExactlyInAnyOrder(
                        new Shortlist.Group(Verdict.NO, "walltime", 2, List.of("alpha/short", "beta/gpu")),
                        new Shortlist.Group(Verdict.NO, "interconnect", 1, List.of("beta/big")));
    }

    private static Catalogue withAccessRules(String rules) {
        return Example.catalogue(ldif -> ldif
                + "\ndn: GLUE2PolicyID=p,o=glue\nobjectClass: GLUE2MappingPolicy\nGLUE2MappingPolicyShareForeignKey: urn:example:alpha:short\nGLUE2PolicyRule: "
                + rules.replace(" ", "\nGLUE2PolicyRule: ") + "\n");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "group:chem group:bio|null|a login",
                "group:bio|null|use under these rules: group:bio",
                "all|P2|a login",
                "all|p9|use by these of your accounts: p1, p2",
                "all|long-only|use by these of your accounts: p1, p2",
                "account:p2|null|use by these of your accounts: p2",
                "account:faculty|null|a login",
                "deny:account:p1|null|use by these of your accounts: p2",
                "account:p9|null|use by none of your scheduler accounts"
            })
    void groupsAndSchedulerAccountsOfTheUserCount(String rules, String account, String offered) {
        // This is how the last release stored an account's rights.
        AccountRights standing = AccountRights.fromJson(Json.parse("""
                {"groups": ["anna", "chem"], "defaultAccount": "p1", "associations": [
                  {"account": "p1", "parents": ["faculty"], "queue": ""},
                  {"account": "p2", "parents": [], "queue": "short"},
                  {"account": "long-only", "parents": [], "queue": "long"}]}
                """).asJsonObject());
        assertThat(planner(
                                withAccessRules(rules),
                                new Situation.Login(
                                        List.of(), Optional.empty(), AccountRights.fromJson(standing.toJson())),
                                Map.of())
                        .plan(JobDescription.parse("{executable: x, queue: alpha/short, account: " + account + "}"))
                        .candidates()
                        .get(0)
                        .checks())
                .filteredOn(check -> check.requirement().equals("access"))
                .extracting(check -> check.offered().text(), Check::verdict)
                .containsExactly(tuple(offered, offered.equals("a login") ? Verdict.FITS : Verdict.NO));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "gpusPerNode: 2|a100|FITS",
                "gpusPerNode: 3|a100|NO",
                "gpusPerNode: 1, gpuModel: A100|a100|FITS",
                "gpusPerNode: 1, gpuModel: h100|a100|NO",
                "gpusPerNode: 1, gpuModel: a100|a b|UNKNOWN"
            })
    void gpusAreCountedAndTheirModelMatched(String asked, String published, Verdict verdict) {
        Plan plan = Example.plan(
                Example.catalogue(ldif -> ldif.replace("gpuModel=a100", "gpuModel=" + published)),
                "{executable: x, " + asked + "}");
        assertThat(plan.candidates())
                .hasSize(4)
                .anyMatch(each -> each.queue().id().equals("beta/gpu"))
                .allMatch(each -> each.verdict() == (each.queue().id().equals("beta/gpu") ? verdict : Verdict.NO));
    }

    @Test
    void longerLimitForParallelJobsHoldsUnderAQosToo() {
        Catalogue catalogue =
                Example.catalogue(Example.share("alpha:short", "GLUE2ComputingShareMaxMultiSlotWallTime: 7200"));
        assertThat(Example.plan(
                                catalogue,
                                "{script: x, queue: alpha/short, jobType: omp, count: 2, walltime: 2h, qos: high}")
                        .chosen())
                .isPresent();
    }

    @Test
    void walltimeThatFitsNoQueueIsOfferedInLegsThatCoverIt() {
        JsonObject change = Json.objects(plan("walltime: 60d").toJson(), "suggestions").stream()
                .map(each -> each.getJsonObject("change"))
                .filter(each -> each.containsKey("checkpoint"))
                .findFirst()
                .orElseThrow();
        Plan inLegs = plan("walltime: %s, checkpoint: %s".formatted(change.get("walltime"), change.get("checkpoint")));
        assertThat(inLegs.chosen()
                        .orElseThrow()
                        .reservation()
                        .orElseThrow()
                        .walltime()
                        .orElseThrow()
                        .multipliedBy(change.getJsonObject("checkpoint").getInt("legs")))
                .isGreaterThanOrEqualTo(Duration.ofDays(60));
    }
}
