package berth.gridengine;

import berth.batch.qsub.QsubOptions;
import berth.description.JobDescription;
import berth.placement.Candidate;
import berth.placement.RankDistribution;
import berth.placement.SchedulerLimitations;
import berth.placement.checks.CheckContext;
import berth.text.Message;
import java.util.List;
import java.util.Optional;

/** Tells the planner which reservations a queue's parallel environments and resources cannot give. */
final class GridEngineCaveats implements SchedulerLimitations {
    @Override
    public Optional<Message> whyNotExpressible(CheckContext context) {
        SlotRequest request = SlotRequest.of(context);
        if (request.needsEnvironment() && request.environment().isEmpty()) {
            List<String> rules = request.facts().environments().stream()
                    .map(each -> each.name() + " (" + each.rule() + ")")
                    .toList();
            return Optional.of(request.nodes()
                    .map(nodes -> Message.of("gridengine.no-rule", request.slots() / nodes, rules))
                    .orElseGet(() -> Message.of("gridengine.no-rule-anywhere", request.slots(), rules)));
        } else if (request.gpusPerNode() > 0
                && request.facts().gpus().isPresent()
                && request.gpuAmount().isEmpty()) {
            return Optional.of(Message.of(
                    request.facts().gpus().get().isPerSlot() ? "gridengine.gpus-per-slot" : "gridengine.gpus-per-job"));
        }
        return QsubOptions.whyNeedsQosOrFeatures(context.job());
    }

    /** An allocation rule gives each node the same number of slots. */
    @Override
    public long coresFor(RankDistribution spread) {
        return spread.most() * spread.nodes();
    }

    @Override
    public boolean takesOptions(List<String> options) {
        return options.stream().allMatch(new GridEngineConnector()::takesJobOption);
    }

    @Override
    public boolean listsSoftwareOnLoginNode() {
        return true;
    }

    @Override
    public List<Message> warnings(JobDescription job, Candidate chosen) {
        boolean asksForMemory = job.requirements().memoryFor(1).isPresent();
        return QueueFacts.of(chosen.queue())
                .memory()
                .map(memory -> memory.name().equals("h_vmem") && asksForMemory
                        ? List.of(Message.of("gridengine.virtual-memory"))
                        : List.<Message>of())
                .orElse(
                        asksForMemory
                                ? List.of(Message.of(
                                        "gridengine.no-memory", chosen.queue().id()))
                                : List.of());
    }
}
