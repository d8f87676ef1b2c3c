package berth.catalogue;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A directory entry as it was published. */
public interface RawEntry {
    String dn();

    /** By the publisher's spelling of each name. */
    Map<String, List<String>> attributes();

    /** The parts of a DN from the entry's own up to the root. */
    static List<String> parts(String dn) {
        List<String> parts = new ArrayList<>();
        int start = 0;
        boolean escaped = false;
        for (int i = 0; i <= dn.length(); i++) {
            if (i == dn.length() || (dn.charAt(i) == ',' && !escaped)) {
                parts.add(dn.substring(start, i).strip());
                start = i + 1;
            } else {
                escaped = !escaped && dn.charAt(i) == '\\';
            }
        }
        return dn.isEmpty() ? List.of() : parts;
    }

    /** Without the differences in case and spacing that publishers make between a parent's DN and its children's. */
    static String comparable(List<String> parts) {
        return String.join(",", parts).replace(" =", "=").replace("= ", "=").toLowerCase(Locale.ROOT);
    }
}
