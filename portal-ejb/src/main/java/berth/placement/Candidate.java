package berth.placement;

import berth.catalogue.NodeType;
import berth.catalogue.Queue;
import berth.catalogue.QueuePolicy;
import berth.description.JobDescription;
import berth.description.Routing;
import berth.placement.checks.AllChecks;
import berth.placement.checks.AppliedLimits;
import berth.placement.checks.Check;
import berth.placement.checks.CheckContext;
import berth.placement.checks.QueueEvaluator;
import berth.placement.checks.SoftwareSelection;
import berth.placement.checks.Verdict;
import berth.text.DataSize;
import berth.text.Message;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The result of checking a job against one queue, on the node type that suits the job best. */
public final class Candidate {

    private final CheckContext context;
    private final SoftwareSelection software;
    private final boolean possible;
    private final List<String> unmetRequirements;
    private final Verdict verdict;
    private final String decidingRequirement;
    private final long walltimeLimitSeconds;
    private final Optional<Forecast> forecast;
    private Optional<Message> keptBack;

    /**
     * A plan has a candidate for every queue but shows few. So a candidate keeps only what ranking needs, and computes
     * its checks and its reservation on demand.
     */
    public Candidate(CheckContext context, SoftwareSelection software) {
        this(context, software, Optional.empty());
    }

    private Candidate(CheckContext context, SoftwareSelection software, Optional<Forecast> forecast) {
        this.forecast = forecast;
        this.context = context;
        this.software = software;
        possible = context.isPossible();
        unmetRequirements = new ArrayList<>(0);
        Verdict worst = Verdict.FITS;
        String first = "";
        for (Check check : checks()) {
            if (check.verdict() != Verdict.FITS) {
                unmetRequirements.add(check.requirement());
            }
            if (check.verdict().compareTo(worst) > 0) {
                worst = check.verdict();
                first = check.requirement();
            }
        }
        verdict = worst;
        decidingRequirement = first;
        walltimeLimitSeconds = walltimeLimit().map(Duration::toSeconds).orElse(Long.MAX_VALUE);
        keptBack = whyOnlyByName();
    }

    private Optional<Message> whyOnlyByName() {
        Routing routing = context.job().routing();
        boolean special = queue().policy().onlyByName()
                || (limits().qosIsBerthsChoice()
                        && limits().qos()
                                .filter(qos -> QueuePolicy.isForTests(qos.name()) || qos.costPercent() > 100)
                                .isPresent());
        boolean mayBeLost = isPreemptible()
                && !routing.restartable()
                && (queue().policy().preemptible() || routing.qos().isEmpty());
        return (special || mayBeLost) && !routing.names(queue())
                ? Optional.of(Message.of(
                        special ? "ranking.only-by-name" : "ranking.preemptible-not-restartable", queue().id()))
                : Optional.empty();
    }

    /** Returns why Berth does not choose this queue by itself, although the job may fit. */
    public Optional<Message> keptBack() {
        return keptBack;
    }

    /** Lets the queue be chosen after all, because its cluster has no other. */
    void allowAsOnlyChoice() {
        keptBack = Optional.empty();
    }

    public boolean isPreemptible() {
        return queue().policy().preemptible()
                || limits().qos().filter(Qos::preemptible).isPresent();
    }

    public AppliedLimits limits() {
        return context.limits();
    }

    public long coresPerRank() {
        return context.packing().coresPerRank();
    }

    /** Returns the most memory that a job can have on one node. */
    public Optional<DataSize> usableMemory() {
        return context.usableMemory();
    }

    /** Returns what was checked: the job, or one run of a sweep whose runs differ in size. */
    public JobDescription job() {
        return context.job();
    }

    /** Returns the same queue and node type for a run of the sweep that was planned, which may be of another size. */
    public Candidate forRun(JobDescription run) {
        return run.layout().equals(job().layout()) && run.requirements().equals(job().requirements())
                ? this
                : new QueueEvaluator(run, context.situation()).evaluate(queue(), nodeType());
    }

    public CheckContext context() {
        return context;
    }

    public Queue queue() {
        return context.queue();
    }

    public NodeType nodeType() {
        return context.node();
    }

    public Verdict verdict() {
        return verdict;
    }

    public Optional<Reservation> reservation() {
        return context.reservation(software);
    }

    public boolean wastesGpus() {
        return nodeType().gpus().count() > 0
                && context.job().requirements().gpus().count() == 0;
    }

    boolean promoted() {
        return possible && context.packing().promoted();
    }

    Optional<Duration> walltime() {
        return possible ? context.walltime() : Optional.empty();
    }

    long idleCores() {
        return possible ? context.packing().idleCores() : Long.MAX_VALUE;
    }

