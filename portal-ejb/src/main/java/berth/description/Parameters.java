package berth.description;

import berth.text.BadValue;
import berth.text.InvalidInput;
import berth.text.Node;
import berth.text.Yaml;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The values of each run of a sweep, by name. A job that is no sweep has no runs. */
public record Parameters(List<Map<String, String>> runs) {
    public static final int MOST_RUNS = 10_000;
    static final Parameters NONE = new Parameters(List.of());

    public List<String> names() {
        return runs.isEmpty() ? List.of() : List.copyOf(runs.get(0).keySet());
    }

    /** Whether this is the name of a file that holds a table. */
    public static boolean mayBeIn(String name) {
        return name.strip().matches("(?i).+\\.(csv|tsv|txt)");
    }

    /** Whether this file is a table with the same names, and other values. */
    public boolean areChangedIn(byte[] file) {
        try {
            Parameters other = ParametersReader.read(Node.of(Yaml.decode(file)));
            return Set.copyOf(other.names()).equals(Set.copyOf(names())) && !other.equals(this);
        } catch (BadValue | InvalidInput notATable) {
            return false;
        }
    }
}
