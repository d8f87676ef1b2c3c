package berth.web.pages;

import berth.placement.Reservation;
import java.util.ArrayList;
import java.util.List;

/**
 * A reservation drawn as nodes of cores.
 *
 * @param hidden further nodes, too many to draw
 */
public record NodePicture(List<List<Core>> nodes, long hidden) {
    private static final int MOST_NODES = 8;
    private static final int MOST_CORES = 256;

    /** @param kind rank (a process's first thread), thread, idle (reserved, unused) or other (left to other jobs) */
    public record Core(String kind, String label) {}

    static NodePicture of(Reservation reservation) {
        long count = reservation.nodes().orElse(1L);
        List<List<Core>> nodes = new ArrayList<>();
        long firstRank = 0;
        for (long node = 0; node < Math.min(count, MOST_NODES); node++) {
            // As full as the topology allows, while each later node still gets a rank.
            long ranks = Math.min(
                    reservation.ranksPerNode().or(reservation::coresPerNode).orElse(reservation.ranks()),
                    reservation.ranks() - firstRank - (count - node - 1));
            nodes.add(cores(reservation, firstRank, ranks));
            firstRank += ranks;
        }
        return new NodePicture(nodes, count - nodes.size());
    }

    private static List<Core> cores(Reservation reservation, long firstRank, long ranks) {
        long busy = ranks * reservation.threads();
        long reserved = reservation.wholeNodes()
                ? reservation.coresPerNode().orElse(busy)
                : ranks * (reservation.leastCores() / reservation.ranks());
        List<Core> cores = new ArrayList<>();
        for (long core = 0;
                core < Math.min(MOST_CORES, reservation.coresPerNode().orElse(reserved));
                core++) {
            if (core >= busy) {
                cores.add(new Core(core < reserved ? "idle" : "other", ""));
            } else if (core % reservation.threads() == 0) {
                cores.add(new Core(
                        "rank",
                        reservation.jobType().usesMpi()
                                ? Long.toString(firstRank + core / reservation.threads())
                                : ""));
            } else {
                cores.add(new Core("thread", ""));
            }
        }
        return cores;
    }
}
