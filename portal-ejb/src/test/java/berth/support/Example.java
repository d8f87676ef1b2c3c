package berth.support;

import berth.catalogue.Catalogue;
import berth.description.JobDescription;
import berth.ldap.Sources;
import berth.placement.Plan;
import berth.placement.Planner;
import berth.placement.Situation;
import berth.scheduler.Launch;
import berth.settings.Settings;
import berth.text.Secrets;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.function.UnaryOperator;

/** The example directory, which is what the test bed publishes. */
public final class Example {
    public static final Instant NOW = Instant.parse("2026-01-01T12:00:00Z");
    public static final Path FILE = Requires.CHECKOUT.resolve("ldap-schema/src/main/resources/glue/example.ldif");

    private Example() {}

    public static Catalogue catalogue() {
        return catalogue(UnaryOperator.identity());
    }

    public static Catalogue catalogue(UnaryOperator<String> edit) {
        try {
            Path file = Files.createTempFile("berth", ".ldif");
            try {
                return Sources.read(
                                new Settings.LdifFile(
                                        "example", Files.writeString(file, edit.apply(Files.readString(FILE)))),
                                NOW)
                        .catalogue();
            } finally {
                Files.delete(file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Adds lines to the entry of one queue, such as {@code alpha:short}. */
    public static UnaryOperator<String> share(String queue, String... lines) {
        String id = "\nGLUE2ShareID: urn:example:" + queue + "\n";
        return ldif -> ldif.replace(id, id + String.join("\n", lines) + "\n");
    }

    public static Plan plan(Catalogue catalogue, String yaml) {
        return new Planner(catalogue, Situation.offline(NOW)).plan(JobDescription.parse(yaml));
    }

    public static Launch launch(Plan plan, String area) {
        return Launch.of(plan, area, Secrets.random(10), Secrets.random(20));
    }
}
