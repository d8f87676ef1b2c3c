package berth.catalogue;

import berth.text.Spelling;
import java.util.Locale;

/** The several names of one architecture, interconnect or MPI. */
public final class Synonyms {
    private Synonyms() {}

    /** The name that Berth prints. A word with no synonym is itself, in lower case. */
    public static String canonical(String word) {
        return switch (Spelling.key(word).replace(" ", "")) {
            case "x8664", "amd64" -> "x86_64";
            case "aarch64", "arm64" -> "aarch64";
            case "powerpc", "ppc" -> "powerpc";
            case "infiniband", "ib" -> "infiniband";
            case "gigabitethernet", "eth1000", "gige" -> "gigabitethernet";
            case "myrinet", "marynet" -> "myrinet";
            case "openmpi" -> "openmpi";
            case "intelmpi", "impi" -> "intelmpi";
            default -> word.strip().toLowerCase(Locale.ROOT);
        };
    }
}
