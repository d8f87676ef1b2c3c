package berth.importing;

import berth.importing.DescriptionBuilder.Amount;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Writes the lines that give an imported script the variables of its own scheduler, so that its text need not change. */
final class SchedulerVariables {
    private static final Pattern MENTION = Pattern.compile(
            "\\b(?:(?:SLURM|PBS|SGE)_[A-Z_]+|PE_HOSTFILE|JOB_ID|JOB_NAME|NSLOTS|NHOSTS|NCPUS|TMPDIR)\\b");

    /** Berth sets these where Slurm does not. They are not exported then, since an MPI would take them for a Slurm job. */
    private static final Map<String, String> SLURM_STAND_INS = new TreeMap<>(Map.of(
            "SLURM_JOB_ID",
            "$BERTH_JOB_ID",
            "SLURM_JOBID",
            "$BERTH_JOB_ID",
            "SLURM_NTASKS",
            "$BERTH_RANKS",
            "SLURM_NPROCS",
            "$BERTH_RANKS"));

    private final DescriptionBuilder builder;
    private final Set<String> mentioned;
    private final Set<String> provided = new HashSet<>();
    private final List<String> lines = new ArrayList<>();

    SchedulerVariables(List<ScriptLine> body, DescriptionBuilder builder) {
        this.builder = builder;
        mentioned = body.stream()
                .filter(line -> line.isCommand() || line.inHereDocument())
                .flatMap(line -> MENTION.matcher(line.text()).results().map(found -> found.group()))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** @param dialect is empty for a script without directives, which gets whatever it mentions */
    List<String> linesFor(Optional<Directives> dialect) {
        if (isFor(dialect, Directives.SLURM, "SLURM_")) {
            addSlurm();
        }
        if (isFor(dialect, Directives.PBS, "PBS_")) {
            addPbs();
        }
        if (isFor(dialect, Directives.GRID_ENGINE, "SGE_|NSLOTS")) {
            addGridEngine();
        }
        mentioned.stream()
                .filter(name -> name.matches("(PBS|SGE)_.*")
                        && !provided.contains(name)
                        && dialect.filter(Directives.SLURM::equals).isEmpty())
                .forEach(name -> builder.noteOnWholeJob("import.variable", name));
        return lines;
    }

    private boolean isFor(Optional<Directives> dialect, Directives wanted, String start) {
        return dialect.map(wanted::equals)
                .orElseGet(() -> mentioned.stream().anyMatch(name -> name.matches("(" + start + ").*")));
    }

    /** Whether the script uses variables that only a real Slurm sets. Call it after {@link #linesFor}. */
    boolean needSlurm() {
        return mentioned.stream().anyMatch(name -> name.startsWith("SLURM_") && !provided.contains(name));
    }

    private void addSlurm() {
        SLURM_STAND_INS.forEach((name, value) -> {
            if (isWanted(name)) {
                lines.add(name + "=${" + name + ":-" + value + "}");
            }
        });
        exportIfMentioned("SLURM_JOB_NAME", name("sbatch"));
        // Berth may reserve more cores than the script asked for, to cover its memory.
        setIfMentioned("SLURM_CPUS_PER_TASK", builder.get(Amount.THREADS).map(any -> "$OMP_NUM_THREADS"));
        Optional<String> perCore = builder.get(Amount.MEMORY_PER_CORE).map(Object::toString);
        Optional<String> perNode = builder.get(Amount.MEMORY_PER_NODE).map(Object::toString);
        if ((mentioned.contains("SLURM_MEM_PER_CPU") || mentioned.contains("SLURM_MEM_PER_NODE"))
                && perCore.or(() -> perNode).isPresent()) {
            // srun refuses to start if both are set.
            set("SLURM_MEM_PER_CPU", perCore);
            set("SLURM_MEM_PER_NODE", perNode.filter(any -> perCore.isEmpty()));
        }
        if (builder.array.isEmpty()) {
            exportIfMentioned("SLURM_SUBMIT_DIR", "$PWD");
            mentioned.stream().filter(name -> name.startsWith("SLURM_ARRAY_")).forEach(provided::add);
            return;
        }
        // A program that the script starts often reads the index, so that is set in any case.
        export("SLURM_SUBMIT_DIR", "$PWD");
        export("SLURM_ARRAY_TASK_ID", "$" + DescriptionBuilder.TASK_ID);
        export("SLURM_ARRAY_TASK_COUNT", Integer.toString(builder.indices.size()));
        export("SLURM_ARRAY_TASK_MIN", Collections.min(builder.indices).toString());
        export("SLURM_ARRAY_TASK_MAX", Collections.max(builder.indices).toString());
        exportIfMentioned("SLURM_ARRAY_TASK_STEP", step());
        exportIfMentioned("SLURM_ARRAY_JOB_ID", "${SLURM_ARRAY_JOB_ID:-$BERTH_JOB_ID}");
    }

    private void addPbs() {
        export("PBS_O_WORKDIR", "$PWD");
        exportIfMentioned("PBS_O_HOME", "$HOME");
        exportIfMentioned("PBS_O_LOGNAME", "$(id -un)");
        exportIfMentioned("PBS_O_PATH", "$PATH");
        // On its own scheduler the job keeps its id, by which an MPI starts ranks on other nodes.
        exportIfMentioned("PBS_JOBID", "${PBS_JOBID:-$BERTH_JOB_ID}");
        exportIfMentioned("PBS_JOBNAME", name("STDIN"));
        exportIfMentioned("PBS_NP", slots());
        exportIfMentioned("NCPUS", "$OMP_NUM_THREADS");
        builder.get(Amount.NODES).ifPresent(nodes -> {
            exportIfMentioned("PBS_NUM_NODES", nodes.toString());
            exportIfMentioned("PBS_NUM_PPN", "$((" + slots() + " / " + nodes + "))");
        });
        if (builder.array.isPresent()) {
            export("PBS_ARRAYID", "$" + DescriptionBuilder.TASK_ID);
            export("PBS_ARRAY_INDEX", "$" + DescriptionBuilder.TASK_ID);
        }
        addPrivateTmp();
        if (isWanted("PBS_NODEFILE")) {
            export("PBS_NODEFILE", "$(mktemp)");
            lines.add(hosts(builder.ranksAreCores) + " >\"$PBS_NODEFILE\"");
        }
    }

    private void addGridEngine() {
        export("SGE_O_WORKDIR", "$PWD");
        export("NSLOTS", slots());
        exportIfMentioned("SGE_CWD_PATH", "$PWD");
        exportIfMentioned("SGE_O_HOME", "$HOME");
        exportIfMentioned("JOB_ID", "${JOB_ID:-$BERTH_JOB_ID}");
        exportIfMentioned("JOB_NAME", name("STDIN"));
        exportIfMentioned("NHOSTS", "$(" + hosts(false) + " | uniq | wc -l)");
        if (builder.array.isPresent()) {
            export("SGE_TASK_ID", "$" + DescriptionBuilder.TASK_ID);
            exportIfMentioned("SGE_TASK_FIRST", Collections.min(builder.indices).toString());
            exportIfMentioned("SGE_TASK_LAST", Collections.max(builder.indices).toString());
            exportIfMentioned("SGE_TASK_STEPSIZE", step());
        } else {
            exportIfMentioned("SGE_TASK_ID", "undefined");
        }
        addPrivateTmp();
        if (isWanted("PE_HOSTFILE")) {
            export("PE_HOSTFILE", "$(mktemp)");
            lines.add(
                    hosts(true) + " | uniq -c | awk '{print $2, $1, \"all.q@\" $2, \"UNDEFINED\"}' >\"$PE_HOSTFILE\"");
        }
    }

    /** These schedulers give each job a directory of its own, which scripts empty without a second thought. */
    private void addPrivateTmp() {
        if (!provided.contains("TMPDIR") && isWanted("TMPDIR")) {
            lines.add(
                    "berth_tmp=$(mktemp -d) && export TMPDIR=$berth_tmp && trap 'rm -rf \"$berth_tmp\"' EXIT || exit");
        }
    }

    /** Returns a command that prints the host of each rank, or of each core. */
    private String hosts(boolean ofCores) {
        return builder.isMpi()
                ? "$BERTH_LAUNCH hostname </dev/null | sort"
                : ofCores ? "for _ in $(seq \"$OMP_NUM_THREADS\"); do hostname; done" : "hostname";
    }

    private String slots() {
        return builder.isMpi()
                ? builder.threads() > 1 && builder.threadsAreSlots
                        ? "$((BERTH_RANKS * OMP_NUM_THREADS))"
                        : "$BERTH_RANKS"
                : "$OMP_NUM_THREADS";
    }

    private String step() {
        return Integer.toString(builder.indices.size() < 2 ? 1 : builder.indices.get(1) - builder.indices.get(0));
    }

    private String name(String usual) {
        return Prologue.quoted(
                builder.verbatimFields.getOrDefault("name", usual).toString());
    }

    private boolean isWanted(String name) {
        provided.add(name);
        return mentioned.contains(name);
    }

    private void exportIfMentioned(String name, String value) {
        setIfMentioned(name, Optional.of(value));
    }

    private void setIfMentioned(String name, Optional<String> value) {
        if (isWanted(name)) {
            set(name, value);
        }
    }

    private void export(String name, String value) {
        set(name, Optional.of(value));
    }

    private void set(String name, Optional<String> value) {
        provided.add(name);
        lines.add(value.map(text -> "export " + name + "="
                        + (text.matches("\\d+|\\$[A-Z_]*(ID|RANKS|THREADS)|'(?s:.*)") ? text : "\"" + text + "\""))
                .orElse("unset " + name));
    }
}
