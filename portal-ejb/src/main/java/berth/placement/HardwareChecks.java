package berth.placement;

import berth.text.Message;
import java.util.List;
import java.util.Optional;

/** Requirements on the kind of hardware that the program was built for. */
final class HardwareChecks {
    private HardwareChecks() {}

    static Optional<Check> architecture(Trial trial) {
        return trial.job()
                .needs()
                .architecture()
                .map(asked -> oneOf(
                        "architecture",
                        asked,
                        trial.node().architecture().stream().toList()));
    }

    static Optional<Check> interconnect(Trial trial) {
        return trial.job()
                .needs()
                .interconnect()
                .map(asked -> oneOf("interconnect", asked, trial.node().interconnects()));
    }

    private static Check oneOf(String requirement, String asked, List<String> offered) {
        return offered.isEmpty()
                ? Check.unpublished(requirement, Message.of("value", asked))
                : Check.of(
                        requirement, offered.contains(asked), Message.of("value", asked), Message.of("value", offered));
    }
}
