package berth.placement;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;

/** A plan with only its best few candidates, and the rest counted by the reason that they were not chosen. */
public record Shortlist(Plan plan, List<Group> rest) {
    private static final int NAMED = 3;

    /**
     * @param requirement the first that decides the verdict; empty text for queues that fit
     * @param examples the ids of its best few
     */
    public record Group(Verdict verdict, String requirement, int size, List<String> examples) {}

    private record Reason(Verdict verdict, String requirement) {}

    public static Shortlist of(Plan plan, int most) {
        List<Candidate> all = plan.candidates();
        int kept = Math.min(most, all.size());
        List<Group> rest = all.subList(kept, all.size()).stream()
                .collect(Collectors.groupingBy(
                        each -> new Reason(each.verdict(), each.deciding()), LinkedHashMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .map(group -> new Group(
                        group.getKey().verdict(),
                        group.getKey().requirement(),
                        group.getValue().size(),
                        group.getValue().stream()
                                .limit(NAMED)
                                .map(candidate -> candidate.queue().id())
                                .toList()))
                .sorted(Comparator.comparing(Group::verdict).thenComparing(Group::size, Comparator.reverseOrder()))
                .toList();
        return new Shortlist(
                new Plan(
                        plan.job(),
                        plan.chosen(),
                        List.copyOf(all.subList(0, kept)),
                        plan.warnings(),
                        plan.suggestions()),
                rest);
    }
}
