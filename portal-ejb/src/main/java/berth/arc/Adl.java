package berth.arc;

import berth.catalogue.Softenv;
import berth.placement.Reservation;
import berth.scheduler.Launch;
import berth.scheduler.Ticket;
import berth.text.InvalidInput;
import berth.text.SchedulerWord;
import berth.text.Xml;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * A job's description in ADL, the XML language of ARC. It holds nothing that a user typed: all that is in the batch script. The resources stand
 * at the head of that script, where a batch system would have its directives.
 */
final class Adl {
    private static final String DIRECTIVE = "#ADL ";

    private Adl() {}

    /** Every copy of a job has this name. */
    static String name(Ticket ticket) {
        return "berth-" + ticket.token();
    }

    static List<String> directives(Launch launch) {
        Reservation reservation = launch.ticket().reservation();
        Slots slots = Slots.of(reservation, launch.place().nodeType());
        List<String> resources = new ArrayList<>();
        for (Softenv softenv : launch.place().software().softenvs()) {
            resources.add("<RuntimeEnvironment>" + Xml.element("Name", runtimeEnvironment(softenv))
                    + "</RuntimeEnvironment>");
        }
        slots.memoryOfEach()
                .ifPresent(memory -> resources.add(Xml.element("IndividualPhysicalMemory", memory.bytes())));
        resources.add("<SlotRequirement>" + Xml.element("NumberOfSlots", slots.count())
                + slots.perHost().map(each -> Xml.element("SlotsPerHost", each)).orElse("")
                + (slots.exclusive() ? Xml.element("ExclusiveExecution", true) : "")
                + "</SlotRequirement>");
        resources.add(
                Xml.element("QueueName", word("queue", launch.place().queue().name())));
        reservation.walltime().ifPresent(time -> resources.add(Xml.element("WallTime", time.toSeconds())));
        return resources.stream().map(resource -> DIRECTIVE + resource).toList();
    }

    /** A compute element publishes {@code APPS/SOLVER-1.10} as a name and a version. */
    private static String runtimeEnvironment(Softenv softenv) {
        return word(
                "softenv",
                softenv.name() + softenv.version().map(version -> "-" + version).orElse(""));
    }

    /** The compute element writes these into shell scripts of its own. */
    private static String word(String field, String published) {
        if (!SchedulerWord.is(published) || published.contains("..")) {
            throw InvalidInput.of(field, "value.scheduler-word", published);
        }
        return published;
    }

    /** The output "/" keeps the whole session directory. */
    static String of(Ticket ticket, String script, Optional<String> delegation) {
        String resources = script.lines()
                .skip(1)
                .takeWhile(line -> line.startsWith(DIRECTIVE))
                .map(line -> line.substring(DIRECTIVE.length()))
                .collect(Collectors.joining());
        return """
                <ActivityDescription xmlns="http://www.eu-emi.eu/es/2010/12/adl" xmlns:arc="http://www.nordugrid.org/es/2011/12/nordugrid-adl">
                <ActivityIdentification>%s</ActivityIdentification>
                <Application><Executable><Path>/bin/bash</Path>%s</Executable>%s</Application>
                <Resources>%s</Resources>
                <DataStaging>%s<InputFile>%s</InputFile><OutputFile><Name>/</Name></OutputFile></DataStaging>
                </ActivityDescription>""".formatted(
                Xml.element("Name", name(ticket)),
                Xml.element("Argument", Session.SCRIPT),
                Xml.element("Error", Session.WRAPPER_LOG),
                resources,
                delegation.map(id -> Xml.element("arc:DelegationID", id)).orElse(""),
                Xml.element("Name", Session.GATE));
    }
}
