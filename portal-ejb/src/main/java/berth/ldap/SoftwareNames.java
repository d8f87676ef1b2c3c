package berth.ldap;

import berth.catalogue.Softenv;
import berth.catalogue.Synonyms;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What can be told from the name of a piece of software, which is all that GLUE 1.3 and NorduGrid publish of it. */
final class SoftwareNames {
    private static final Set<String> KNOWN_MPIS =
            Set.of("openmpi", "mpich", "mpich2", "mvapich", "mvapich2", "intelmpi", "lam");
    /** No path and no option: a module file is a program, so the directory must not choose where it comes from. */
    private static final Pattern MODULE = Pattern.compile("(?!.*\\.\\.)[A-Za-z0-9_][A-Za-z0-9_.+@:/-]*");

    private static final Pattern VERSIONED = Pattern.compile("(.+?)-(\\d.*)");
    private static final Map<String, String> INTERCONNECTS = Map.of(
            "mpi-infiniband", "infiniband", "mpi-myrinet", "myrinet", "mpi-ethernet", "ethernet", "mpi-sci", "sci");

    private SoftwareNames() {}

    static boolean isModule(String handle) {
        return MODULE.matcher(handle).matches();
    }

    static Optional<String> module(String name, Optional<String> version) {
        return Optional.of(name + version.map(each -> "/" + each).orElse("")).filter(SoftwareNames::isModule);
    }

    static Optional<String> mpiType(String name) {
        return Optional.of(Synonyms.canonical(name.substring(name.lastIndexOf('/') + 1)))
                .filter(KNOWN_MPIS::contains);
    }

    /** From tags such as {@code OPENMPI-1.0.2-ICC} and {@code APPS/CHEM/SOLVER-1.10}. */
    static List<Softenv> softenvs(List<String> tags) {
        return tags.stream().map(SoftwareNames::softenv).sorted(Softenv.BY_NAME).toList();
    }

    static List<String> interconnects(List<String> tags) {
        return tags.stream()
                .flatMap(tag -> Stream.ofNullable(INTERCONNECTS.get(tag.toLowerCase(Locale.ROOT))))
                .distinct()
                .toList();
    }

    private static Softenv softenv(String tag) {
        Matcher versioned = VERSIONED.matcher(tag);
        String name = versioned.matches() ? versioned.group(1) : tag;
        Optional<String> version = versioned.matches() ? Optional.of(versioned.group(2)) : Optional.empty();
        return new Softenv(
                name,
                version,
                Optional.empty(),
                module(name, version),
                false,
                false,
                mpiType(name).map(type -> new Softenv.Mpi(type, false, Softenv.Launcher.MPIRUN)));
    }
}
