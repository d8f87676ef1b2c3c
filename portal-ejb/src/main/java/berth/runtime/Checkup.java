package berth.runtime;

import berth.catalogue.Catalogue;
import berth.catalogue.Finding;
import berth.ldap.Sources;
import berth.mail.SmtpMailer;
import berth.persistence.Database;
import berth.settings.Home;
import berth.settings.Pem;
import berth.settings.Settings;
import berth.text.Causes;
import berth.text.InvalidInput;
import berth.text.Json;
import berth.text.Message;
import berth.text.Secrets;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.commons.io.function.IOSupplier;

/** Tests what a portal with these settings depends on. It needs no running portal, disturbs none, and submits no job. */
public record Checkup(List<Step> steps, List<Finding> findings) {
    /** @param mend present if the step failed */
    public record Step(String subject, String name, String detail, Optional<Message> mend) {
        public JsonObject toJson() {
            return Json.object("subject", subject, "step", name, "ok", mend.isEmpty(), "detail", detail, "mend", mend);
        }
    }

    /** @param progress gets each step as it ends */
    public static Checkup of(Home home, Settings settings, Consumer<Step> progress) throws IOException {
        Checkup checkup = new Checkup(new ArrayList<>(), new ArrayList<>());
        Consumer<Step> report = progress.andThen(checkup.steps()::add);
        home.create();
        attempt(report, "database", "connect", "mend.database", () -> new Database(home, settings).describe());
        settings.web()
                .https()
                .ifPresent(https -> attempt(report, "https", "certificate", "mend.https", () -> {
                    Pem.keyStore(https, Secrets.random(20));
                    return https.certificateFile().toString();
                }));
        settings.mail().ifPresent(mail -> attempt(report, "mail", "connect", "mend.mail", new SmtpMailer(mail)::check));
        try (Assembly assembly = new Assembly(home, settings, false)) {
            assembly.people.ifPresent(people -> attempt(report, "signIn", "ldap", "mend.directory", people::check));
            assembly.provider.ifPresent(
                    provider -> attempt(report, "signIn", "oidc", "mend.provider", provider::check));
            List<SourceState> states = checkup.read(assembly.supplies, assembly.claims, report);
            Catalogue catalogue = SourceState.join(states, assembly.claims);
            for (Settings.Cluster cluster : settings.clusters()) {
                Objects.requireNonNull(assembly.links.get(cluster.name()))
                        .check(
                                (subject, name, mend, step) -> attempt(report, subject, name, mend, step),
                                catalogue.named(cluster.name()).stream()
                                        .filter(each ->
                                                each.cluster().name().equals(cluster.name()) && each.takesJobs())
                                        .toList());
            }
        }
        return checkup;
    }

    /** The findings in these sources alone. */
    public static Checkup of(List<Settings.Source> sources, Consumer<Step> progress) {
        Checkup checkup = new Checkup(new ArrayList<>(), new ArrayList<>());
        checkup.read(sources.stream().map(Supply::of).toList(), List.of(), progress.andThen(checkup.steps()::add));
        return checkup;
    }

    private List<SourceState> read(List<Supply> supplies, List<Sources.Claim> claims, Consumer<Step> report) {
        List<SourceState> states = new ArrayList<>();
        for (Supply supply : supplies) {
            SourceState state = SourceState.untried(supply).next(Instant.now(), true);
            states.add(state);
            report.accept(new Step(
                    supply.name(),
                    "read",
                    state.failure()
                            .orElse(Message.of(
                                            "mend.read-so-much",
                                            state.health().queues(),
                                            state.health().entries())
                                    .text()),
                    state.failure().map(any -> Message.of("mend.source"))));
        }
        findings.addAll(SourceState.findings(states, claims, Instant.now()));
        return states;
    }

    private static boolean attempt(
            Consumer<Step> report, String subject, String name, String mend, IOSupplier<String> step) {
        try {
            report.accept(new Step(subject, name, step.get(), Optional.empty()));
            return true;
        } catch (IOException | InvalidInput e) {
            report.accept(new Step(subject, name, Causes.of(e), Optional.of(Message.of(mend))));
            return false;
        }
    }

    public JsonObject toJson() {
        return Json.object(
                "steps",
                steps.stream().map(Step::toJson).toList(),
                "findings",
                findings.stream().map(Finding::toJson).toList());
    }
}
