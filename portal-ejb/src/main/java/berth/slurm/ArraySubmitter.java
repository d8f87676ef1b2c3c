package berth.slurm;

import berth.batch.JobNames;
import berth.cluster.RemoteShell;
import berth.cluster.Reply;
import berth.scheduler.ConnectionLoss;
import berth.scheduler.RemoteJob;
import berth.scheduler.SubmitResult;
import berth.shell.Bash;
import java.io.IOException;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.io.function.IOFunction;

/** Submits the runs of sweeps as job arrays, within what the site allows of an array and of jobs in the queue. */
final class ArraySubmitter {
    private static final String FUNCTIONS = Bash.resource(ArraySubmitter.class, "array.sh");
    private static final Pattern SIZE = Pattern.compile("MaxArraySize\\s*=\\s*(\\d{1,9})");
    private static final Pattern TASKS = Pattern.compile("max_array_tasks=(\\d{1,9})");

    private final RemoteShell shell;
    private final IOFunction<RemoteJob, SubmitResult> submitAlone;

    ArraySubmitter(RemoteShell shell, IOFunction<RemoteJob, SubmitResult> submitAlone) {
        this.shell = shell;
        this.submitAlone = submitAlone;
    }

    /** Returns the admissions by token. A run that has none is to be submitted as a job of its own. */
    Map<String, SubmitResult> submit(List<RemoteJob> runs) throws IOException {
        Map<String, SubmitResult> admissions = new HashMap<>();
        if (runs.size() < 2) {
            return admissions;
        }
        String config;
        try {
            config = shell.runAfterLogin("attempt scontrol show config", Reply::succeeded);
        } catch (IOException e) {
            runs.forEach(run -> admissions.put(run.token(), new SubmitResult.Later(ConnectionLoss.by(e))));
            return admissions;
        }
        // Indices must stay below MaxArraySize.
        int digits = Math.min(
                        RemoteJob.RUN_DIGITS,
                        Integer.toString(number(SIZE, config).orElse(0)).length())
                - 1;
        int maxTasks = Math.max(1, number(TASKS, config).orElse(Integer.MAX_VALUE));
        Map<String, SubmitResult> stoppedSweeps = new HashMap<>();
        for (List<RemoteJob> oneArray : digits == 0 ? List.<List<RemoteJob>>of() : arraysOf(runs, digits)) {
            // What stops the runs of one size need not stop those of another.
            String sweep = JobNames.stem(oneArray.get(0), RemoteJob.RUN_DIGITS)
                    + oneArray.get(0).reservation();
            Optional.ofNullable(stoppedSweeps.get(sweep))
                    .or(() -> send(oneArray, digits, maxTasks, admissions))
                    .ifPresent(answer -> {
                        stoppedSweeps.put(
                                sweep,
                                answer instanceof SubmitResult.Unknown unknown
                                        ? new SubmitResult.Later(unknown.reason())
                                        : answer);
                        oneArray.forEach(run -> admissions.putIfAbsent(run.token(), stoppedSweeps.get(sweep)));
                    });
        }
        return admissions;
    }

    /** The elements of an array share one reservation, and all but the last digits of their tokens. */
    private static Collection<List<RemoteJob>> arraysOf(List<RemoteJob> runs, int digits) {
        return runs.stream()
                .sorted(Comparator.comparing(RemoteJob::token))
                .collect(Collectors.groupingBy(
                        run -> List.of(JobNames.stem(run, digits), run.reservation()),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values();
    }

    /**
     * Submits these runs. A submit limit counts each element, and refuses the whole array. So after a refusal one run
     * goes alone, and if that fits, ever smaller arrays fill the rest of the limit.
     *
     * @return the answer that stopped the submitting, if one did
     */
    private Optional<SubmitResult> send(
            List<RemoteJob> runs, int digits, int maxTasks, Map<String, SubmitResult> admissions) {
        int size = maxTasks;
        boolean probed = false;
        boolean probing = false;
        for (int sent = 0; sent < runs.size(); ) {
            JobArray array =
                    new JobArray(runs.subList(sent, sent + Math.min(probing ? 1 : size, runs.size() - sent)), digits);
            SubmitResult answer = send(array);
            if (answer instanceof SubmitResult.Taken taken) {
                array.runs()
                        .forEach(run -> admissions.put(
                                run.token(), new SubmitResult.Taken(taken.schedulerId() + "_" + array.index(run))));
                sent += array.runs().size();
                probing = false;
            } else if (answer instanceof SubmitResult.Later && array.runs().size() > 1) {
                size = array.runs().size() / 2;
                probing = !probed;
                probed = true;
            } else if (answer instanceof SubmitResult.Refused) {
                return sendAlone(array.runs().get(0), admissions);
            } else {
                array.runs().forEach(run -> admissions.put(run.token(), answer));
                return Optional.of(answer);
            }
        }
        return Optional.empty();
    }

    /** A site may refuse arrays, and take the same runs as jobs of their own. One run shows whether that is so. */
    private Optional<SubmitResult> sendAlone(RemoteJob run, Map<String, SubmitResult> admissions) {
        SubmitResult answer;
        try {
            answer = submitAlone.apply(run);
        } catch (IOException e) {
            answer = new SubmitResult.Unknown(ConnectionLoss.by(e));
        }
        admissions.put(run.token(), answer);
        return answer instanceof SubmitResult.Taken ? Optional.empty() : Optional.of(answer);
    }

    private SubmitResult send(JobArray array) {
        // An array can be over a limit that no job counts against, and smaller ones then fit.
        String call = array.runs().size() == 1
                ? "try_sbatch " + array.command() + "; say \"$status\" \"$output\""
                : "attempt " + array.command();
        try {
            return shell.runAfterLogin(
                    Slurm.UNSET_DEFAULTS + Slurm.SBATCH + FUNCTIONS + call,
                    reply -> SlurmReplies.admission(reply.next().equals("0"), reply.next()));
        } catch (IOException e) {
            return new SubmitResult.Unknown(ConnectionLoss.by(e));
        }
    }

    private static Optional<Integer> number(Pattern pattern, String config) {
        return pattern.matcher(config).results().findFirst().map(found -> Integer.parseInt(found.group(1)));
    }
}