    public SoftwareSelection software() {
        return software;
    }

    public List<Check> checks() {
        List<Check> checks = AllChecks.run(context, software);
        return forecast.flatMap(Forecast::refusal)
                .map(cause -> Stream.concat(
                                checks.stream(),
                                Stream.of(new Check("scheduler", Verdict.NO, Message.of("asked.scheduler"), cause)))
                        .toList())
                .orElse(checks);
    }

    /** Returns the checks whose verdict is not "fits". */
    public List<Check> failedChecks() {
        return checks().stream()
                .filter(check -> check.verdict() != Verdict.FITS)
                .toList();
    }

    /** Returns the names of the requirements whose verdict is not "fits". */
    public List<String> unmetRequirements() {
        return unmetRequirements;
    }

    /** Returns the first requirement with the worst verdict, or empty text if the job fits. */
    String decidingRequirement() {
        return decidingRequirement;
    }

    public boolean stale() {
        return queue().freshness().isStale(context.situation().now());
    }

    Candidate with(Forecast answer) {
        Candidate answered = new Candidate(context, software, Optional.of(answer));
        answered.keptBack = keptBack;
        return answered;
    }

    /** Checks another job against the same queue. */
    Candidate forJob(JobDescription other) {
        return new QueueEvaluator(other, context.situation()).evaluate(queue());
    }

    /** Whether the job fits, and Berth may pick the queue by itself. */
    public boolean mayBeChosen() {
        return verdict == Verdict.FITS && keptBack.isEmpty() && possible;
    }

    /** Returns the scheduler's guess. */
    public Optional<Instant> expectedStart() {
        return forecast.flatMap(Forecast::start);
    }

    public Optional<Instant> expectedEnd() {
        return expectedStart().flatMap(start -> walltime().map(start::plus));
    }

    /** Returns the wait by the scheduler's guess, which is zero if it would start the job at once. */
    public Optional<Duration> expectedWait() {
        return forecast.flatMap(answer -> answer.waitFrom(context.situation().now()));
    }

    /**
     * Whether the scheduler's guess still holds, although Berth may have added jobs since it asked.
     *
     * @param ownJobs Berth's unfinished jobs by cluster, which may be more than when the plan was made
     */
    public boolean isForecastCurrent(Map<String, List<Situation.OwnJob>> ownJobs) {
        return isForecastCurrent(context.situation().withOwnJobs(ownJobs));
    }

    private boolean isForecastCurrent(Situation situation) {
        return forecast.filter(answer -> answer.start().isPresent())
                .filter(answer -> {
                    long since = situation.ownCoresSince(queue(), answer.askedAt());
                    // A scheduler that would start one job at once mostly has room for what fits on one node.
                    return since == 0
                            || (answer.isAtOnce()
                                    && (hasPublishedRoom(situation)
                                            || since + context.packing().leastCores()
                                                    <= nodeType().cores().orElse(0L)));
                })
                .isPresent();
    }

    /** Returns the scheduler's guess, or the published figure if it has not been asked. */
    Optional<Duration> waitingTime() {
        return forecast.isPresent() ? expectedWait() : queue().load().waitingTime();
    }

    boolean startsNow() {
        Situation situation = context.situation();
        return forecast.isPresent()
                ? forecast.get().isAtOnce() && isForecastCurrent(situation)
                : hasPublishedRoom(situation);
    }

    private boolean hasPublishedRoom(Situation situation) {
        return !queue().state().equals(Optional.of("queueing"))
                && situation
                        .freeSlots(queue())
                        .filter(free -> free >= context.packing().leastCores())
                        .isPresent();
    }

    /** Returns the reason why the cluster does not answer, if it is down. */
    Optional<String> outage() {
        return context.situation().login(queue()).flatMap(Situation.Login::outage);
    }

    SchedulerLimitations caveats() {
        return context.situation().caveats(queue());
    }

    /** Whether the scheduler could put the job on another node type than the one that was checked. */
    public boolean mayRunOnOtherNodeType() {
        return queue().nodeTypes().size() > 1 && nodeType().constraint().isEmpty();
    }

    public Optional<Duration> walltimeLimit() {
        return context.walltimeLimit(possible && context.packing().leastCores() > 1);
    }

    /** Returns the walltime limit as a key for sorting, in which no limit comes last. */
    public long walltimeLimitSeconds() {
        return walltimeLimitSeconds;
    }

    /** Returns the scheduler account that the job is charged to, if it names one or the user's default is known. */
    public Optional<String> chargedAccount() {
        return context.job().routing().account().or(context.situation().rights(queue())::defaultAccount);
    }
}
