package berth.catalogue;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The directory entry that a value came from. All origins are equal, since where a value stands is no part of it: a softenv that two entries
 * publish is one softenv.
 *
 * @param elsewhere the DN for each field that another entry gave; an empty one for a field that the settings override
 */
public record Origin(String dn, Map<String, String> elsewhere) {
    public static final Origin NONE = of("");

    public static Origin of(String dn) {
        return new Origin(dn, Map.of());
    }

    public Origin with(String field, String otherDn) {
        Map<String, String> all = new HashMap<>(elsewhere);
        all.put(field, otherDn);
        return new Origin(dn, Map.copyOf(all));
    }

    public String dnOf(String field) {
        return elsewhere.getOrDefault(field, dn);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Origin;
    }

    @Override
    public int hashCode() {
        return 0;
    }
}
