package berth.batch.area;

import berth.cluster.Reply;
import java.io.IOException;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What is recorded of one leg, beside its {@link ControlFiles}.
 *
 * @param queuedAs the id of the copy that was queued for this leg
 * @param done whether the job's {@code doneFile} was there when the leg ended
 * @param calledForNext when the leg ran, if it has called for another
 */
public record LegFiles(Optional<String> queuedAs, boolean done, Optional<Span> calledForNext) {
    public static final LegFiles NONE = new LegFiles(Optional.empty(), false, Optional.empty());

    private static final Pattern NEXT = Pattern.compile("next (\\d{1,11}) (\\d{1,11})");

    public record Span(Instant start, Instant end) {}

    static LegFiles read(Reply reply) throws IOException {
        Optional<String> queuedAs = Optional.of(reply.next()).filter(id -> id.matches("[\\w.-]{1,100}"));
        String ending = reply.next();
        return new LegFiles(
                queuedAs,
                ending.equals("done"),
                Optional.of(NEXT.matcher(ending))
                        .filter(Matcher::matches)
                        .map(next -> new Span(
                                Instant.ofEpochSecond(Long.parseLong(next.group(1))),
                                Instant.ofEpochSecond(Long.parseLong(next.group(2))))));
    }
}
