package berth.slurm;

import berth.batch.JobNames;
import berth.catalogue.Gpus;
import berth.catalogue.JobLimits.Kind;
import berth.catalogue.NodeDetails;
import berth.description.Routing;
import berth.placement.Candidate;
import berth.placement.Packing;
import berth.placement.PublishedNames;
import berth.placement.Reservation;
import berth.scheduler.Launch;
import berth.settings.cluster.BatchSettings;
import berth.settings.cluster.RequestStyle;
import berth.text.DataSize;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns a reservation into the options of {@code sbatch}, each as {@code name=value} or a name alone. */
final class SbatchDirectives {
    /** Of these options Slurm keeps only the last, so the values of all are joined into one. */
    private static final Map<String, String> SEPARATORS = Map.of("constraint", "&", "gres", ",", "licenses", ",");

    private final Launch launch;
    private final BatchSettings batch;
    private final Candidate place;
    private final Reservation reservation;
    private final List<String> options = new ArrayList<>();

    private SbatchDirectives(Launch launch, BatchSettings batch) {
        this.launch = launch;
        this.batch = batch;
        place = launch.place();
        reservation = launch.remoteJob().reservation();
    }

    static List<String> of(Launch launch, BatchSettings batch) {
        return new SbatchDirectives(launch, batch).all();
    }

    private List<String> all() {
        Routing routing = launch.job().routing();
        options.add("job-name=" + JobNames.of(launch.remoteJob()));
        if (batch.style().partition()) {
            options.add("partition=" + PublishedNames.checked(place.queue().name()));
        }
        // Where a core runs several threads, Slurm would count each as a CPU and give the job half its cores.
        options.addAll(List.of("threads-per-core=1", "export=NONE"));
        // The later of two options wins, so the admin's options override the two above, and the job's override the
        // admin's.
        batch.options().forEach(option -> options.add(option.substring("--".length())));
        routing.schedulerOptions().stream()
                .map(JobOptions::directive)
                .filter(option -> !option.startsWith("hint="))
                .forEach(this::addOrJoin);
        place.nodeType().constraint().ifPresent(feature -> addOrJoin("constraint=" + feature));
        launch.job().requirements().features().forEach(choice -> addOrJoin("constraint=" + asPublished(choice)));
        routing.account().ifPresent(account -> options.add("account=" + account));
        routing.qos()
                .or(() -> place.limits()
                        .qos()
                        .filter(any -> place.limits().qosIsBerthsChoice())
                        .map(qos -> PublishedNames.checked(qos.name())))
                .ifPresent(qos -> options.add("qos=" + qos));
        reservation
                .walltime()
                .ifPresent(time -> options.add("time=%d-%02d:%02d:%02d"
                        .formatted(time.toDays(), time.toHoursPart(), time.toMinutesPart(), time.toSecondsPart())));
        nodes().ifPresent(options::add);
        options.add("ntasks=" + reservation.ranks());
        ranksOfEachNode().ifPresent(options::add);
        options.add("cpus-per-task=" + place.coresPerRank());
        if (reservation.wholeNodes() || launch.job().requirements().wholeNodes()) {
            options.add("exclusive");
        }
        memory().filter(any -> batch.style().memory() != RequestStyle.Memory.NONE)
                .ifPresent(options::add);
        addGpus(reservation.gpus());
        // Without a feature that selects the nodes, asking for their disk is the only way to get them.
        launch.job()
                .requirements()
                .localDisk()
                .filter(disk -> place.mayRunOnOtherNodeType())
                .ifPresent(disk -> options.add("tmp="
                        + disk.times(reservation.ranksPerNode().orElse(1L)).mebibytesUp() + "M"));
        // No two legs run at once, even if one was submitted twice.
        launch.remoteJob().leg().ifPresent(any -> options.add("dependency=singleton"));
        // Logs are appended to, because a second copy would otherwise empty them before it finds the claim taken.
        options.addAll(
                List.of(launch.remoteJob().restartable() ? "requeue" : "no-requeue", "open-mode=append", "ignore-pbs"));
        return options;
    }

    private void addOrJoin(String option) {
        String name = option.split("=", 2)[0];
        String separator = SEPARATORS.get(name);
        Predicate<String> isSame = other -> other.startsWith(name + "=");
        if (separator == null || options.stream().noneMatch(isSame) || !isSame.test(option)) {
            options.add(option);
            return;
        }
        List<String> values = Stream.concat(
                        options.stream().filter(isSame).reduce((earlier, later) -> later).stream(), Stream.of(option))
                .map(each -> each.substring(name.length() + 1).replace("\"", ""))
                // The job's GPUs take the place of the admin's.
                .map(value -> option.startsWith("gres=gpu") && !option.endsWith("=" + value)
                        ? value.replaceAll("(^|,)gpu(:[^,]*)?(?=,|$)", "").replaceFirst("^,", "")
                        : value)
                .filter(value -> !value.isEmpty())
                .distinct()
                .toList();
        options.removeIf(isSame);
        options.add(name + "="
                + values.stream()
                        .map(value ->
                                values.size() > 1 && value.matches("[^(\\[]*\\|[^(\\[]*") ? "(" + value + ")" : value)
                        .collect(Collectors.joining(separator)));
    }

