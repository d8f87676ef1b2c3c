package berth.wire.jobs;

import berth.wire.plans.WarningJson;
import jakarta.json.bind.annotation.JsonbPropertyOrder;
import java.util.List;

/** The jobs of a batch that were accepted. They are its first ones, in their order. */
public record BatchJson(List<Accepted> accepted) {
    /** The most jobs that one request may bring. */
    public static final int MAX_JOBS = 100;

    /** Returns the name of the parts that hold the files of the job at this index. */
    public static String filePart(int index) {
        return "file." + (index + 1);
    }

    @JsonbPropertyOrder({"job", "warnings"})
    public record Accepted(JobJson job, List<WarningJson> warnings) {}
}
