package berth.local;

import berth.batch.BatchSystem;
import berth.batch.Directives;
import berth.batch.Launcher;
import berth.batch.LegCommands;
import berth.batch.area.StderrPatterns;
import berth.placement.Reservation;
import berth.scheduler.Ending;
import berth.scheduler.Launch;
import berth.scheduler.Leg;
import berth.scheduler.RemoteJob;
import berth.scheduler.SubmitResult;
import berth.settings.Home;
import berth.shell.Bash;
import berth.text.Message;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Starts jobs in order of arrival while there are free cores. Each job is a file, and a running one is a process
 * session that enforces its own walltime, so both outlive the portal.
 */
final class LocalQueue implements BatchSystem {
    private static final String RUNNER = Bash.resource(LocalQueue.class, "runner.sh");

    /** Only the portal starts jobs here, so a leg is queued when its turn has come, and none is left to cancel. */
    private static final LegCommands LEG_COMMANDS = new LegCommands(
            "$2",
            ":",
            "LOCAL JOB $id CANCELLED AT ITS TIME LIMIT",
            "LOCAL JOB $id CANCELLED AT A REQUEST",
            ":",
            "",
            "");

    private record Entry(long id, String token, long cores, String seconds, String control, String leg) {
        static Entry read(Path file) throws IOException {
            List<String> lines = Files.readAllLines(file);
            return new Entry(
                    Long.parseLong(lines.get(0)),
                    lines.get(1),
                    Long.parseLong(lines.get(2)),
                    lines.get(3),
                    lines.get(4),
                    lines.size() > 5 ? lines.get(5) : "1");
        }

        String text() {
            return String.join("\n", Long.toString(id), token, Long.toString(cores), seconds, control, leg);
        }
    }

    private final LocalMachine machine;
    private final Path spool;
    /** The runners that this portal started, which may not have written their pid yet. */
    private final Map<Long, ProcessHandle> started = new HashMap<>();

    LocalQueue(LocalMachine machine) {
        this.machine = machine;
        this.spool = machine.area().resolve("queue");
    }

    @Override
    public Dialect dialect(Launch launch) {
        List<String> paths = launch.place().software().softenvs().stream()
                .flatMap(softenv -> machine.mpis().stream().filter(mpi -> softenv.isMpi(mpi.type())))
                .map(mpi -> "PATH=" + Bash.quote(mpi.bin().toString()) + ":$PATH")
                .toList();
        // A session on this machine needs no port that other machines can reach.
        List<String> beforeProgram = launch.job()
                .program()
                .session()
                .map(any -> List.of("export BERTH_HOST=127.0.0.1"))
                .orElse(List.of());
        return new Dialect(
                new Directives(List.of("#!/bin/bash"), "$1", beforeProgram, List.of()),
                () -> paths,
                launcher(launch),
                Optional.of(LEG_COMMANDS));
    }

    private static Launcher launcher(Launch launch) {
        Reservation reservation = launch.remoteJob().reservation();
        boolean loadsOpenMpi =
                launch.place().software().softenvs().stream().anyMatch(softenv -> softenv.isMpi("openmpi"));
        // By default Open MPI binds every job to the same first cores, and counts cores in its own way.
        String options = launch.place()
                .software()
                .mpi()
                .filter(mpi -> mpi.isMpi("openmpi"))
                .map(mpi -> " --bind-to none --oversubscribe")
                .orElse("");
        return new Launcher(
                loadsOpenMpi ? List.of("export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1") : List.of(),
                reservation.jobType().usesMpi() ? "mpirun -n " + reservation.ranks() + options : "");
    }

    @Override
    public synchronized Map<String, SubmitResult> submit(List<RemoteJob> jobs) throws IOException {
        Path counter = Files.createDirectories(spool).resolve("last-id");
        long id =
                Files.exists(counter) ? Long.parseLong(Files.readString(counter).strip()) : 0;
        Home.writeSecret(counter, Long.toString(id + jobs.size()));
        Map<String, SubmitResult> admissions = new HashMap<>();
        for (RemoteJob job : jobs) {
            String seconds = job.reservation()
                    .walltime()
                    .map(time -> Long.toString(time.toSeconds()))
                    .orElse("infinity");
            Entry entry = new Entry(
                    ++id,
                    job.token(),
                    job.reservation().leastCores(),
                    seconds,
                    job.controlDirectory(),
                    Integer.toString(job.leg().map(Leg::number).orElse(1)));
            Home.writeSecret(file(entry, ".job"), entry.text());
            if (job.leg().isPresent()) {
                Files.writeString(
                        Files.createDirectories(Path.of(job.claimDirectory())).resolve("queued"), id + "\n");
            }
            admissions.put(job.token(), new SubmitResult.Taken(Long.toString(id)));
        }
        list();
        return admissions;
    }

