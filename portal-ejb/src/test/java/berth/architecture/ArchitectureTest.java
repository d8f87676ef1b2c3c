package berth.architecture;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import berth.persistence.schema.UsesDatabase;
import berth.settings.cluster.SchedulerKind;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import jakarta.transaction.Transactional;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses SOURCE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("berth");
    private static final List<String> CORE = List.of(
            "text",
            "wire",
            "settings",
            "catalogue",
            "description",
            "importing",
            "placement",
            "cluster",
            "scheduler",
            "identity",
            "audit",
            "job",
            "dispatch",
            "application",
            "ldap",
            "shell",
            "ssh",
            "oidc",
            "mail",
            "remote",
            "proxy",
            "batch",
            "connector",
            "local",
            "persistence",
            "runtime");

    /** The package of a further scheduler comes last, so that nothing may use it. */
    private static final List<String> ORDER = Stream.concat(
                    CORE.stream(),
                    SchedulerKind.all().stream()
                            .map(kind -> kind.getClass().getPackageName().substring("berth.".length())))
            .distinct()
            .toList();

    @Test
    void eachPackageUsesOnlyThoseBeforeIt() {
        assertThat(SOURCE.stream()
                        .map(type -> type.getPackageName().split("\\.", -1)[1])
                        .distinct())
                .containsExactlyInAnyOrderElementsOf(ORDER);
        for (int i = 0; i < ORDER.size() - 1; i++) {
            noClasses()
                    .that()
                    .resideInAPackage("berth." + ORDER.get(i) + "..")
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(ORDER.stream()
                            .skip(i + 1L)
                            .map(name -> "berth." + name + "..")
                            .toArray(String[]::new))
                    .check(SOURCE);
        }
    }

    /** Importing reads Slurm's job files, and a job behind an ARC compute element may itself run under Slurm. */
    @Test
    void onlyItsOwnPackageKnowsSlurmsCommandsAndVariables() throws IOException {
        Pattern slurm = Pattern.compile(
                "(?m)^ *[^ */#\n].*(SLURM_|SBATCH|\\b(sbatch|squeue|sacct|scancel|scontrol|srun|slurmstepd)\\b)");
        List<String> knowing = new ArrayList<>();
        try (Stream<Path> files = Files.walk(Path.of("src/main"))) {
            for (Path file : files.filter(each -> each.toString().matches(".*\\.(java|sh)"))
                    .toList()) {
                if (slurm.matcher(Files.readString(file)).find()) {
                    knowing.add(file.toString());
                }
            }
        }
        assertThat(knowing)
                .isNotEmpty()
                .allMatch(file -> file.matches(".*/berth/(slurm/.*|importing/.*|arc/SlurmBehindArc\\.java)"));
    }

    @Test
    void theRulesNeedNoContainerAndDoNoIo() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        "berth.catalogue..", "berth.description..", "berth.importing..", "berth.placement..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "jakarta.ejb..", "jakarta.inject..", "jakarta.persistence..", "java.nio.file..", "java.net..")
                .check(SOURCE);
    }

    @Test
    void eachLibraryStaysInItsAdapter() {
        Map.of(
                        "org.apache.directory..",
                        "berth.ldap..",
                        "com.unboundid..",
                        "berth.ldap..",
                        "org.apache.sshd..",
                        "berth.ssh..",
                        "org.bouncycastle..",
                        "berth.(settings|arc)..",
                        "org.apache.hc..",
                        "berth.(remote|arc)..",
                        "com.nimbusds..",
                        "berth.oidc..",
                        "jakarta.mail..",
                        "berth.mail..",
                        "org.slf4j..",
                        "berth.text..",
                        "org.hibernate..",
                        "berth.persistence..",
                        "org.snakeyaml..",
                        "berth.text..")
                .forEach((library, adapter) -> noClasses()
                        .that()
                        .resideOutsideOfPackage(adapter)
                        .should()
                        .dependOnClassesThat()
                        .resideInAPackage(library)
                        .check(SOURCE));
    }

    @Test
    void onlyTheProxyUsesUndertow() {
        noClasses()
                .that()
                .resideOutsideOfPackage("berth.proxy..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.undertow..", "org.xnio..")
                .check(SOURCE);
    }

    @Test
    void everyStoreTakesTurnsOnTheEmbeddedDatabase() {
        classes()
                .that()
                .areAnnotatedWith(Transactional.class)
                .should()
                .beAnnotatedWith(UsesDatabase.class)
                .check(SOURCE);
    }

    /** The container intercepts an inherited method too, and without {@code ReadsOnly} it would wait for the writer. */
    @Test
    void storesInheritNoDefaultMethods() {
        assertThat(SOURCE.stream()
                        .filter(type -> type.isAnnotatedWith(UsesDatabase.class))
                        .flatMap(store -> Stream.of(store.reflect().getMethods())))
                .isNotEmpty()
                .noneMatch(Method::isDefault);
    }
}
