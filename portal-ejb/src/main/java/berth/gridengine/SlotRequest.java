package berth.gridengine;

import berth.placement.Packing;
import berth.placement.Reservation;
import berth.placement.checks.CheckContext;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A reservation in Grid Engine's terms, in which a slot is a core.
 *
 * @param nodes is empty if the ranks may go anywhere
 */
record SlotRequest(
        QueueFacts facts,
        long slots,
        Optional<Long> nodes,
        long slotsOfRank,
        boolean wholeNodes,
        boolean takesAllNodes,
        long gpusPerNode) {
    static SlotRequest of(CheckContext context) {
        Packing packing = context.packing();
        Optional<Long> nodes = packing.ranks() == 1
                ? Optional.of(1L)
                : packing.nodes().filter(any -> packing.ranksPerNode().isPresent());
        return new SlotRequest(
                QueueFacts.of(context.queue()),
                packing.leastCores(),
                nodes,
                packing.coresPerRank(),
                packing.wholeNodes(),
                context.queue().totalCores().equals(Optional.of(packing.leastCores())),
                context.job().requirements().gpus().count());
    }

    /** Chooses by the allocation rule alone, since sites name their environments as they like. */
    Optional<QueueFacts.ParallelEnvironment> environment() {
        return rulesThatFit()
                .flatMap(fits -> facts.environments().stream().filter(each -> fits.test(each.rule())))
                .findFirst();
    }

    /** The best comes first. */
    private Stream<Predicate<String>> rulesThatFit() {
        Predicate<String> fillsUp = "$fill_up"::equals;
        if (nodes.isEmpty()) {
            // The slots of one rank must not be split between two nodes.
            return Stream.of(
                    fillsUp.and(any -> slotsOfRank == 1),
                    rule -> rule.equals("$round_robin") && slotsOfRank == 1,
                    rule -> rule.matches("[1-9]\\d{0,5}")
                            && slots % Long.parseLong(rule) == 0
                            && Long.parseLong(rule) % slotsOfRank == 0);
        }
        return Stream.of(
                rule -> rule.equals("$pe_slots") && nodes.get() == 1,
                Long.toString(slots / nodes.get())::equals,
                fillsUp.and(any -> wholeNodes && (facts.exclusive().isPresent() || takesAllNodes)));
    }

    boolean needsEnvironment() {
        return slots > 1;
    }

    /** Returns the amount to ask for, which is empty if no amount gives each node just its GPUs. */
    Optional<Long> gpuAmount() {
        return facts.gpus()
                .flatMap(gpus -> nodes.flatMap(count -> gpus.isPerSlot()
                        ? Optional.of(gpusPerNode * count / slots).filter(each -> each * slots == gpusPerNode * count)
                        : Optional.of(gpusPerNode)
                                .filter(any -> count == 1 || gpus.per().equals("HOST"))));
    }

    /** Rounding up must not make a whole node's request larger than the node. */
    long memoryAmountMib(QueueFacts.Consumable memory, Reservation reservation, long mibOfRank) {
        long ranksOnNode = reservation.ranksPerNode().orElse(reservation.ranks());
        if (!memory.isPerSlot()) {
            return mibOfRank * ranksOnNode;
        }
        return wholeNodes
                ? mibOfRank * ranksOnNode / (slots / nodes.orElse(1L))
                : Packing.divideRoundingUp(mibOfRank, slotsOfRank);
    }
}
