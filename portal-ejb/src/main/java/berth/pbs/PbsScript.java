package berth.pbs;

import berth.batch.BatchSystem;
import berth.batch.qsub.QsubScript;
import berth.placement.Candidate;
import berth.placement.RankDistribution;
import berth.placement.Reservation;
import berth.scheduler.Launch;
import berth.settings.cluster.BatchSettings;
import berth.settings.cluster.RequestStyle;
import berth.text.DataSize;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes PBS's parts of a batch script. */
record PbsScript(Candidate place, Reservation reservation, BatchSettings batch) {
    /** An Open MPI that was built without PBS's library would otherwise start its ranks through ssh, outside the job. It expects a
     * shell at the other end, which pbs_tmrsh does not start.
     */
    private static final String MPI_SET_UP = """
        command -v pbs_tmrsh >/dev/null || PATH=$PATH:$(sed -n 's/^PBS_EXEC=//p' "${PBS_CONF_FILE:-/etc/pbs.conf}")/bin
        berth_agent=$(mktemp) && echo 'host=$1; shift; exec pbs_tmrsh "$host" /bin/sh -c "$*"' >|"$berth_agent" || finish 1
        export OMPI_MCA_plm_rsh_agent=${OMPI_MCA_plm_rsh_agent:-/bin/sh $berth_agent} OMPI_MCA_plm_rsh_no_tree_spawn=1 OMPI_MCA_orte_leave_session_attached=1""";

    static BatchSystem.Dialect dialect(Launch launch, BatchSettings batch) {
        PbsScript script = new PbsScript(launch.place(), launch.remoteJob().reservation(), batch);
        return new QsubScript(
                        script.options(launch).stream()
                                .map(option -> "#PBS " + option)
                                .toList(),
                        "$PBS_JOBID",
                        "cat \"$PBS_NODEFILE\"",
                        List.of(MPI_SET_UP),
                        "timeout 60 pbsdsh --",
                        List.of("PBS_JOBID", "PBS_NODEFILE"))
                .dialect(launch, batch);
    }

    /** Every resource is requested, because PBS gives a job the queue's maximum of any resource that it leaves out. */
    private List<String> options(Launch launch) {
        List<String> options = new ArrayList<>(QsubScript.commonOptions(launch, batch));
        launch.job().routing().account().ifPresent(account -> options.add("-A " + account));
        reservation.walltime().ifPresent(time -> options.add("-l walltime=" + QsubScript.time(time)));
        options.add("-l select=" + select());
        options.add("-l place="
                + (reservation.wholeNodes()
                        ? "scatter:excl"
                        : reservation.spread().isPresent() ? "scatter" : "free"));
        return options;
    }

    /** A queue's limit on nodes counts chunks, so ranks that may go anywhere share chunks where there would be too many. */
    private String select() {
        long ranks = reservation.ranks();
        RankDistribution spread = reservation
                .spread()
                .orElseGet(() -> new RankDistribution(
                        ranks,
                        place.limits()
                                .basic()
                                .maxNodes()
                                .filter(most -> most < ranks)
                                .orElse(ranks)));
        return Stream.of(
                        chunks(spread.fullerNodes(), spread.most()),
                        chunks(spread.nodes() - spread.fullerNodes(), spread.least()))
                .filter(chunks -> !chunks.startsWith("0:"))
                .collect(Collectors.joining("+"));
    }

    private String chunks(long count, long ranks) {
        boolean whole = reservation.wholeNodes();
        long cores =
                whole ? reservation.coresPerNode().orElse(ranks * reservation.threads()) : ranks * place.coresPerRank();
        Optional<Long> memory = whole
                ? place.usableMemory().map(DataSize::mebibytesDown)
                : reservation.memoryPerRank().map(each -> each.mebibytesUp() * ranks);
        return count + ":ncpus=" + cores + ":mpiprocs=" + ranks + ":ompthreads=" + reservation.threads()
                + memory.filter(any -> batch.style().memory() != RequestStyle.Memory.NONE)
                        .map(size -> ":mem=" + size + "mb")
                        .orElse("")
                + (reservation.gpus().count() > 0
                        ? ":ngpus=" + reservation.gpus().count()
                        : "")
                + place.nodeType()
                        .constraint()
                        .filter(words -> words.matches("\\w+=[\\w.-]+"))
                        .map(words -> ":" + words)
                        .orElse("");
    }
}
