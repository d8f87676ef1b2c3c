package berth.slurm;

import berth.scheduler.Ticket;
import berth.shell.Bash;
import java.util.List;

/**
 * Runs of one sweep as the elements of one array. A run's token is the array's name followed by its index, so that any listing shows whose
 * each element is, even if the reply of {@code sbatch} was lost.
 *
 * @param digits how many of the token's last digits are the index
 */
record JobArray(List<Ticket> runs, int digits) {
    /** Of the job with this id, whose name ends thus. */
    static String token(String named, String id) {
        int missing = named.contains("-") ? Ticket.RUN_DIGITS - (named.length() - named.indexOf('-') - 1) : 0;
        String index = id.contains("_") ? id.substring(id.indexOf('_') + 1) : "";
        return index.isEmpty() ? named : named + "0".repeat(Math.max(0, missing - index.length())) + index;
    }

    static String stem(Ticket run, int digits) {
        return run.token().substring(0, run.token().length() - digits);
    }

    int index(Ticket run) {
        return Integer.parseInt(run.token().substring(run.token().length() - digits));
    }

    /** All runs of a sweep have the same directives, so the array takes those of the first. Each element then runs its own batch script. */
    String command() {
        Ticket first = runs.get(0);
        String stem = stem(first, digits);
        return "submit_array " + Bash.path(first.area() + "/control") + " " + first.token() + " " + stem + " " + digits
                + " " + indices();
    }

    private String indices() {
        List<Integer> all = runs.stream().map(this::index).sorted().toList();
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < all.size(); i++) {
            boolean continues = i > 0 && all.get(i - 1) + 1 == all.get(i);
            if (!continues) {
                text.append(i == 0 ? "" : ",").append(all.get(i));
            } else if (i == all.size() - 1 || all.get(i) + 1 != all.get(i + 1)) {
                text.append('-').append(all.get(i));
            }
        }
        return text.toString();
    }
}
