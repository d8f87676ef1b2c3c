package berth.arc;

import berth.description.Place;
import berth.scheduler.Ticket;
import java.io.IOException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The session directories of one caller, by the addresses that other packages know them under. */
record Sessions(ComputeElement element, String rest) {
    /** A path in a job's working directory. */
    record Spot(Tree tree, String path) {}

    /** A job's working directory has an address once the compute element has given the job an id. */
    String area() {
        return rest + "/jobs/" + Ticket.SCHEDULER_ID + "/session";
    }

    /** Empty unless it is the address of something in a job's working directory. */
    Optional<Spot> at(Place place) throws IOException {
        Matcher address = Pattern.compile("https://.*?/rest/1\\.0/jobs/([\\w-]+)/session/(jobs/\\w+)/(.*)")
                .matcher(place instanceof Place.OnCluster onCluster ? onCluster.path() : "");
        return address.matches()
                ? Optional.of(new Spot(new Tree(element.session(address.group(1)), address.group(2)), address.group(3)))
                : Optional.empty();
    }
}
