package berth.web.pages;

import berth.catalogue.NodeType;
import berth.catalogue.Queue;
import berth.catalogue.Softenv;
import java.util.function.Function;

/** The sortable columns of the tables of queues, node types and software. One page has all three, so no name repeats. */
public final class CatalogueSorting {
    public static final Sorting<Queue> QUEUES = queues(queue -> queue);

    public static final Sorting<NodeType> NODE_TYPES = new Sorting<NodeType>()
            .byText("node-type", type -> type.name().orElse(""))
            .byOptional("nodes", NodeType::count)
            .byOptional("cores", NodeType::cores)
            .byOptional("memory", NodeType::memory)
            .byOptional("disk", NodeType::localDisk)
            .byText("architecture", type -> type.architecture().orElse(""))
            .byText("interconnect", type -> String.join(" ", type.interconnects()))
            .by("gpus", type -> type.gpus().count())
            .byText("constraint", type -> type.constraint().orElse(""));

    public static final Sorting<Softenv> SOFTWARE = new Sorting<Softenv>()
            .byText("software", Softenv::label)
            .byText("description", softenv -> softenv.description().orElse(""));

    private CatalogueSorting() {}

    /** Returns the columns of a table whose rows each show a queue. */
    public static <T> Sorting<T> queues(Function<T, Queue> queueOf) {
        return new Sorting<T>()
                .byText("queue", queueOf.andThen(Queue::name))
                .byOptional("free", row -> queueOf.apply(row).load().freeSlots())
                .byOptional("max-walltime", row -> queueOf.apply(row).limits().maxWalltime())
                .byOptional(
                        "default-walltime", row -> queueOf.apply(row).limits().defaultWalltime())
                .byOptional("max-cores", row -> queueOf.apply(row).limits().maxCores())
                .byOptional("max-nodes", row -> queueOf.apply(row).limits().maxNodes());
    }
}
