package berth.slurm;

import berth.placement.Standing;
import berth.shell.Shell;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Asks Slurm which groups and accounts the login has. */
public final class Associations {
    private static final String SCRIPT = """
            attempt id -Gn
            config=$(timeout 20 scontrol show config 2>&1) || { say 1 "$config"; exit; }
            say 0 "$(sed -n 's/^AccountingStorageEnforce *= *//p' <<<"$config")"
            cluster=$(sed -n 's/^ClusterName *= *//p' <<<"$config")
            ask() { timeout 20 sacctmgr --noheader --parsable2 show "$@" cluster="$cluster" 2>/dev/null; }
            attempt ask association user="$(id -un)" format=account,partition
            say "$(ask association user= format=account,parentname)" "$(ask user "$(id -un)" format=defaultaccount)"
            """;
    private static final int MOST = 1000;
    private static final int DEEPEST = 20;

    private Associations() {}

    public static Standing ask(Shell shell) throws IOException {
        return shell.runAfterLogin(Slurm.CLEAN + SCRIPT, reply -> {
            // It fails on a group with no name, and still prints them all.
            reply.next();
            String groups = reply.next();
            boolean enforced = reply.succeeded().contains("associations");
            boolean answered = reply.next().equals("0");
            String own = reply.next();
            return read(groups, enforced && answered ? Optional.of(own) : Optional.empty(), reply.next(), reply.next());
        });
    }

    /**
     * @param own rows of {@code account|partition}
     * @param tree rows of {@code account|parent}
     */
    static Standing read(String groups, Optional<String> own, String tree, String defaultAccount) {
        Map<String, String> parents = pairs(tree)
                .collect(Collectors.toMap(pair -> pair.get(0), pair -> pair.get(1), (first, other) -> first));
        return new Standing(
                groups.lines()
                        .filter(line -> !line.startsWith("id: "))
                        .flatMap(line -> Stream.of(line.split(" ", -1)))
                        .filter(Associations::isName)
                        .limit(MOST)
                        .toList(),
                own.map(rows -> pairs(rows)
                        .limit(MOST)
                        .map(pair -> new Standing.Association(
                                pair.get(0),
                                Stream.iterate(
                                                pair.get(0),
                                                Associations::isName,
                                                account -> parents.getOrDefault(account, ""))
                                        .skip(1)
                                        .limit(DEEPEST)
                                        .toList(),
                                pair.get(1)))
                        .toList()),
                defaultAccount.lines().findFirst().filter(Associations::isName));
    }

    private static Stream<List<String>> pairs(String rows) {
        return rows.lines()
                .map(line -> List.of(line.split("\\|", -1)))
                .filter(pair ->
                        pair.size() == 2 && isName(pair.get(0)) && (pair.get(1).isEmpty() || isName(pair.get(1))));
    }

    private static boolean isName(String text) {
        return text.matches("\\P{Cc}{1,100}");
    }
}
