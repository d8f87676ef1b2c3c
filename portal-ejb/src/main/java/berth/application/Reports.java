package berth.application;

import berth.description.JobDescription;
import berth.description.WorkPath;
import berth.dispatch.Job;
import berth.dispatch.JobState;
import berth.identity.User;
import berth.text.InvalidInput;
import berth.text.Json;
import berth.text.Log;
import berth.text.Message;
import jakarta.annotation.Resource;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ejb.SessionContext;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import jakarta.json.JsonObject;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;

/** What can be learned from a job. */
@Stateless
@RolesAllowed(User.USER)
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class Reports {
    private static final int SEARCHED = 32 << 10;
    private static final Pattern COMPLAINT = Pattern.compile(
            "(?i)\\b(error|fatal|exception|not found|no such file|denied|segmentation fault)\\b|\\wError:");
    private static final Pattern LAUNCHERS = Pattern.compile("^(srun|slurmstepd)[:-].*");

    /**
     * @param cause what the exit code usually means
     * @param quote the line of its logs that most likely says what went wrong
     */
    public record Report(
            Optional<Efficiency> use, Optional<Message> cause, Optional<String> quote, List<Advice> advice) {
        public JsonObject toJson() {
            return Json.object(
                    "used",
                    use.map(Efficiency::toJson),
                    "cause",
                    cause,
                    "quote",
                    quote,
                    "advice",
                    advice.stream().map(Advice::toJson).toList());
        }
    }

    @Inject
    Jobs jobs;

    @Inject
    Repeats repeats;

    @Inject
    Planning planning;

    @Inject
    Site site;

    @Inject
    LiveFiles live;

    @Resource
    SessionContext caller;

    public Report of(String id) {
        Job job = jobs.find(id);
        List<Job> runs = job.isSweep() ? jobs.runs(id) : List.of(job);
        Optional<Job> failed =
                runs.stream().filter(run -> run.state() == JobState.FAILED).findFirst();
        boolean own = job.ownerId().equals(caller.getCallerPrincipal().getName());
        return new Report(
                Efficiency.of(runs),
                failed.flatMap(Reports::cause),
                failed.flatMap(this::quote),
                own
                                && jobs.successor(id).isEmpty()
                                && runs.stream().anyMatch(run -> run.state().isDone())
                        ? advice(job, runs)
                        : List.of());
    }

    /** As {@link #of} offers it now. */
    public Advice advice(String id, String code) {
        return of(id).advice().stream()
                .filter(each -> each.code().equals(code))
                .findFirst()
                .orElseThrow(() -> new Refusal(Refusal.Kind.CONFLICT, "refusal.no-advice"));
    }

    private List<Advice> advice(Job job, List<Job> runs) {
        Repeat again = job.isSweep() || job.parentId().isPresent() ? Repeat.RETRY : Repeat.AGAIN;
        JobDescription description = repeats.description(job.id(), again);
        return new Adviser(description, runs, again, change -> {
                    try {
                        return planning.plan(description.with(change)).chosen().isPresent();
                    } catch (InvalidInput | Refusal e) {
                        return false;
                    }
                })
                .advice();
    }

    private static Optional<Message> cause(Job job) {
        return job.exitCode()
                .filter(any -> job.reason().code().matches("reason\\.(exit-code|killed)"))
                .map(code -> switch (code) {
                    case 126 -> "cause.not-executable";
                    case 127 -> "cause.not-found";
                    case 132 -> "cause.instruction";
                    case 137 -> "cause.killed";
                    case 139 -> "cause.segmentation";
                    default -> "";
                })
                .filter(code -> !code.isEmpty())
                .map(Message::of);
    }

    /** Many programs complain on stdout, and the launcher's words only follow from theirs. */
    private Optional<String> quote(Job job) {
        JobFileView logs = new JobFileView(job, site.files().results(job.id()), Optional.empty(), live);
        try {
            List<String> errors = lines(logs, WorkPath.STDERR);
            return last(errors.stream().filter(COMPLAINT.asPredicate()))
                    .or(() -> last(lines(logs, WorkPath.STDOUT).stream().filter(COMPLAINT.asPredicate())))
                    .or(() -> last(errors.stream()));
        } catch (UncheckedIOException | Refusal e) {
            return Optional.empty();
        }
    }

    private static List<String> lines(JobFileView logs, String name) {
        return Uncheck.get(() -> logs.named(name).orElseThrow().tail(SEARCHED))
                .lines()
                .map(line -> Log.line(line.replaceAll("\\x1B\\[[0-9;]*[A-Za-z]|[\\x{FFFE}\\x{FFFF}]", ""))
                        .strip())
                .filter(line -> line.chars().anyMatch(Character::isLetter)
                        && !LAUNCHERS.matcher(line).matches())
                .map(line -> line.replaceFirst("^\\S*/control/\\S+/program: ", ""))
                .toList();
    }

    private static Optional<String> last(Stream<String> lines) {
        return lines.reduce((earlier, later) -> later);
    }
}
