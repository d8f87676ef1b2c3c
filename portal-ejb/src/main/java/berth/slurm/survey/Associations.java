package berth.slurm.survey;

import berth.catalogue.JobLimits;
import berth.cluster.RemoteShell;
import berth.placement.AccountRights;
import berth.slurm.Slurm;
import berth.text.format.SchedulerNames;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Asks Slurm which groups, accounts and QOSs the login has, and their limits. */
public final class Associations {
    private static final String OWN =
            "account,partition,qos,defaultqos,maxwall,maxtres,maxtrespernode,maxtresmins,maxsubmit,maxjobs,grptres,grpsubmit,grpjobs";
    private static final String ACCOUNTS = "account,parentname,grptres,grpsubmit,grpjobs";

    private static final String SCRIPT = """
            attempt id -Gn
            config=$(timeout 20 scontrol show config 2>&1) || { say 1 "$config"; exit; }
            say 0 "$config"
            cluster=$(sed -n 's/^ClusterName *= *//p' <<<"$config")
            ask() { timeout 20 sacctmgr --noheader --parsable2 show "$@" cluster="$cluster" 2>/dev/null; }
            attempt ask association user="$(id -un)" format=%s
            say "$(ask association user= format=%s)" "${profile_account:-$(ask user "$(id -un)" format=defaultaccount)}" "$(%s)"
            """.formatted(OWN, ACCOUNTS, QosTable.COMMAND);

    private static final int MAX_ROWS = 1000;
    private static final int MAX_DEPTH = 20;

    /** @param own the login's associations, or empty if {@code sacctmgr} did not answer */
    record Answers(
            String groups, String config, Optional<String> own, String accounts, String defaultAccount, String qos) {}

    private Associations() {}

    public static AccountRights ask(RemoteShell shell) throws IOException {
        return shell.runAfterLogin(Slurm.UNSET_DEFAULTS + SCRIPT, reply -> {
            // The status of "id" is ignored, because it fails on a group with no name but still prints all groups.
            reply.next();
            String groups = reply.next();
            String config = reply.succeeded();
            boolean answered = reply.next().equals("0");
            return read(new Answers(
                    groups,
                    config,
                    Optional.of(reply.next()).filter(any -> answered),
                    reply.next(),
                    reply.next(),
                    reply.next()));
        });
    }

    static AccountRights read(Answers answers) {
        ScontrolRecord config = ScontrolRecord.config(answers.config());
        List<String> enforced = config.list("AccountingStorageEnforce");
        Map<String, ScontrolRecord> accounts = rows(answers.accounts(), ACCOUNTS)
                .collect(Collectors.toMap(
                        row -> row.text("account").orElseThrow(), row -> row, (first, other) -> first));
        return new AccountRights(
                groups(answers.groups()),
                answers.own()
                        .filter(any -> enforced.contains("associations"))
                        .map(own -> rows(own, OWN)
                                .limit(MAX_ROWS)
                                .map(row -> association(row, accounts, enforced))
                                .toList()),
                answers.defaultAccount().lines().findFirst().filter(Associations::isName),
                config.list("PrivateData").stream().anyMatch(Set.of("users", "accounts")::contains),
                QosTable.of(answers.qos()).all(config).stream().limit(MAX_ROWS).toList(),
                Optional.empty());
    }

    private static List<String> groups(String output) {
        return output.lines()
                .filter(line -> !line.startsWith("id: "))
                .flatMap(line -> Stream.of(line.split(" ", -1)))
                .filter(Associations::isName)
                .limit(MAX_ROWS)
                .toList();
    }

    /** The row has the limits on one job that it inherits. The totals of the accounts above it hold as well. */
    private static AccountRights.Association association(
            ScontrolRecord row, Map<String, ScontrolRecord> accounts, List<String> enforced) {
        String account = row.text("account").orElseThrow();
        List<String> upwards = Stream.iterate(
                        account,
                        Associations::isName,
                        name -> Optional.ofNullable(accounts.get(name))
                                .flatMap(parent -> parent.text("parentname"))
                                .orElse(""))
                .limit(MAX_DEPTH)
                .toList();
        JobLimits limits = upwards.stream()
                .flatMap(name -> Stream.ofNullable(accounts.get(name)))
                .map(SlurmLimits::of)
                .reduce(SlurmLimits.of(row), JobLimits::and);
        List<String> qos = row.list("qos").stream().filter(SchedulerNames::is).toList();
        return new AccountRights.Association(
                account,
                upwards.stream().skip(1).toList(),
                row.text("partition").orElse(""),
                enforced.contains("limits") ? limits : JobLimits.NONE,
                enforced.contains("qos") ? qos : List.of(),
                row.text("defaultqos")
                        .filter(SchedulerNames::is)
                        .or(() -> qos.isEmpty()
                                ? Optional.empty()
                                : Optional.of(qos.size() == 1 ? qos.get(0) : "normal")));
    }

    private static Stream<ScontrolRecord> rows(String output, String format) {
        return ScontrolRecord.table(output, format).stream()
                .filter(row -> row.text("account").filter(Associations::isName).isPresent());
    }

    private static boolean isName(String text) {
        return text.matches("\\P{Cc}{1,100}");
    }
}
