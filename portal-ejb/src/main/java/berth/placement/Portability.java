package berth.placement;

import berth.catalogue.Softenv;
import berth.description.JobDescription;
import berth.description.Program;
import berth.description.Routing;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Says where else a job would do the same as it does with the software that was first resolved for it.
 *
 * @param loaded the labels of that software
 */
public record Portability(JobDescription job, List<String> loaded) {
    /** An account, an option or a path means something else on another cluster, or nothing. */
    public boolean isTiedToCluster() {
        Routing routing = job.routing();
        return routing.account().isPresent()
                || routing.qos().isPresent()
                || !routing.schedulerOptions().isEmpty()
                || job.requiredCluster().isPresent()
                || job.needsClusterFileSystem()
                || (job.program().command() instanceof Program.Executable program
                        && program.path().matches("(?s)(?!(/usr)?/bin/)[/~].*"))
                || !isSoftwareKnown();
    }

    private boolean isSoftwareKnown() {
        return job.requirements().softenvs().stream().allMatch(wanted -> kept().anyMatch(each -> isNamed(each, wanted)))
                && (!job.layout().type().usesMpi()
                        || kept().anyMatch(each -> each.mpi().isPresent()));
    }

    private static boolean isNamed(Softenv softenv, String wanted) {
        return softenv.matches(wanted) || softenv.matchesLastPart(wanted);
    }

    /** What a cluster loads for every job is left out, since no other cluster would have it. */
    private Stream<Softenv> kept() {
        return loaded.stream()
                .map(Softenv::ofModule)
                .filter(each -> (job.layout().type().usesMpi() && each.mpi().isPresent())
                        || job.requirements().softenvs().stream().anyMatch(wanted -> isNamed(each, wanted)));
    }

    /** Returns the job with those very versions in {@code softenv}. */
    public JobDescription pinned() {
        List<String> versions = kept().map(Softenv::label).toList();
        return versions.isEmpty() || !isSoftwareKnown() ? job : job.with(Map.of("softenv", versions));
    }

    /** The version 4.1 in a description also matches 4.1.4, so the result of planning is checked too. */
    public boolean isKeptBy(Candidate candidate) {
        return candidate
                .reservation()
                .filter(other ->
                        other.softenvs().containsAll(kept().map(Softenv::label).toList()))
                .isPresent();
    }
}
