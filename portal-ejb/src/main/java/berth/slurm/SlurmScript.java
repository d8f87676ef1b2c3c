package berth.slurm;

import berth.catalogue.Softenv;
import berth.description.Routing;
import berth.placement.Candidate;
import berth.placement.Reservation;
import berth.scheduler.Launch;
import berth.settings.Batch;
import berth.shell.Bash;
import berth.shell.BatchSystem;
import berth.text.DataSize;
import berth.text.InvalidInput;
import berth.text.SchedulerWord;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Turns a reservation into {@code #SBATCH} lines, module loads and a launcher. */
final class SlurmScript {
    private static final String MEMORY_KILLS = """
# The kernel may have killed a child for memory, of which Slurm would tell only after this script has ended.
for group in $(grep -os "/.*/job_$SLURM_JOB_ID" /proc/self/cgroup | sort -u); do
  ! grep -qs '^oom_kill [1-9]' "/sys/fs/cgroup$group/memory.events" "/sys/fs/cgroup/memory$group"/{.,step_batch,step_batch/task_0}/memory.oom_control ||
    echo "berth: oom-kill event in StepId=$id.batch" >&2
done""";

    private SlurmScript() {}

    static BatchSystem.Dialect dialect(Launch launch, Batch batch) {
        // "module" exists only in a login shell.
        List<String> header = Stream.concat(
                        Stream.of("#!/bin/bash -l"),
                        options(launch, batch).stream().map(option -> "#SBATCH --" + option))
                .toList();
        List<String> setUp = new ArrayList<>();
        if (launch.ticket().isRun()) {
            // An element of an array has a number of its own too, and Slurm's messages go by that.
            setUp.add("echo \"" + SlurmReplies.ALIAS + "$SLURM_JOB_ID\" >\"$control/alias\"");
        }
        batch.preamble().ifPresent(lines -> setUp.add(BatchSystem.Dialect.preamble(lines)));
        for (Softenv softenv : launch.place().software().softenvs()) {
            setUp.add(softenv.module()
                            .map(name -> "module load " + Bash.quote(name) + " || ")
                            .orElse("") + "finish 1 " + Bash.quote(softenv.label()));
        }
        // After --export=NONE srun would pass no PATH on, and Slurm 22.05 does not pass --cpus-per-task on to it.
        setUp.add("export SLURM_EXPORT_ENV=ALL SRUN_CPUS_PER_TASK="
                + coresOfRank(launch.ticket().reservation()));
        // Where MaxMemPerCPU makes Slurm add CPUs, 23.11 leaves the old number here, and srun dies of the difference.
        setUp.add("[[ ! ${SLURM_TRES_PER_TASK-} =~ ^cpu[:=][0-9]+$ ]] || unset SLURM_TRES_PER_TASK");
        // srun takes --threads-per-core as a wish to bind, and warns at each start where Slurm binds nothing.
        setUp.add(
                "grep -qiE '^ *(include |taskplugin *=.*(affinity|cgroup|cray))' \"$SLURM_CONF\" 2>/dev/null; [ $? != 1 ] || unset SLURM_THREADS_PER_CORE");
        Reservation reservation = launch.ticket().reservation();
        if (reservation
                .ranksPerNode()
                .filter(perNode -> perNode * reservation.nodes().orElseThrow() != reservation.ranks())
                .isPresent()) {
            // srun takes this for an exact figure, and warns. Without it, it spreads the ranks over the allocation.
            setUp.add("unset SLURM_NTASKS_PER_NODE");
        }
        return new BatchSystem.Dialect(
                header,
                launch.ticket().isRun()
                        ? "${SLURM_ARRAY_JOB_ID:-$SLURM_JOB_ID}${SLURM_ARRAY_TASK_ID:+_$SLURM_ARRAY_TASK_ID}"
                        : "$SLURM_JOB_ID",
                setUp,
                launcher(launch, batch),
                List.of(MEMORY_KILLS));
    }

    private static List<String> options(Launch launch, Batch batch) {
        Candidate place = launch.place();
        Reservation reservation = launch.ticket().reservation();
        Routing routing = launch.job().routing();
        List<String> options = new ArrayList<>(List.of(
                "job-name=" + Slurm.NAME_PREFIX + launch.ticket().token(),
                "partition=" + word(place.queue().name())));
        // Where a core runs several threads, Slurm would count each as a CPU and give the job half its cores.
        options.addAll(List.of("threads-per-core=1", "export=NONE"));
        // Of two options the later wins, so the admin's can change the two above, and yield to what the job names.
        batch.options().forEach(option -> options.add(option.substring("--".length())));
        place.nodeType().constraint().ifPresent(feature -> options.add("constraint=" + feature));
        routing.account().ifPresent(account -> options.add("account=" + account));
        List<String> allowed = place.queue().access().allowedQos();
        routing.qos()
                .or(() -> allowed.size() == 1 ? Optional.of(word(allowed.get(0))) : Optional.empty())
                .ifPresent(qos -> options.add("qos=" + qos));
        reservation
                .walltime()
                .ifPresent(time -> options.add("time=%d-%02d:%02d:%02d"
                        .formatted(time.toDays(), time.toHoursPart(), time.toMinutesPart(), time.toSecondsPart())));
        if (reservation.ranksPerNode().isPresent()) {
            options.add("nodes=" + reservation.nodes().orElseThrow());
        } else {
            place.queue()
                    .limits()
                    .maxNodes()
                    .filter(most -> most < reservation.ranks())
                    .ifPresent(
                            most -> options.add("nodes=" + reservation.nodes().orElse(1L) + "-" + most));
        }
        options.add("ntasks=" + reservation.ranks());
        spread(reservation).ifPresent(options::add);
        options.add("cpus-per-task=" + coresOfRank(reservation));
        if (reservation.wholeNodes()) {
            options.add("exclusive");
        }
        memory(place, reservation).filter(any -> batch.requestMemory()).ifPresent(options::add);
        if (reservation.gpus().count() > 0) {
            options.add("gres=gpu:"
                    + reservation.gpus().model().map(model -> word(model) + ":").orElse("")
                    + reservation.gpus().count());
        }
        // With no feature to select the nodes, what they must have is the only way to land on them.
        launch.job()
                .needs()
                .localDisk()
                .filter(disk -> place.mayLandElsewhere())
                .ifPresent(disk -> options.add("tmp="
                        + disk.times(reservation.ranksPerNode().orElse(1L)).mebibytesUp() + "M"));
        // Append, because a second copy would otherwise empty the logs of the first before it finds the claim taken.
        options.addAll(List.of(routing.restartable() ? "requeue" : "no-requeue", "open-mode=append", "ignore-pbs"));
        return options;
    }

    /**
     * Keeps a node from getting more than its ranks. Slurm reserves {@code --ntasks-per-node} on every node, even where the ranks do not fill
     * them all, so that option is the last resort for an uneven layout.
     */
    private static Optional<String> spread(Reservation reservation) {
        if (!reservation.jobType().usesMpi() || reservation.ranksPerNode().isEmpty()) {
            return Optional.empty();
        }
        long most = reservation.ranksPerNode().get();
        long nodes = reservation.nodes().orElseThrow();
        long least = reservation.ranks() / nodes;
        if (least < most && reservation.wholeNodes()) {
            // Slurm balances the ranks over whole nodes by itself.
            return Optional.empty();
        }
        // With a least share for each node, Slurm may still put all the remainder on one.
        boolean leastShareIsEnough = least < most && least + reservation.ranks() % nodes <= most;
        return Optional.of(leastShareIsEnough ? "mincpus=" + least : "ntasks-per-node=" + most);
    }

    private static Optional<String> memory(Candidate place, Reservation reservation) {
        if (!reservation.wholeNodes()) {
            String option = reservation.jobType().usesMpi() ? "mem-per-cpu=" : "mem=";
            return reservation.memoryPerRank().map(memory -> option + memory.mebibytesUp() + "M");
        }
        Optional<DataSize> least = place.nodeType().memory().filter(memory -> place.mayLandElsewhere());
        return Optional.of(
                "mem=" + least.map(memory -> memory.mebibytesDown() + "M").orElse("0"));
    }

    private static long coresOfRank(Reservation reservation) {
        return reservation.wholeNodes() ? reservation.threads() : reservation.leastCores() / reservation.ranks();
    }

    private static String launcher(Launch launch, Batch batch) {
        Reservation reservation = launch.ticket().reservation();
        if (!reservation.jobType().usesMpi()) {
            return "";
        }
        return batch.launcherFor(
                        reservation.ranks(),
                        reservation.threads(),
                        reservation.nodes().orElse(1L))
                .orElseGet(() -> ownLauncher(launch, reservation));
    }

    private static String ownLauncher(Launch launch, Reservation reservation) {
        Optional<Softenv.Mpi> mpi = launch.place().software().mpi().flatMap(Softenv::mpi);
        String srun = "$(command -v srun) --kill-on-bad-exit --ntasks=" + reservation.ranks() + " --cpus-per-task="
                + reservation.threads();
        return switch (mpi.map(Softenv.Mpi::launcher).orElse(Softenv.Launcher.MPIRUN)) {
            case PMIX -> srun + " --mpi=pmix";
            case PMI2 -> srun + " --mpi=pmi2";
            // Open MPI would bind all the threads of a rank to one core.
            case MPIRUN ->
                "$(command -v mpirun || echo mpirun) -n " + reservation.ranks()
                        + (reservation.threads() > 1
                                        && mpi.filter(each -> each.type().equals("openmpi"))
                                                .isPresent()
                                ? " --bind-to none"
                                : "");
        };
    }

    /** A published name must not be able to add an option or a line. */
    private static String word(String published) {
        if (!SchedulerWord.is(published)) {
            throw InvalidInput.of("queue", "value.scheduler-word", published);
        }
        return published;
    }
}
