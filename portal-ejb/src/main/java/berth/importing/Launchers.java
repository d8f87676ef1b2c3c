package berth.importing;

import berth.importing.Asked.Amount;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Puts {@code $BERTH_LAUNCH} in the place of each launcher and its options. */
final class Launchers {
    private static final Pattern LAUNCHER = Pattern.compile(
            "(?:^|[;&|(`])\\s*+(?:(?:then|do|else|time(?: -p)?|/usr/bin/time(?: -\\w)?|exec|nohup|env|\\w++=\\S*+)\\s++){0,20}"
                    + "((?:[\\w${}./-]{0,200}/)?(srun|mpirun|mpiexec(?:\\.hydra)?|orterun|aprun|ibrun|mpprun|gerun))(?=\\s)");
    private static final Pattern WORD = Pattern.compile(
            "\\G(?:\\s|\\\\\\n)++((?:\\$\\(\\([^\\n]*?\\)\\)|\\$\\([^)]*+\\)|`[^`]*+`|\"[^\"]*+\"|'[^']*+'|[^\\s;&|<>\\\\])++)");
    private static final Set<String> COUNTS = Set.of("-n", "-np", "--np", "--n", "--ntasks");
    private static final Pattern TAKES_TWO = Pattern.compile("--?(mca|gmca|genv|env)");
    private static final Pattern TAKES_ONE = Pattern.compile(
            "-[NcdfmoeptxHJGCSjw]|--?(ppn|perhost|npernode|npersocket|host|hosts|hostfile|machinefile|rankfile|wdir|wd|bind-to|map-by|rank-by|prefix|iface|bootstrap|launcher|genvlist|envlist|cc|depth|mpi|nodes|ntasks-per-node|cpus-per-task|cpu[-_]bind|mem-bind|gpu-bind|distribution|hint|gres|gpus|gpus-per-task|mem|mem-per-cpu|time|output|error|job-name|export|partition|threads-per-core)");

    /** @param from where the launcher's name starts, and {@code to} where its options end */
    private record Call(String name, int from, int to, Optional<String> count, List<String> options) {
        Optional<Long> ranks() {
            return count.filter(text -> text.matches("[1-9]\\d{0,6}")).map(Long::parseLong);
        }
    }

    private Launchers() {}

    static List<ScriptLine> replace(List<ScriptLine> body, String shell, Asked asked) {
        List<Call> calls =
                body.stream().flatMap(statement -> callsIn(statement).stream()).toList();
        asked.usesMpi = calls.stream().anyMatch(call -> !call.name().equals("srun"));
        calls.stream()
                .flatMap(call -> call.ranks().stream())
                .max(Long::compare)
                .filter(ranks -> ranks > asked.ranks()
                        && asked.get(Amount.RANKS).isEmpty()
                        && asked.get(Amount.RANKS_PER_NODE).orElse(1L) == 1)
                .ifPresent(ranks -> adopt(ranks, asked));
        if (asked.usesMpi
                && asked.threadsAreSlots
                && asked.ranks() == 1
                && calls.stream().allMatch(call -> call.ranks().isEmpty())) {
            adopt(asked.threads(), asked);
            asked.put(Amount.NODES, 1);
        }
        if (calls.isEmpty() && asked.ranks() > 1) {
            asked.noteOnAll("import.no-launcher", asked.ranks());
        }
        String launch = shell.contains("zsh") ? "${=BERTH_LAUNCH}" : "$BERTH_LAUNCH";
        return body.stream().map(statement -> replace(statement, launch, asked)).toList();
    }

    /** The directives reserved cores, and left it to the launcher to make ranks of them. */
    private static void adopt(long ranks, Asked asked) {
        long threads = Math.max(1, asked.ranks() * asked.threads() / ranks);
        asked.put(Amount.RANKS, ranks);
        asked.put(Amount.THREADS, threads);
        asked.noteOnAll("import.launcher-ranks", ranks, threads);
    }

    private static ScriptLine replace(ScriptLine statement, String launch, Asked asked) {
        StringBuilder text = new StringBuilder();
        int done = 0;
        for (Call call : callsIn(statement)) {
            // Several programs at once, or one on a part of the reservation.
            boolean stays = statement.flat().matches(".*( : .*|[^&>]&)")
                    || call.ranks().filter(ranks -> ranks < asked.ranks()).isPresent();
            asked.at(
                    statement.line(),
                    statement
                            .text()
                            .substring(call.from(), call.to())
                            .replace("\\\n", " ")
                            .replaceAll("\\s+", " "),
                    () -> {
                        if (stays) {
                            asked.note("import.launcher-stays");
                        } else if (!call.options().isEmpty()) {
                            asked.note("import.launcher-options", String.join(" ", call.options()));
                        }
                        if (!stays
                                && call.count()
                                        .filter(count -> !count.equals(Long.toString(asked.ranks()))
                                                && !count.matches(
                                                        "\"?\\$\\{?(SLURM_NTASKS|SLURM_NPROCS|NSLOTS|PBS_NP)}?\"?"))
                                        .isPresent()) {
                            asked.note("import.launcher-count", asked.ranks());
                        }
                    });
            if (!stays) {
                text.append(statement.text(), done, call.from()).append(launch);
                done = call.to();
            }
        }
        return statement.with(text + statement.text().substring(done));
    }

    private static List<Call> callsIn(ScriptLine statement) {
        List<Call> calls = new ArrayList<>();
        String text = statement.text();
        Matcher launcher = LAUNCHER.matcher(text);
        int from = 0;
        while (statement.isCommand() && launcher.find(from)) {
            Call call = call(text, launcher);
            if (!isQuoted(text.substring(0, call.from()))) {
                calls.add(call);
            }
            from = call.to();
        }
        return calls;
    }

    private static boolean isQuoted(String before) {
        return before.replaceAll("'[^']*+'|\"[^\"]*+\"", "").matches("(?s).*(['\"]|\\s#).*");
    }

    private static Call call(String text, Matcher launcher) {
        Matcher word = WORD.matcher(text).region(launcher.end(), text.length());
        List<String> options = new ArrayList<>();
        Optional<String> count = Optional.empty();
        int end = launcher.end();
        while (word.find() && word.group(1).startsWith("-")) {
            String option = word.group(1);
            List<String> words = new ArrayList<>(List.of(option));
            end = word.end();
            int values = TAKES_TWO.matcher(option).matches()
                    ? 2
                    : COUNTS.contains(option) || TAKES_ONE.matcher(option).matches() ? 1 : 0;
            while (words.size() <= values && !words.get(words.size() - 1).contains("=") && word.find()) {
                words.add(word.group(1));
                end = word.end();
            }
            if (COUNTS.contains(option) || option.matches("-n[\\d$].*|--ntasks=.*")) {
                count = Optional.of(words.get(words.size() - 1).replaceFirst("^(-n|--ntasks=)", ""));
            } else {
                options.addAll(words);
            }
        }
        return new Call(launcher.group(2), launcher.start(1), end, count, options);
    }
}
