package berth.pbs;

import berth.batch.qsub.QsubOptions;
import berth.placement.SchedulerLimitations;
import berth.placement.checks.CheckContext;
import berth.text.Message;
import java.util.List;
import java.util.Optional;

/** Tells the planner what PBS cannot be asked for. */
final class PbsCaveats implements SchedulerLimitations {
    @Override
    public Optional<Message> whyNotExpressible(CheckContext context) {
        return QsubOptions.whyNeedsQosOrFeatures(context.job());
    }

    @Override
    public boolean takesOptions(List<String> options) {
        return options.stream().allMatch(new PbsConnector()::takesJobOption);
    }

    @Override
    public boolean listsSoftwareOnLoginNode() {
        return true;
    }
}
