package berth.batch.area;

import berth.cluster.CallCounter;
import berth.cluster.ClusterSession;
import berth.cluster.FileAttributes;
import berth.cluster.RemoteFile;
import berth.cluster.RemoteShell;
import berth.cluster.Reply;
import berth.description.Output;
import berth.scheduler.FetchResult;
import berth.scheduler.JobFileReader;
import berth.scheduler.Overwrite;
import berth.scheduler.RemoteJob;
import berth.scheduler.ResourceUsage;
import berth.scheduler.StoredCopy;
import berth.scheduler.Submission;
import berth.scheduler.SubmitResult;
import berth.scheduler.TransferLimit;
import berth.scheduler.WorkFile;
import berth.shell.Bash;
import berth.shell.FileName;
import berth.text.DataSize;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.io.function.IOSupplier;

/** A {@link WorkingArea} that is reached through bash. */
public record ShellArea(ClusterSession session, IOSupplier<String> directory, StderrPatterns stderrPatterns)
        implements WorkingArea {
    private static final String CONTROL = Bash.resource(ShellArea.class, "control.sh");
    private static final String CLEANUP = FileName.FUNCTIONS + Bash.resource(ShellArea.class, "cleanup.sh");

    /** Matches a time as bash's {@code times} prints it, in any locale. */
    private static final Pattern CPU_TIME = Pattern.compile("(\\d{1,9})m(\\d{1,2})[.,](\\d{3})s");

    @Override
    public String path() throws IOException {
        return directory.get().replaceFirst("(?<=.)/+$", "");
    }

    @Override
    public Map<String, SubmitResult> stage(List<Submission> submissions) throws IOException {
        return StageIn.stage(shell(), submissions);
    }

    @Override
    public Map<String, ControlFiles> traces(List<RemoteJob> jobs, Predicate<RemoteJob> gone) throws IOException {
        String script = jobs.stream()
                .map(job -> "trace " + Bash.path(job.claimDirectory()) + (gone.test(job) ? " gone\n" : "\n")
                        + (job.leg().isPresent() ? "trace_leg " + Bash.path(job.claimDirectory()) + "\n" : ""))
                .collect(Collectors.joining());
        String patterns = "kills=" + Bash.quote(stderrPatterns.kills()) + " failures="
                + Bash.quote(stderrPatterns.failures()) + "\n";
        return shell().run(CONTROL + patterns + script, reply -> {
            Map<String, ControlFiles> traces = new HashMap<>();
            for (RemoteJob job : jobs) {
                traces.put(job.token(), ControlFiles.read(reply, job.leg().isPresent()));
            }
            return traces;
        });
    }

    @Override
    public List<String> seal(List<RemoteJob> jobs) throws IOException {
        String script = jobs.stream()
                .map(job -> "attempt seal " + Bash.path(job.claimDirectory()) + " " + ControlFiles.SEAL + "\n")
                .collect(Collectors.joining());
        return shell().run(CONTROL + script, reply -> {
            List<String> holders = new ArrayList<>();
            while (holders.size() < jobs.size()) {
                holders.add(reply.succeeded());
            }
            return holders;
        });
    }

    @Override
    public FetchResult fetch(
            RemoteJob job,
            List<Output> outputs,
            Path results,
            TransferLimit room,
            Overwrite overwrite,
            boolean abortIfMissing)
            throws IOException {
        return new StageOut(outputs, results, room).fetch(shell(), job, overwrite, abortIfMissing);
    }

    @Override
    public List<RemoteFile> files(RemoteJob job, Optional<String> only) throws IOException {
        return new JobFileReader(session.files()).list(job, only);
    }

    @Override
    public byte[] read(RemoteJob job, String name, long offset, int length) throws IOException {
        return new JobFileReader(session.files()).read(job, name, offset, length);
    }

    private RemoteShell shell() {
        return session.shell().orElseThrow();
    }

    private static String directories(RemoteJob job) {
        return Bash.path(job.controlDirectory()) + " " + Bash.path(job.jobDirectory()) + " ";
    }

    @Override
    public Map<String, ResourceUsage> noted(List<RemoteJob> jobs) throws IOException {
        String script = jobs.stream()
                .map(job -> "recorded_usage " + Bash.path(job.claimDirectory()) + "\n")
                .collect(Collectors.joining());
        return shell().run(CONTROL + script, reply -> {
            Map<String, ResourceUsage> noted = new HashMap<>();
            for (RemoteJob job : jobs) {
                String times = reply.next();
                noted.put(
                        job.token(),
                        new ResourceUsage(
                                number(times.lines().findFirst().orElse("")).map(Duration::ofSeconds),
                                CPU_TIME.matcher(times)
                                        .results()
                                        .map(time -> Duration.ofMinutes(Long.parseLong(time.group(1)))
                                                .plusMillis(Long.parseLong(time.group(2) + time.group(3))))
                                        .reduce(Duration::plus),
                                number(reply.next()).map(kibibytes -> new DataSize(kibibytes << 10)),
                                true));
            }
            return noted;
        });
    }

    private static Optional<Long> number(String text) {
        return Optional.of(text.strip())
                .filter(digits -> digits.matches("\\d{1,10}"))
                .map(Long::parseLong);
    }

    @Override
    public void discard(List<RemoteJob> jobs) throws IOException {
        String script =
                jobs.stream().map(job -> "discard " + directories(job) + "\n").collect(Collectors.joining());
        shell().run(CLEANUP + script + "attempt true", payload -> {}, Reply::succeeded, StageIn.COPY_TIMEOUT);
    }

    @Override
    public void remove(RemoteJob job) throws IOException {
        shell().run(
                        CLEANUP + "attempt remove " + directories(job),
                        payload -> {},
                        Reply::succeeded,
                        StageIn.COPY_TIMEOUT);
    }

    @Override
    public List<WorkFile> inventory(RemoteJob job, int limit) throws IOException {
        return shell().run(CLEANUP + "inventory " + directories(job) + limit, reply -> {
            Instant started = FileAttributes.parseTime(reply.next()).orElse(Instant.MIN);
            List<WorkFile> files = new ArrayList<>();
            for (String name = FileName.read(reply).text();
                    !name.isEmpty();
                    name = FileName.read(reply).text()) {
                String[] facts = reply.next().split(" ", 3);
                files.add(new WorkFile(
                        name,
                        Math.max(0, Long.parseLong(facts[0])),
                        FileAttributes.parseTime(facts[1]),
                        FileAttributes.parseTime(facts[2])
                                .filter(started::isAfter)
                                .isPresent()));
            }
            return files;
        });
    }

    @Override
    public int removeCopies(RemoteJob job, List<StoredCopy> copies) throws IOException {
        String declarations = copies.stream()
                .map(copy -> "stored_copy " + Bash.quote(copy.name()) + " " + copy.size() + " " + copy.sha256() + "\n")
                .collect(Collectors.joining());
        return shell().run(
                        CLEANUP + declarations + "attempt remove_copies " + directories(job),
                        payload -> {},
                        reply -> Integer.parseInt(reply.succeeded()),
                        StageIn.COPY_TIMEOUT);
    }

    @Override
    public CallCounter calls() {
        return session.calls();
    }

    @Override
    public void close() {
        session.close();
    }
}
