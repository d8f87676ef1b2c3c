package berth.arc;

import berth.catalogue.Softenv;
import berth.placement.Candidate;
import berth.placement.Reservation;
import berth.settings.Batch;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Starts the ranks. The batch system behind a compute element knows only slots, so on whole nodes the launcher has to place them. */
final class Mpirun {
    private static final Set<String> WITH_HYDRA = Set.of("mpich", "mpich2", "mvapich", "mvapich2", "intelmpi");

    private Mpirun() {}

    static String command(Candidate place, Reservation reservation, Batch batch) {
        Optional<String> admins = batch.launcherFor(
                reservation.ranks(), reservation.threads(), reservation.nodes().orElse(1L));
        if (!reservation.jobType().usesMpi()) {
            return "";
        } else if (admins.isPresent()) {
            return admins.get();
        } else if (isSrun(place)) {
            return "$(command -v srun) --kill-on-bad-exit --ntasks=" + reservation.ranks()
                    + (reservation.ranksPerNode().isPresent()
                            ? " --nodes=" + reservation.nodes().orElseThrow()
                            : "")
                    + " --cpus-per-task=" + reservation.threads() + " --mpi="
                    + mpi(place).orElseThrow().launcher().name().toLowerCase(Locale.ROOT);
        }
        return "$(command -v mpirun || echo mpirun) -n " + reservation.ranks()
                + (reservation.wholeNodes() || !isEven(reservation)
                        ? placing(place, reservation).orElse("")
                        : "");
    }

    /** Only where the admin has said so, since the batch system need not be Slurm. */
    static boolean isSrun(Candidate place) {
        return mpi(place)
                .filter(mpi -> mpi.launcher() != Softenv.Launcher.MPIRUN)
                .isPresent();
    }

    /** The options that spread ranks over the nodes, if they are known for this MPI. */
    static Optional<String> placing(Candidate place, Reservation reservation) {
        String type = mpi(place).map(Softenv.Mpi::type).orElse("");
        long perNode = reservation.ranksPerNode().orElse(1L);
        // Ranks that do not fill every node are dealt out in turn, so that none stays empty.
        boolean even = isEven(reservation);
        if (type.equals("openmpi")) {
            return Optional.of(" --map-by " + (even ? "ppr:" + perNode + ":node" : "node") + " --bind-to none");
        }
        return Optional.of(" -ppn " + (even ? perNode : 1)).filter(any -> WITH_HYDRA.contains(type));
    }

    private static boolean isEven(Reservation reservation) {
        return reservation
                .ranksPerNode()
                .map(each -> each * reservation.nodes().orElse(1L) == reservation.ranks())
                .orElse(true);
    }

    private static Optional<Softenv.Mpi> mpi(Candidate place) {
        return place.software().mpi().flatMap(Softenv::mpi);
    }
}