    /** Slurm refuses a feature that no node of the cluster has, even as one of a choice. */
    private String asPublished(String choice) {
        List<String> published = place.nodeType().details().features();
        List<String> known = Stream.of(choice.split("\\|"))
                .flatMap(feature -> NodeDetails.spelling(feature, published).stream())
                .toList();
        return known.isEmpty() ? choice : String.join("|", known);
    }

    private Optional<String> nodes() {
        if (reservation.ranksPerNode().isPresent()) {
            return Optional.of("nodes=" + reservation.nodes().orElseThrow());
        }
        long least = reservation.nodes().orElse(1L);
        long most =
                Math.min(reservation.ranks(), place.limits().basic().maxNodes().orElse(Long.MAX_VALUE));
        // Slurm checks the limits of a QOS against the least number of nodes, and takes that to be 1 if it is not
        // given.
        boolean isLimited = most < reservation.ranks()
                || Stream.of(Kind.MIN_NODES, Kind.MAX_CPUS_PER_NODE, Kind.MAX_MEMORY_MIB_PER_NODE)
                        .anyMatch(kind -> place.limits().all().get(kind).isPresent());
        return isLimited ? Optional.of("nodes=" + least + "-" + most) : Optional.empty();
    }

    /** Slurm reserves {@code --ntasks-per-node} cores on every node, even where the ranks do not fill them all. */
    private Optional<String> ranksOfEachNode() {
        return reservation.spread().flatMap(spread -> {
            if (!spread.isEven() && reservation.wholeNodes()) {
                // Slurm balances the ranks over whole nodes by itself.
                return Optional.empty();
            }
            return Optional.of(
                    !spread.isEven() && SlurmCaveats.canReserveExactly(spread)
                            ? "mincpus=" + spread.least() * place.coresPerRank()
                            : "ntasks-per-node=" + spread.most());
        });
    }

    private Optional<String> memory() {
        RequestStyle.Memory style = batch.style().memory();
        if (reservation.wholeNodes()) {
            return Optional.of(memoryOfWholeNodes(style));
        }
        long cores = place.coresPerRank();
        long ranksOnOneNode = reservation
                .ranksPerNode()
                .orElse(Math.min(reservation.ranks(), reservation.coresPerNode().orElse(Long.MAX_VALUE) / cores));
        boolean perCore = style == RequestStyle.Memory.PER_CORE
                || (style != RequestStyle.Memory.PER_NODE
                        && (reservation.jobType().usesMpi()
                                || launch.job().requirements().memoryPerCore().isPresent()));
        return reservation.memoryPerRank().map(DataSize::mebibytesUp).map(memory -> {
            // Rounding up must not make the job larger than its node.
            long most = place.usableMemory()
                    .map(all -> all.mebibytesDown()
                            / (cores * reservation.ranksPerNode().orElse(1L)))
                    .orElse(Long.MAX_VALUE);
            return perCore
                    ? "mem-per-cpu=" + Math.min(most, Packing.divideRoundingUp(memory, cores)) + "M"
                    : "mem=" + memory * ranksOnOneNode + "M";
        });
    }

    /** {@code --mem=0} means all of a node's memory, which a limit may forbid. */
    private String memoryOfWholeNodes(RequestStyle.Memory style) {
        Optional<Long> usable = place.usableMemory().map(DataSize::mebibytesDown);
        boolean perCore = style == RequestStyle.Memory.PER_CORE
                || (style != RequestStyle.Memory.PER_NODE
                        && place.limits().memoryPerCore().isPresent());
        if (perCore && usable.isPresent() && reservation.coresPerNode().isPresent()) {
            return "mem-per-cpu=" + usable.get() / reservation.coresPerNode().get() + "M";
        }
        return "mem="
                + usable.filter(any -> place.mayRunOnOtherNodeType()
                                || !place.usableMemory().equals(place.nodeType().memory()))
                        .map(memory -> memory + "M")
                        .orElse("0");
    }

    private void addGpus(Gpus gpus) {
        String request =
                gpus.model().map(model -> PublishedNames.checked(model) + ":").orElse("") + gpus.count();
        if (gpus.count() > 0 && batch.style().gpus() == RequestStyle.Gpus.USUAL) {
            addOrJoin("gres=gpu:" + request);
        } else if (gpus.count() > 0 && batch.style().gpus() == RequestStyle.Gpus.PER_NODE) {
            options.add("gpus-per-node=" + request);
        }
    }
}
