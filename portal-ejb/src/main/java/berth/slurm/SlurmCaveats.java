package berth.slurm;

import berth.description.JobDescription;
import berth.placement.Candidate;
import berth.placement.RankDistribution;
import berth.placement.SchedulerLimitations;
import berth.settings.cluster.RequestStyle;
import berth.text.Message;
import java.util.List;

/** Tells the planner which reservations Slurm cannot express exactly. */
record SlurmCaveats(RequestStyle style) implements SchedulerLimitations {
    /**
     * Slurm takes either an exact or a minimum number of ranks for every node. With a minimum it may put all remaining
     * ranks on one node, which is the planned layout only if one rank remains.
     */
    static boolean canReserveExactly(RankDistribution spread) {
        return spread.fullerNodes() <= 1;
    }

    @Override
    public long coresFor(RankDistribution spread) {
        return canReserveExactly(spread) ? spread.ranks() : spread.most() * spread.nodes();
    }

    @Override
    public boolean takesOptions(List<String> options) {
        return options.stream().allMatch(new SlurmConnector()::takesJobOption);
    }

    @Override
    public boolean needsWholeNodes(JobDescription job) {
        return style.gpus() == RequestStyle.Gpus.NONE
                && job.requirements().gpus().count() > 0;
    }

    @Override
    public List<Message> warnings(JobDescription job, Candidate chosen) {
        return style.partition()
                ? List.of()
                : List.of(Message.of(
                        "slurm.site-chooses",
                        chosen.queue().cluster().name(),
                        chosen.queue().name()));
    }

    @Override
    public boolean listsSoftwareOnLoginNode() {
        return true;
    }

    @Override
    public boolean isToldTheQueue() {
        return style.partition();
    }
}
