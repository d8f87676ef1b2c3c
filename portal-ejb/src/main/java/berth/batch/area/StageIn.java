package berth.batch.area;

import berth.cluster.RemoteShell;
import berth.cluster.Reply;
import berth.description.FileLocation;
import berth.description.Input;
import berth.description.WorkPath;
import berth.scheduler.RemoteJob;
import berth.scheduler.Submission;
import berth.scheduler.SubmitResult;
import berth.shell.Bash;
import berth.text.Causes;
import berth.text.DataSize;
import berth.text.Message;
import berth.text.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Sends the inputs and batch scripts of several jobs as one archive. Each working directory appears by one rename. */
final class StageIn {
    /** The timeout is long, because a copy within a cluster prints nothing while it works. */
    static final Duration COPY_TIMEOUT = Duration.ofHours(6);

    private static final String FUNCTIONS = Bash.resource(StageIn.class, "stage-in.sh");

    /** Marks the name of an input that is linked. No name in a working directory starts with a slash. */
    private static final String LINK = "/link/";

    private StageIn() {}

    /** @return by token, the result for each job that is not to be submitted now */
    static Map<String, SubmitResult> stage(RemoteShell shell, List<Submission> all) throws IOException {
        Map<String, SubmitResult> outcomes = new HashMap<>();
        // Jobs that were accepted under different settings may have different areas.
        for (List<Submission> sameArea : all.stream()
                .collect(Collectors.groupingBy(each -> each.remoteJob().area()))
                .values()) {
            outcomes.putAll(stage(shell, sameArea, alreadyStaged(shell, sameArea)));
        }
        return outcomes;
    }

    /**
     * Returns the tokens of jobs whose files an earlier attempt delivered, so that a held job does not send them again.
     */
    private static Set<String> alreadyStaged(RemoteShell shell, List<Submission> submissions) throws IOException {
        String script = submissions.stream()
                .filter(each -> each.before() != Submission.Before.NOTHING
                        && !each.files().isEmpty())
                .map(each -> "[ ! -d " + Bash.path(each.remoteJob().jobDirectory()) + " ] || [ ! -e "
                        + Bash.path(each.remoteJob().controlDirectory()) + "/batch.sh ] || echo "
                        + each.remoteJob().token() + "\n")
                .collect(Collectors.joining());
        return script.isEmpty()
                ? Set.of()
                : shell.run(script + "say ''", Reply::next).lines().collect(Collectors.toSet());
    }

    private static Map<String, SubmitResult> stage(
            RemoteShell shell, List<Submission> submissions, Set<String> alreadyStaged) throws IOException {
        String area = Bash.path(submissions.get(0).remoteJob().area());
        Set<RemoteJob> selfContained = new HashSet<>();
        StringBuilder script = new StringBuilder();
        boolean copies = false;
        Map<Object, String> sent = new HashMap<>();
        // A job's large files leave its control directory once it is staged. So a file that several jobs need is
        // stored with the last of them.
        Map<Object, RemoteJob> lastWith = new HashMap<>();
        for (Submission submission : submissions) {
            for (Path file : alreadyStaged.contains(submission.remoteJob().token())
                    ? List.<Path>of()
                    : submission.files().values()) {
                lastWith.put(InputArchive.identity(file), submission.remoteJob());
            }
        }
        for (Submission submission : submissions) {
            RemoteJob job = submission.remoteJob();
            StringBuilder parts = new StringBuilder();
            try {
                if (!alreadyStaged.contains(job.token())) {
                    sendLarge(shell, submission, lastWith, sent, parts);
                }
            } catch (LargeInputs.NotStored e) {
                return submissions.stream()
                        .collect(Collectors.toMap(
                                each -> each.remoteJob().token(),
                                each -> new SubmitResult.Later(Message.of("waiting.staging", Causes.of(e)))));
            }
            copies |= !parts.isEmpty() || submission.remoteJob().isRun();
            if (submission.before() == Submission.Before.NOTHING
                    && submission.restoredFrom().isEmpty()
                    && parts.isEmpty()
                    && submission.files().keySet().stream()
                            .noneMatch(name -> WorkPath.LOGS.stream().anyMatch(log -> WorkPath.isWithin(name, log)))
                    && submission.inputs().stream()
                            .noneMatch(input -> input.from() instanceof FileLocation.OnCluster)) {
                selfContained.add(job);
            }
            script.append("work_in=")
                    .append(job.workIn().map(Bash::path).orElse(""))
                    .append(" stage %s %s %s"
                            .formatted(
                                    submission
                                            .restoredFrom()
                                            .map(time -> Long.toString(time.toEpochMilli()))
                                            .orElse("-"),
                                    Bash.path(job.controlDirectory()),
                                    Bash.path(job.jobDirectory())));
            for (Input input : submission.inputs()) {
                if (input.from() instanceof FileLocation.OnCluster remote) {
                    script.append(' ')
                            .append(Bash.path(remote.path()))
                            .append(' ')
                            .append(Bash.quote((input.link() ? LINK : "") + input.to()));
                    copies = true;
                }
            }
            script.append(parts).append('\n');
        }
        return shell.run(
                FUNCTIONS + "receive " + area + " " + Instant.now().toEpochMilli() + "\nplace_new_jobs " + area
                        + selfContained.stream()
                                .map(job -> " " + job.token() + " " + job.jobId())
                                .collect(Collectors.joining())
                        + "\n" + script,
                out -> InputArchive.pack(
                        submissions.stream()
                                .filter(each ->
                                        !alreadyStaged.contains(each.remoteJob().token()))
                                .toList(),
                        selfContained,
                        out),
                reply -> outcomes(submissions, reply),
                copies ? COPY_TIMEOUT : RemoteShell.IDLE_TIMEOUT);
    }

