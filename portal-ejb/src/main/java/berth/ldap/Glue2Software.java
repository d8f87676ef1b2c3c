package berth.ldap;

import berth.catalogue.Softenv;
import berth.catalogue.Synonyms;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Reads a GLUE 2.0 application environment as a softenv. */
final class Glue2Software {
    private static final String APPLICATION = "GLUE2ApplicationEnvironment";

    private Glue2Software() {}

    /** Empty for an entry with no name, or whose module handle is not a module name. */
    static Optional<Softenv> softenv(Entry software, List<Entry> handles) {
        Optional<String> module = handles.stream()
                .filter(handle -> handle.text("GLUE2ApplicationHandleType")
                        .filter("module"::equalsIgnoreCase)
                        .isPresent())
                .flatMap(handle -> handle.text("GLUE2ApplicationHandleValue").stream())
                .findFirst();
        if (module.filter(handle -> !SoftwareNames.isModule(handle)).isPresent()) {
            return Optional.empty();
        }
        Optional<String> version = software.text(APPLICATION + "AppVersion");
        return software.text(APPLICATION + "AppName")
                .map(name -> new Softenv(
                        name,
                        version,
                        software.text(APPLICATION + "Description"),
                        module.or(() -> SoftwareNames.module(name, version)),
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
                .or(() -> SoftwareNames.mpiType(name))
                .map(type -> new Softenv.Mpi(type, software.infoFlag("berth.defaultMpi"), launcher));
    }
}
