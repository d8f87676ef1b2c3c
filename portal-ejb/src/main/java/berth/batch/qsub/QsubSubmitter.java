package berth.batch.qsub;

import berth.batch.JobNames;
import berth.cluster.RemoteShell;
import berth.scheduler.ConnectionLoss;
import berth.scheduler.RemoteJob;
import berth.scheduler.SubmitResult;
import berth.shell.Bash;
import berth.text.Message;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Submits jobs with {@code qsub}. Runs of one size whose numbers follow each other go as one array. */
public record QsubSubmitter(RemoteShell shell, Syntax syntax) {

    private static final String FUNCTIONS = Bash.resource(QsubSubmitter.class, "submit.sh");
    private static final Pattern ID = Pattern.compile("(?m)^(\\d+\\S*)\\s*$");

    private static final int MAX_ARRAY = 1000;

    /**
     * @param callQsub defines the function that {@code submit.sh} describes
     * @param limit an extended regular expression for a refusal that ends when other jobs do
     * @param unsure likewise for a failure after which the scheduler may have the job
     * @param firstTask the index of an array's element for the first run of a sweep
     * @param elementId makes an element's id from the reply of {@code qsub} and its index
     */
    public record Syntax(
            String callQsub,
            String limit,
            String unsure,
            String taskVariable,
            int firstTask,
            BiFunction<String, Integer, String> elementId) {}

    /** Returns the token of a job with this name, if it is Berth's. An element adds its index to the name of its array. */
    public static Optional<String> tokenOf(String name, Optional<Integer> runIndex) {
        return JobNames.tokenOrStem(name)
                .flatMap(stem -> stem.endsWith("-")
                        ? runIndex.map(index -> RemoteJob.tokenOfRun(stem.substring(0, stem.length() - 1), index + 1))
                        : Optional.of(stem));
    }

    public Map<String, SubmitResult> submit(List<RemoteJob> jobs) throws IOException {
        List<List<RemoteJob>> arrays = arraysOf(jobs);
        Map<String, SubmitResult> results = send(arrays);
        // The runs of a refused array go again singly, because a site may forbid arrays, or its submit limit may leave
        // room for some runs.
        List<List<RemoteJob>> alone = arrays.stream()
                .filter(array -> array.size() > 1)
                .flatMap(List::stream)
                .filter(run -> results.get(run.token()) instanceof SubmitResult.Refused
                        || results.get(run.token()) instanceof SubmitResult.Later)
                .map(List::of)
                .toList();
        if (!alone.isEmpty()) {
            try {
                results.putAll(send(alone));
            } catch (IOException e) {
                alone.forEach(run -> results.put(run.get(0).token(), new SubmitResult.Unknown(ConnectionLoss.by(e))));
            }
        }
        return results;
    }

    private static List<List<RemoteJob>> arraysOf(List<RemoteJob> jobs) {
        List<List<RemoteJob>> arrays = new ArrayList<>();
        jobs.stream().filter(job -> !job.isRun()).forEach(job -> arrays.add(List.of(job)));
        List<RemoteJob> current = new ArrayList<>();
        for (RemoteJob run : jobs.stream()
                .filter(RemoteJob::isRun)
                .sorted(Comparator.comparing(RemoteJob::token))
                .toList()) {
            if (current.isEmpty() || current.size() == MAX_ARRAY || !follows(run, current.get(current.size() - 1))) {
                current = new ArrayList<>();
                arrays.add(current);
            }
            current.add(run);
        }
        return arrays;
    }

    private static boolean follows(RemoteJob run, RemoteJob before) {
        return run.leg().isEmpty()
                && stem(run).equals(stem(before))
                && index(run) == index(before) + 1
                && run.reservation().equals(before.reservation());
    }

    private static String stem(RemoteJob run) {
        return JobNames.stem(run, RemoteJob.RUN_DIGITS);
    }

    private static int index(RemoteJob run) {
        return JobNames.index(run, RemoteJob.RUN_DIGITS);
    }

    private Map<String, SubmitResult> send(List<List<RemoteJob>> arrays) throws IOException {
        String script = "prefix=%s limit=%s transient=%s task_variable=%s first_task=%d\n"
                        .formatted(
                                JobNames.PREFIX,
                                Bash.quote(syntax.limit()),
                                Bash.quote(syntax.unsure()),
                                syntax.taskVariable(),
                                syntax.firstTask())
                + syntax.callQsub()
                + FUNCTIONS
                + arrays.stream()
                        .map(array -> "answer " + command(array) + "\n")
                        .collect(Collectors.joining());
        return shell.runAfterLogin(script, reply -> {
            Map<String, SubmitResult> results = new HashMap<>();
            for (List<RemoteJob> array : arrays) {
                SubmitResult result = read(reply.next(), reply.next());
                array.forEach(job -> results.put(
                        job.token(),
                        array.size() > 1 && result instanceof SubmitResult.Taken taken
                                ? new SubmitResult.Taken(
                                        syntax.elementId().apply(taken.schedulerId(), index(job) + syntax.firstTask()))
                                : result));
            }
            return results;
        });
    }

    private static String command(List<RemoteJob> array) {
        RemoteJob first = array.get(0);
        String directories = Bash.path(first.controlDirectory()) + " " + Bash.path(first.jobDirectory());
        return array.size() > 1
                ? "submit_array %s %s %d %d"
                        .formatted(
                                Bash.path(first.area() + "/control"),
                                stem(first),
                                index(first),
                                index(array.get(array.size() - 1)))
                : first.leg()
                        .map(leg -> "submit_legs %s %d %d".formatted(directories, leg.number(), leg.limit()))
                        .orElse("submit_one " + directories);
    }

    public SubmitResult read(String status, String output) {
        Matcher id = ID.matcher(output);
        String message = output.replaceFirst("(?s)\nusage: .*", "").strip().replaceAll("\\s*\\n\\s*", "; ");
        if (status.equals("0") && id.find()) {
            return new SubmitResult.Taken(id.group(1));
        } else if (Pattern.compile(syntax.limit()).matcher(output).find()) {
            return new SubmitResult.Later(Message.of("waiting.submit-limit", message));
        } else if (status.equals("untried")) {
            return new SubmitResult.Later(ConnectionLoss.by(message));
        }
        return status.equals("0")
                        || message.isEmpty()
                        || Pattern.compile(syntax.unsure()).matcher(output).find()
                ? new SubmitResult.Unknown(ConnectionLoss.by(message))
                : new SubmitResult.Refused(Message.of("reason.refused", message));
    }
}
