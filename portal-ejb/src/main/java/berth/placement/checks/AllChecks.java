package berth.placement.checks;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Runs the check of every requirement, in the order in which a plan shows them. */
public final class AllChecks {
    /** Each check returns nothing if the job does not have its requirement. */
    private static final List<Function<CheckContext, Optional<Check>>> REQUIREMENTS = List.of(
            QueueChecks::state,
            QueueChecks::access,
            QueueChecks::files,
            QueueChecks::session,
            QueueChecks::checkpoint,
            QueueChecks::walltime,
            context -> PolicyChecks.cores(context).or(() -> SizeChecks.cores(context)),
            context -> PolicyChecks.nodes(context).or(() -> SizeChecks.nodes(context)),
            context -> PolicyChecks.memory(context).or(() -> SizeChecks.memory(context)),
            SizeChecks::localDisk,
            SizeChecks::disk,
            context -> PolicyChecks.gpus(context).or(() -> HardwareChecks.gpus(context)),
            HardwareChecks::gpuModel,
            HardwareChecks::architecture,
            HardwareChecks::interconnect,
            HardwareChecks::features,
            QueueChecks::schedulerOptions,
            QueueChecks::scheduler);

    private AllChecks() {}

    public static List<Check> run(CheckContext context, SoftwareSelection software) {
        List<Check> checks = new ArrayList<>(REQUIREMENTS.size() + 2);
        for (Function<CheckContext, Optional<Check>> requirement : REQUIREMENTS) {
            requirement.apply(context).ifPresent(checks::add);
        }
        checks.addAll(software.checks());
        return checks;
    }
}