    /**
     * Sends a job's large files ahead of the archive.
     *
     * @param sent the path on the cluster of each file that has been sent
     * @param arguments receives that path and the name of each file, for the script
     */
    private static void sendLarge(
            RemoteShell shell,
            Submission submission,
            Map<Object, RemoteJob> lastWith,
            Map<Object, String> sent,
            StringBuilder arguments)
            throws IOException {
        Map<String, Path> large = new TreeMap<>(submission.files());
        large.values().removeIf(file -> file.toFile().length() <= LargeFiles.THRESHOLD);
        DataSize total = new DataSize(large.values().stream()
                .mapToLong(file -> file.toFile().length())
                .sum());
        long done = 0;
        for (Map.Entry<String, Path> each : large.entrySet()) {
            Path file = each.getValue();
            Object identity = InputArchive.identity(file);
            String copy = sent.get(identity);
            if (copy == null) {
                long before = done;
                copy = new LargeInputs(shell)
                        .send(
                                file,
                                lastWith.getOrDefault(identity, submission.remoteJob())
                                                .controlDirectory() + "/parts/" + Secrets.sha256(file.toString()),
                                submission.before() != Submission.Before.NOTHING,
                                bytes -> submission.progress().sent(new DataSize(before + bytes), total));
                sent.put(identity, copy);
            }
            done += Files.size(file);
            arguments.append(' ').append(Bash.path(copy)).append(' ').append(Bash.quote(each.getKey()));
        }
    }

    private static Map<String, SubmitResult> outcomes(List<Submission> submissions, Reply reply) throws IOException {
        Map<String, SubmitResult> outcomes = new HashMap<>();
        boolean received = reply.next().equals("0");
        String whyNot = reply.next();
        for (Submission submission : submissions) {
            String token = submission.remoteJob().token();
            String outcome = received ? reply.next() : "failed";
            String detail = received ? reply.next() : whyNot;
            switch (outcome) {
                case "staged" -> {}
                case "claimed" ->
                    outcomes.put(
                            token,
                            detail.equals(ControlFiles.SEAL)
                                    ? new SubmitResult.Refused(Message.of("reason.sealed"))
                                    : new SubmitResult.Taken(detail));
                case "untraceable" -> outcomes.put(token, new SubmitResult.Untraceable());
                case "no-work-in" ->
                    outcomes.put(token, new SubmitResult.Refused(Message.of("reason.work-in-missing", detail)));
                case "no-input" ->
                    outcomes.put(token, new SubmitResult.Refused(Message.of("reason.input-missing", detail)));
                default -> outcomes.put(token, new SubmitResult.Later(Message.of("waiting.staging", detail.strip())));
            }
        }
        return outcomes;
    }
}
