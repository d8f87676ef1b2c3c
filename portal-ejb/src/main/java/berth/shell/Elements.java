package berth.shell;

import berth.scheduler.Ending;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * An element of an array, with an id such as {@code 12_3}, has no record of its own until it starts. So one that is cancelled before that just
 * disappears, and only what is known of its array tells this from a scheduler that has lost its memory.
 */
final class Elements {
    private Elements() {}

    /** The array of a job that is an element, and has not started. */
    static Optional<String> unstartedIn(Evidence evidence) {
        return evidence.id().filter(any -> evidence.trace().claim().isEmpty()).flatMap(Elements::arrayOf);
    }

    /** The arrays that the scheduler still lists, and those whose waiting elements accounting has as cancelled. */
    static Set<String> standing(
            Map<String, List<BatchSystem.Copy>> listed, Map<String, List<BatchSystem.Copy>> accounted) {
        return Stream.concat(
                        listed.values().stream().flatMap(List::stream),
                        accounted.values().stream()
                                .flatMap(List::stream)
                                .filter(copy -> isRange(copy)
                                        && copy.status() instanceof BatchSystem.Over over
                                        && over.ending() == Ending.CANCELLED))
                .flatMap(copy -> arrayOf(copy.id()).stream())
                .collect(Collectors.toSet());
    }

    /** What accounting has of a job that the scheduler no longer lists, or else the cancel that its array implies. */
    static List<BatchSystem.Copy> accountsOf(Evidence evidence, List<BatchSystem.Copy> own, Set<String> standing) {
        return own.isEmpty() && unstartedIn(evidence).filter(standing::contains).isPresent()
                ? List.of(new BatchSystem.Copy(
                        evidence.ticket().token(),
                        evidence.id().orElseThrow(),
                        new BatchSystem.Over(Ending.CANCELLED, Optional.empty())))
                : own;
    }

    /** Such as {@code 12_[3-9]}. */
    private static boolean isRange(BatchSystem.Copy copy) {
        return copy.id().contains("[");
    }

    private static Optional<String> arrayOf(String id) {
        return Optional.of(id.indexOf('_')).filter(end -> end > 0).map(end -> id.substring(0, end));
    }
}
