package berth.arc;

import berth.scheduler.Launch;
import berth.scheduler.Ticket;
import berth.settings.Batch;
import berth.shell.Bash;
import berth.shell.BatchScript;
import berth.shell.BatchSystem;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The batch script of a job on a compute element, which has loaded the software and made the session directory the home before it starts. */
final class ArcScript {
    private static final String UNLESS_SEALED = "[ ! -e \"$HOME/" + Session.SEAL + "\" ] || exit 0";

    private static final String PREPARE = """
            for log in stdout.txt stderr.txt; do ln -s "$control/$log" "$work/$log"; done
            # Files come without their modes.
            while IFS='' read -r -d '' file; do
              LC_ALL=C IFS='' read -r -d '' -n 4 start <"$file"
              case $start in '#!'* | $'\\177'ELF) chmod u+x "$file" ;; esac
            done < <(find "$work" -type f -print0)
            # Where the batch system is Slurm, its steps would otherwise start with no PATH.
            export SLURM_EXPORT_ENV=ALL""";

    private static final String RESOLVE_LINKS = """
            # The compute element lists no links, so those to files in the working directory become the files.
            while IFS='' read -r -d '' link; do
              target=$(realpath -e -- "$link") && [[ -f $target && $target == "$(realpath "$work")"/* ]] && rm -- "$link" && ln -- "$target" "$link"
            done 2>/dev/null < <(find "$work" -type l -print0 2>/dev/null)""";

    private ArcScript() {}

    static String write(Launch launch, Batch batch) {
        Ticket given = launch.ticket();
        Ticket atHome = new Ticket(given.jobId(), given.token(), "~", Optional.empty(), given.reservation(), false);
        String control = Bash.path(atHome.controlDirectory());
        List<String> header = new ArrayList<>(List.of("#!/bin/bash"));
        header.addAll(Adl.directives(launch));
        header.addAll(List.of(
                "",
                UNLESS_SEALED,
                "mkdir -p " + control + " " + Bash.path(atHome.workingDirectory()) + " || exit 1",
                "exec >>" + control + "/stdout.txt 2>>" + control + "/stderr.txt"));
        // The seal is looked for again once the claim is taken, and Berth does the reverse. So one of the two sees the
        // other.
        List<String> setUp = new ArrayList<>(List.of(UNLESS_SEALED, PREPARE));
        batch.preamble().map(BatchSystem.Dialect::preamble).ifPresent(setUp::add);
        if (given.reservation().jobType().usesMpi() && Mpirun.isSrun(launch.place())) {
            setUp.add("unset SLURM_NTASKS_PER_NODE");
        }
        return BatchScript.write(
                new Launch(atHome, launch.job(), launch.place()),
                new BatchSystem.Dialect(
                        header,
                        "$$",
                        setUp,
                        Mpirun.command(launch.place(), given.reservation(), batch),
                        List.of(RESOLVE_LINKS)));
    }
}
