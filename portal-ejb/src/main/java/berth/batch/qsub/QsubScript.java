package berth.batch.qsub;

import berth.batch.BatchScript;
import berth.batch.BatchSystem;
import berth.batch.Directives;
import berth.batch.Launcher;
import berth.batch.LegCommands;
import berth.batch.ModuleEnvironment;
import berth.catalogue.Softenv;
import berth.description.Checkpoint;
import berth.placement.PublishedNames;
import berth.placement.Reservation;
import berth.scheduler.Launch;
import berth.settings.cluster.BatchSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Writes the scheduler's parts of a batch script, for a scheduler that has no launcher of its own.
 *
 * @param directives whole lines
 * @param jobId expands to the id of the running copy
 * @param hostsOfRanks prints the host of each rank, one on a line
 * @param onEachNode runs its arguments on each node of the job
 * @param variablesOfMpi the variables by which an MPI finds the job. The launcher gets their original values, since a script may change them
 */
public record QsubScript(
        List<String> directives,
        String jobId,
        String hostsOfRanks,
        List<String> mpiSetUp,
        String onEachNode,
        List<String> variablesOfMpi) {
    /** The scheduler's clock starts before the script's. */
    private static final long MAX_LEAD_SECONDS = 20;

    /** These schedulers may kill the whole job at its limit at once, so the request for the next leg is written shortly before the limit. A leg that ends by itself overwrites it. */
    private static final String CALL_NEXT_LEG_AHEAD = """
            ((leg_limit == 0)) || {
              timeout $((leg_limit - $(date +%s) > 1 ? leg_limit - $(date +%s) : 1)) tail --pid=$$ -f /dev/null
              [ $? != 124 ] || echo "next $leg_start $leg_limit" >"$control/leg-end"
            } &
            ahead=$!""";

    private static final String CANCEL_WAITING = "for ((n = " + Checkpoint.MAX_LEGS
            + "; n > BERTH_LEG; n--)); do [ ! -e \"$first_control/leg.$n/queued\" ] || cat \"$first_control/leg.$n/queued\"; done"
            + " | PATH=$job_path xargs -r timeout 20 qdel >/dev/null 2>&1";

    /** Open MPI passes a variable to other nodes only if it is named. Each node has its own value of these. */
    private static final String FORWARD =
            "$(compgen -e | grep -vxE 'HOST(NAME)?|(OLD)?PWD|SHLVL|_|TMP(DIR)?|BERTH_LAUNCH|berth_.*|(PBS|SGE|OMPI|PMIX?)_.*|.*_VISIBLE_DEVICES' | sed 's/^/-x /' | tr '\\n' ' ')";

    private static final String MPIRUN = "$(command -v mpirun || command -v mpiexec || echo mpirun)";

    /** Open MPI looks for its daemon beside the mpirun that was called, which may be only a link. */
    private static final String OPEN_MPI = "$(realpath -e " + MPIRUN + " 2>/dev/null || echo mpirun)";

    /** Returns the options that Grid Engine and PBS spell alike, with the admin's before the job's own. */
    public static List<String> commonOptions(Launch launch, BatchSettings batch) {
        // Without -S the script would run in the queue's shell, whatever its first line says.
        List<String> options = new ArrayList<>(
                List.of("-S /bin/bash", "-m n", launch.remoteJob().restartable() ? "-r y" : "-r n"));
        options.addAll(batch.options());
        options.addAll(launch.job().routing().schedulerOptions());
        if (batch.style().partition()) {
            options.add("-q " + PublishedNames.checked(launch.place().queue().name()));
        }
        return options;
    }

    public BatchSystem.Dialect dialect(Launch launch, BatchSettings batch) {
        Reservation reservation = launch.remoteJob().reservation();
        boolean hasLegs = launch.remoteJob().leg().isPresent();
        String endTime = reservation
                .walltime()
                .map(Duration::toSeconds)
                .map(seconds -> "echo $((leg_start + " + (seconds - Math.min(MAX_LEAD_SECONDS, seconds / 5)) + "))")
                .orElse(":");
        return new BatchSystem.Dialect(
                new Directives(
                        Stream.concat(Stream.of(BatchScript.SHEBANG), directives.stream())
                                .toList(),
                        jobId,
                        hasLegs ? List.of(CALL_NEXT_LEG_AHEAD) : List.of(),
                        hasLegs ? List.of("{ kill -KILL \"$ahead\" && wait \"$ahead\"; } 2>/dev/null") : List.of()),
                new ModuleEnvironment(batch.preamble(), launch.place().software()),
                reservation.jobType().usesMpi() ? launcher(launch, batch) : new Launcher(List.of(), ""),
                // Neither scheduler writes to the job's own stderr, so the two patterns match no line.
                Optional.of(new LegCommands(
                        "${1:-1}",
                        endTime,
                        "^x^",
                        "^x^",
                        CANCEL_WAITING,
                        reservation.jobType().usesMpi() ? onEachNode : "",
                        "")));
    }

    private Launcher launcher(Launch launch, BatchSettings batch) {
        Reservation reservation = launch.remoteJob().reservation();
        List<String> setUp = new ArrayList<>(mpiSetUp);
        setUp.add("berth_hosts=$(mktemp) && { " + hostsOfRanks + "; } >|\"$berth_hosts\" || finish 1");
        boolean isOpenMpi = launch.place()
                .software()
                .mpi()
                .flatMap(Softenv::mpi)
                .filter(mpi -> mpi.type().equals("openmpi"))
                .isPresent();
        String ownVariables = Stream.concat(
                        launch.job().program().environment().keySet().stream(),
                        launch.remoteJob().leg().map(any -> "BERTH_LEG_ID").stream())
                .map(name -> " -x " + name)
                .collect(Collectors.joining());
        // Open MPI would fill the first node whatever the file says. It would also bind each job's first rank to the
        // same core, and all the threads of a rank to one.
        return new Launcher(
                setUp,
                batch.launcherFor(
                                reservation.ranks(),
                                reservation.threads(),
                                reservation.nodes().orElse(1L))
                        .orElse("/usr/bin/env "
                                + variablesOfMpi.stream()
                                        .map(name -> "${%s:+%<s=$%<s} ".formatted(name))
                                        .collect(Collectors.joining())
                                + (isOpenMpi ? OPEN_MPI : MPIRUN) + " -n " + reservation.ranks()
                                + " -machinefile $berth_hosts"
                                + (isOpenMpi ? " --map-by seq --bind-to none " + FORWARD + ownVariables : "")));
    }

    /** Returns a walltime as both schedulers take it. */
    public static String time(Duration walltime) {
        return "%02d:%02d:%02d".formatted(walltime.toHours(), walltime.toMinutesPart(), walltime.toSecondsPart());
    }

    /** Reads {@code [[HH:]MM:]SS}. It is empty for anything else, such as {@code INFINITY}. */
    public static Optional<Duration> readTime(String text) {
        return Optional.of(text.strip())
                .filter(time -> time.matches("\\d{1,9}(:\\d{0,9}){0,2}"))
                .map(time -> Duration.ofSeconds(Stream.of(time.split(":", -1))
                        .mapToLong(part -> Long.parseLong("0" + part))
                        .reduce(0, (sum, part) -> sum * 60 + part)));
    }
}
