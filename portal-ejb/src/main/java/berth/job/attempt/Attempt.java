package berth.job.attempt;

import berth.scheduler.Leg;
import berth.scheduler.RemoteJob;
import berth.scheduler.ResourceUsage;
import berth.scheduler.Submission;
import berth.text.Secrets;
import jakarta.persistence.Column;
import jakarta.persistence.Embeddable;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One submission of a job to one queue. All copies that reach the scheduler carry the attempt's token and compete for one claim, so its program
 * runs at most once.
 *
 * <p>Each leg of a job is an attempt too. The legs share one token, and each has a claim of its own.
 *
 * <p>The current attempt is stored in its job's row, so that one row lock and one version guard both. Only the job changes it.
 */
@Embeddable
public class Attempt {
    public static final int TOKEN_LENGTH = 20;

    @Column(name = "attempt_number")
    private int number;

    @Column(name = "token")
    private String token;

    private Destination destination;

    @Column(name = "area")
    private String area;

    @Column(name = "restartable")
    private boolean restartable;

    @Column(name = "work_in")
    private @Nullable String workIn;

    @Column(name = "leg")
    private @Nullable Integer leg;

    @Column(name = "leg_limit")
    private @Nullable Integer legLimit;

    /** How often a worker has tried to submit this attempt. */
    @Column(name = "sends")
    private int sends;

    /** How many of those tries may have reached the scheduler. */
    @Column(name = "open_sends")
    private int openSends;

    @Column(name = "restored_from")
    private @Nullable Instant restoredFrom;

    @Column(name = "scheduler_id")
    private @Nullable String schedulerId;

    @Column(name = "expected_start")
    private @Nullable Instant expectedStart;

    @Column(name = "exit_code")
    private @Nullable Integer exitCode;

    private Usage usage = new Usage();

    protected Attempt() {}

    public Attempt(int number, RemoteJob remote, Destination destination) {
        this.number = number;
        this.token = remote.token();
        this.destination = destination;
        this.area = remote.area();
        this.restartable = remote.restartable();
        this.workIn = remote.workIn().orElse(null);
        this.leg = remote.leg().map(Leg::number).orElse(null);
        this.legLimit = remote.leg().map(Leg::limit).orElse(null);
    }

    /** The next leg was submitted with this one. It keeps this one's scheduler id until its own is seen. */
    public Attempt ofNextLeg() {
        Attempt next = new Attempt(number + 1, remoteJob(""), destination);
        next.leg = leg().orElseThrow().next().number();
        next.sends = sends;
        next.openSends = openSends;
        next.schedulerId = schedulerId;
        return next;
    }

    public Optional<Leg> leg() {
        return leg == null || legLimit == null ? Optional.empty() : Optional.of(new Leg(leg, legLimit));
    }

    /** The next token is a digest and not random, so that a job restored from a backup meets the same claim again.
     * Runs that go to one queue keep a common prefix and their numbers, so that they can be an array there too.
     */
    public String nextToken(String queueId) {
        String[] parts = token.split("-", 2);
        return parts.length == 1
                ? Secrets.sha256(token).substring(0, TOKEN_LENGTH)
                : Secrets.sha256(parts[0] + queueId).substring(0, TOKEN_LENGTH) + "-" + parts[1];
    }

    public RemoteJob remoteJob(String jobId) {
        return new RemoteJob(
                jobId,
                token,
                area,
                schedulerId(),
                destination.reservation(),
                restartable,
                Optional.ofNullable(workIn),
                leg());
    }

    public void beginSend() {
        sends++;
        openSends++;
    }

    /** Records that the latest send surely did not reach the scheduler. */
    public void sendFailed() {
        openSends--;
    }

    public boolean mayHaveBeenSent() {
        return openSends > 0;
    }

    /** How far the sends before the current one may have come. An earlier attempt may have left the working directory. */
    public Submission.Before earlierSends() {
        if (openSends > 1) {
            return Submission.Before.SUBMITTED;
        }
        return sends > 1 || number > 1 ? Submission.Before.STAGED : Submission.Before.NOTHING;
    }

    public void setSchedulerId(String schedulerId) {
        this.schedulerId = schedulerId;
    }

    public void setExpectedStart(Optional<Instant> time) {
        expectedStart = time.orElse(null);
    }

    public void setExitCode(Optional<Integer> code) {
        exitCode = code.orElse(null);
    }

    public void awaitMeasurement() {
        usage.setPending(true);
    }

    public void measured(ResourceUsage used) {
        usage.record(used);
    }

    public ResourceUsage used(Optional<Duration> timeIfUnmeasured) {
        return usage.consumption(timeIfUnmeasured);
    }

    /** Counts from 1. */
    public int number() {
        return number;
    }

    public String token() {
        return token;
    }

    public Destination destination() {
        return destination;
    }

    public String area() {
        return area;
    }

    public int sends() {
        return sends;
    }

    /** The time of the backup that this attempt was restored from before it was submitted. */
    public Optional<Instant> restoredFrom() {
        return Optional.ofNullable(restoredFrom);
    }

    public Optional<String> schedulerId() {
        return Optional.ofNullable(schedulerId);
    }

    public Optional<Instant> expectedStart() {
        return Optional.ofNullable(expectedStart);
    }

    public Optional<Integer> exitCode() {
        return Optional.ofNullable(exitCode);
    }
}
