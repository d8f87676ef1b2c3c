package berth.slurm;

import berth.shell.Bash;
import berth.shell.Reply;
import berth.shell.Shell;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;

/** Tries each thing that a job needs of a Slurm cluster, and runs no job. Each method returns what it saw, or throws why it failed. */
public record Rehearsal(Shell shell) {
    public String login() throws IOException {
        return run("""
                ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 404)) || { echo "bash $BASH_VERSION is older than 4.4"; return 1; }
                for tool in tar find realpath; do
                  [[ $($tool --version 2>&1) == *GNU* ]] || { echo "no GNU $tool"; return 1; }
                done
                echo "$(id -un) on $(uname -n)\"""");
    }

    /** The claim on a job is a hard link, which not every file system has. */
    public String workingArea(String area) throws IOException {
        return run("area=" + Bash.path(area) + """

                (umask 077 && mkdir -p "$area/incoming") && file=$(mktemp "$area/incoming/check.XXXXXX") || return
                echo check >"$file" && ln "$file" "$file.link"
                status=$?
                rm -f "$file" "$file.link"
                [ $status = 0 ] && echo "$area\"""");
    }

    public String scheduler() throws IOException {
        return run("squeue --user=\"$UID\" --noheader >/dev/null && sbatch --version");
    }

    public String modules(List<String> names) throws IOException {
        return run(names.stream()
                        .map(name -> "module load " + Bash.quote(name) + " || return\n")
                        .collect(Collectors.joining())
                + "echo " + Bash.words(names));
    }

    public String submission(String batchScript) throws IOException {
        return run("printf %s " + Bash.quote(batchScript) + " | sbatch --test-only")
                .replaceFirst("(?s).*sbatch: Job \\d+ to start", "would start");
    }

    private String run(String commands) throws IOException {
        return shell.runAfterLogin(Slurm.CLEAN + "step() {\n" + commands + "\n}\nattempt step", Reply::succeeded)
                .strip();
    }
}
