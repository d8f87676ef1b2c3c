package berth.placement;

import berth.catalogue.Gpus;
import berth.text.Message;
import java.util.List;
import java.util.Locale;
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

    static Optional<Check> gpus(Trial trial) {
        long asked = trial.job().needs().gpus().count();
        long offered = trial.node().gpus().count();
        return asked == 0
                ? Optional.empty()
                : Optional.of(Check.of(
                        "gpusPerNode",
                        asked <= offered,
                        Message.of("asked.gpus", asked),
                        Message.of("offered.gpus", offered)));
    }

    static Optional<Check> gpuModel(Trial trial) {
        Gpus offered = trial.node().gpus();
        return trial.job()
                .needs()
                .gpus()
                .model()
                .filter(any -> offered.count() > 0)
                .map(asked -> oneOf(
                        "gpuModel",
                        asked.toLowerCase(Locale.ROOT),
                        offered.model().map(model -> model.toLowerCase(Locale.ROOT)).stream()
                                .toList()));
    }

    private static Check oneOf(String requirement, String asked, List<String> offered) {
        return offered.isEmpty()
                ? Check.unpublished(requirement, Message.of("value", asked))
                : Check.of(
                        requirement, offered.contains(asked), Message.of("value", asked), Message.of("value", offered));
    }
}
