package berth.ldap;

import berth.catalogue.Softenv;
import berth.catalogue.Synonyms;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads a GLUE 2.0 application environment as a softenv. */
final class Glue2Software {
    private static final String APPLICATION = "GLUE2ApplicationEnvironment";
    private static final Set<String> KNOWN_MPIS =
            Set.of("openmpi", "mpich", "mpich2", "mvapich", "mvapich2", "intelmpi", "lam");
    /** No path and no option: a module file is a program, so the directory must not choose where it comes from. */
    private static final Pattern MODULE = Pattern.compile("(?!.*\\.\\.)[A-Za-z0-9_][A-Za-z0-9_.+@:/-]*");

    private Glue2Software() {}

    /** Empty for an entry with no name, or whose module handle is not a module name. */
    static Optional<Softenv> softenv(Entry software, List<Entry> handles) {
        Optional<String> module = handles.stream()
                .filter(handle -> handle.text("GLUE2ApplicationHandleType")
                        .filter("module"::equalsIgnoreCase)
                        .isPresent())
                .flatMap(handle -> handle.text("GLUE2ApplicationHandleValue").stream())
                .findFirst();
        if (module.filter(MODULE.asMatchPredicate().negate()).isPresent()) {
            return Optional.empty();
        }
        Optional<String> version = software.text(APPLICATION + "AppVersion");
        return software.text(APPLICATION + "AppName")
                .map(name -> new Softenv(
                        name,
                        version,
                        software.text(APPLICATION + "Description"),
                        module.or(() -> Optional.of(
                                        name + version.map(each -> "/" + each).orElse(""))
                                .filter(MODULE.asMatchPredicate())),
                        software.infoFlag("berth.default"),
                        software.infoFlag("berth.defaultVersion"),
                        mpi(software, name)));
    }

    private static Optional<Softenv.Mpi> mpi(Entry software, String name) {
        Softenv.Launcher launcher =
                switch (software.info("berth.launcher").orElse("").toLowerCase(Locale.ROOT)) {
                    case "pmix" -> Softenv.Launcher.PMIX;
                    case "pmi2" -> Softenv.Launcher.PMI2;
                    default -> Softenv.Launcher.MPIRUN;
                };
        return software.info("berth.mpi")
                .map(Synonyms::canonical)
                .or(() -> Optional.of(Synonyms.canonical(name.substring(name.lastIndexOf('/') + 1)))
                        .filter(KNOWN_MPIS::contains))
                .map(type -> new Softenv.Mpi(type, software.infoFlag("berth.defaultMpi"), launcher));
    }
}
