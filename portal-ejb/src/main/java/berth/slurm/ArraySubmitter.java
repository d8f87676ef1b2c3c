package berth.slurm;

import berth.scheduler.Admission;
import berth.scheduler.CutOff;
import berth.scheduler.Ticket;
import berth.shell.Bash;
import berth.shell.Reply;
import berth.shell.Shell;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Submits the runs of sweeps as job arrays, within what the site allows of an array and of jobs in the queue. */
final class ArraySubmitter {
    private static final String FUNCTIONS = Bash.resource(ArraySubmitter.class, "array.sh");
    private static final Pattern SIZE = Pattern.compile("MaxArraySize\\s*=\\s*(\\d{1,9})");
    private static final Pattern TASKS = Pattern.compile("max_array_tasks=(\\d{1,9})");

    private final Shell shell;

    ArraySubmitter(Shell shell) {
        this.shell = shell;
    }

    /** By token. A run that has no admission here is to be submitted as a job of its own. */
    Map<String, Admission> submit(List<Ticket> runs) throws IOException {
        Map<String, Admission> admissions = new HashMap<>();
        if (runs.size() < 2) {
            return admissions;
        }
        String config;
        try {
            config = shell.runAfterLogin("attempt scontrol show config", Reply::succeeded);
        } catch (IOException e) {
            runs.forEach(run -> admissions.put(run.token(), new Admission.Later(CutOff.by(e))));
            return admissions;
        }
        // Indices must stay below MaxArraySize.
        int digits = Math.min(
                        Ticket.RUN_DIGITS,
                        Integer.toString(number(SIZE, config).orElse(0)).length())
                - 1;
        int most = Math.max(1, number(TASKS, config).orElse(Integer.MAX_VALUE));
        Map<String, Admission> held = new HashMap<>();
        for (List<Ticket> together : digits == 0
                ? List.<List<Ticket>>of()
                : runs.stream()
                        .collect(Collectors.groupingBy(
                                run -> JobArray.stem(run, digits), TreeMap::new, Collectors.toList()))
                        .values()) {
            String sweep = JobArray.stem(together.get(0), Ticket.RUN_DIGITS);
            Optional.ofNullable(held.get(sweep))
                    .or(() -> send(together, digits, most, admissions))
                    .ifPresent(answer -> {
                        held.put(
                                sweep,
                                answer instanceof Admission.Unknown unknown
                                        ? new Admission.Later(unknown.reason())
                                        : answer);
                        together.forEach(run -> admissions.putIfAbsent(run.token(), held.get(sweep)));
                    });
        }
        return admissions;
    }

    /**
     * A submit limit counts each element, and refuses an array whole. So after a refusal one run goes alone, and if there is room for that,
     * ever smaller arrays fill what is left.
     *
     * @return the answer that stopped it, if one did
     */
    private Optional<Admission> send(List<Ticket> runs, int digits, int most, Map<String, Admission> admissions) {
        int size = most;
        boolean probed = false;
        boolean probing = false;
        for (int sent = 0; sent < runs.size(); ) {
            JobArray array =
                    new JobArray(runs.subList(sent, sent + Math.min(probing ? 1 : size, runs.size() - sent)), digits);
            Admission answer = send(array);
            if (answer instanceof Admission.Taken taken) {
                array.runs()
                        .forEach(run -> admissions.put(
                                run.token(), new Admission.Taken(taken.schedulerId() + "_" + array.index(run))));
                sent += array.runs().size();
                probing = false;
            } else if (answer instanceof Admission.Later && array.runs().size() > 1) {
                size = array.runs().size() / 2;
                probing = !probed;
                probed = true;
            } else {
                array.runs().forEach(run -> admissions.put(run.token(), answer));
                return Optional.of(answer);
            }
        }
        return Optional.empty();
    }

    private Admission send(JobArray array) {
        try {
            return shell.runAfterLogin(
                    Slurm.CLEAN + FUNCTIONS + "attempt " + array.command(),
                    reply -> SlurmReplies.admission(reply.next().equals("0"), reply.next()));
        } catch (IOException e) {
            return new Admission.Unknown(CutOff.by(e));
        }
    }

    private static Optional<Integer> number(Pattern pattern, String config) {
        return pattern.matcher(config).results().findFirst().map(found -> Integer.parseInt(found.group(1)));
    }
}