    /** Also advances the queue: it drops the jobs that have ended, and starts those whose turn it is. */
    @Override
    public synchronized List<Copy> list() throws IOException {
        List<Copy> copies = new ArrayList<>();
        List<Entry> waiting = new ArrayList<>();
        long free = machine.cores();
        for (Entry entry : entries()) {
            if (runner(entry).isPresent()) {
                free -= entry.cores();
                copies.add(new Copy(entry.token(), Long.toString(entry.id()), new Active()));
            } else if (started.containsKey(entry.id()) || Files.exists(file(entry, ".pid"))) {
                drop(entry);
            } else {
                waiting.add(entry);
            }
        }
        for (Entry entry : waiting) {
            // If the machine has shrunk since the job was planned, the job gets all of it.
            free -= Math.min(entry.cores(), machine.cores());
            if (free >= 0) {
                start(entry);
            }
            copies.add(new Copy(
                    entry.token(),
                    Long.toString(entry.id()),
                    free >= 0 ? new Active() : new Pending(Optional.of(Message.of("waiting.resources")))));
        }
        return copies;
    }

    private List<Entry> entries() throws IOException {
        List<Entry> entries = new ArrayList<>();
        try (Stream<Path> files = Files.list(Files.createDirectories(spool))) {
            for (Path file :
                    files.filter(each -> each.toString().endsWith(".job")).toList()) {
                entries.add(Entry.read(file));
            }
        }
        entries.sort(Comparator.comparingLong(Entry::id));
        return entries;
    }

    private void start(Entry entry) throws IOException {
        Process runner = LocalTransport.withCleanEnvironment(
                        "setsid",
                        "bash",
                        "-c",
                        RUNNER,
                        "berth-" + entry.token(),
                        Long.toString(entry.id()),
                        file(entry, ".pid").toString(),
                        entry.seconds(),
                        entry.control(),
                        entry.leg())
                .directory(spool.toFile())
                .redirectInput(new File("/dev/null"))
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        started.put(entry.id(), runner.toHandle());
    }

    private Optional<ProcessHandle> runner(Entry entry) throws IOException {
        Optional<ProcessHandle> own =
                Optional.ofNullable(started.get(entry.id())).filter(ProcessHandle::isAlive);
        if (own.isPresent()) {
            return own;
        }
        try {
            String pid = Files.readString(file(entry, ".pid")).strip();
            // The token in the command line tells the runner from a later process with the same pid.
            boolean ours = pid.matches("\\d+")
                    && Files.readString(Path.of("/proc", pid, "cmdline"), StandardCharsets.ISO_8859_1)
                            .contains(entry.token());
            return ours ? ProcessHandle.of(Long.parseLong(pid)) : Optional.empty();
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    private void drop(Entry entry) throws IOException {
        Files.delete(file(entry, ".job"));
        Files.deleteIfExists(file(entry, ".pid"));
        started.remove(entry.id());
    }

    private Path file(Entry entry, String suffix) {
        return spool.resolve(entry.id() + suffix);
    }

    @Override
    public Duration listingInterval() {
        return Duration.ZERO;
    }

    @Override
    public void ping() {}

    @Override
    public boolean keepsRanksAsChildren() {
        return true;
    }

    @Override
    public List<Copy> history(List<String> ids) {
        return List.of();
    }

    @Override
    public synchronized void cancel(List<RemoteJob> jobs) throws IOException {
        Set<String> tokens = jobs.stream().map(RemoteJob::token).collect(Collectors.toSet());
        for (Entry entry : entries()) {
            if (tokens.contains(entry.token())) {
                Optional<ProcessHandle> runner = runner(entry);
                if (runner.isPresent()) {
                    runner.get().destroy();
                } else {
                    drop(entry);
                }
            }
        }
    }

    @Override
    public StderrPatterns stderrPatterns() {
        return new StderrPatterns("LOCAL JOB [0-9]+ CANCELLED AT", "");
    }

    @Override
    public Optional<Ending> killIn(String stderr, String id) {
        if (stderr.contains("*** LOCAL JOB " + id + " CANCELLED AT ITS TIME LIMIT ***")) {
            return Optional.of(Ending.TIMED_OUT);
        }
        return stderr.contains("*** LOCAL JOB " + id + " CANCELLED AT A REQUEST ***")
                ? Optional.of(Ending.CANCELLED)
                : Optional.empty();
    }
}
