package berth.gridengine;

import berth.batch.BatchSystem;
import berth.batch.qsub.QsubScript;
import berth.placement.Reservation;
import berth.scheduler.Launch;
import berth.settings.cluster.BatchSettings;
import berth.settings.cluster.RequestStyle;
import java.util.ArrayList;
import java.util.List;

/** Writes Grid Engine's parts of a batch script. */
final class GridEngineScript {
    /** Outside an array, the task is the word "undefined". */
    private static final String JOB_ID = "$JOB_ID$([[ ${SGE_TASK_ID-} != [0-9]* ]] || echo \".$SGE_TASK_ID\")";

    private static final String ON_EACH_NODE =
            "\"$BASH\" -c 'cut -d \" \" -f 1 \"${PE_HOSTFILE:-/dev/null}\" | uniq | tail -n +2 | xargs -r -I {} -P 20 timeout 60 qrsh -inherit -nostdin {} \"$@\"' each";

    private GridEngineScript() {}

    static BatchSystem.Dialect dialect(Launch launch, BatchSettings batch) {
        SlotRequest request = SlotRequest.of(launch.place().context());
        return new QsubScript(
                        options(launch, batch, request).stream()
                                .map(option -> "#$ " + option)
                                .toList(),
                        JOB_ID,
                        hostsOfRanks(launch.remoteJob().reservation(), request),
                        List.of(),
                        ON_EACH_NODE,
                        List.of("JOB_ID", "SGE_TASK_ID", "PE_HOSTFILE", "TMPDIR"))
                .dialect(launch, batch);
    }

    private static List<String> options(Launch launch, BatchSettings batch, SlotRequest request) {
        Reservation reservation = launch.remoteJob().reservation();
        QueueFacts facts = request.facts();
        List<String> options = new ArrayList<>(QsubScript.commonOptions(launch, batch));
        launch.job()
                .routing()
                .account()
                .ifPresent(account -> options.add((facts.hasProjects() ? "-P " : "-A ") + account));
        reservation.walltime().ifPresent(time -> options.add("-l h_rt=" + QsubScript.time(time)));
        if (request.needsEnvironment()) {
            // Without a reservation, small jobs would take each slot that comes free.
            request.environment()
                    .ifPresent(environment ->
                            options.addAll(List.of("-pe " + environment.name() + " " + request.slots(), "-R y")));
        }
        facts.memory()
                .filter(any -> batch.style().memory() != RequestStyle.Memory.NONE)
                .ifPresent(memory -> reservation
                        .memoryPerRank()
                        .ifPresent(size -> options.add("-l " + memory.name() + "="
                                + request.memoryAmountMib(memory, reservation, size.mebibytesUp()) + "M")));
        facts.exclusive().filter(any -> request.wholeNodes()).ifPresent(name -> options.add("-l " + name + "=true"));
        facts.gpus()
                .filter(any -> request.gpusPerNode() > 0)
                .ifPresent(gpus -> options.add(
                        "-l " + gpus.name() + "=" + request.gpuAmount().orElse(request.gpusPerNode())));
        return options;
    }

    /** The file has a line for each queue on each host, with the host and its slots. */
    private static String hostsOfRanks(Reservation reservation, SlotRequest request) {
        if (!request.needsEnvironment()) {
            return "echo \"$HOSTNAME\"";
        }
        return reservation
                .spread()
                .map(spread ->
                        "awk '!seen[$1]++ { for (i = 0; i < (node < %d ? %d : %d); i++) print $1; node++ }' \"$PE_HOSTFILE\""
                                .formatted(spread.fullerNodes(), spread.most(), spread.least()))
                .orElse("awk '{ for (i = %d; i <= $2; i += %<d) print $1 }' \"$PE_HOSTFILE\""
                        .formatted(request.slotsOfRank()));
    }
}
