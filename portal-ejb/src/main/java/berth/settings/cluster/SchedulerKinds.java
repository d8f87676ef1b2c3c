package berth.settings.cluster;

import berth.text.BadValue;
import java.util.List;

/** Answers for all schedulers together, for code that does not know which one a job will go to or has run under. */
public final class SchedulerKinds {
    static final List<SchedulerKind> ALL = SchedulerKind.all();

    private SchedulerKinds() {}

    public static boolean isReservedVariable(String name) {
        return ALL.stream().anyMatch(kind -> kind.reservesVariable(name));
    }

    /** @throws BadValue if no scheduler lets a job have this item in {@code schedulerOptions} */
    public static String checkedJobOption(String option) {
        List<SchedulerKind> owners =
                ALL.stream().filter(kind -> kind.ownsJobOption(option)).toList();
        if (owners.isEmpty()) {
            throw new BadValue("needs.scheduler-option", option);
        } else if (owners.stream().noneMatch(kind -> kind.takesJobOption(option))) {
            owners.get(0).checkJobOption(option);
        }
        return option;
    }

    public static boolean isSchedulerLogLine(String line) {
        return ALL.stream().anyMatch(kind -> kind.wroteLogLine(line));
    }
}
