package berth.cli;

import berth.catalogue.Finding;
import berth.runtime.Checkup;
import berth.settings.Home;
import berth.settings.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import picocli.CommandLine;

@CommandLine.Command(name = "check")
final class Check extends Subcommand {
    private static final int MOST_OF_A_KIND = 10;

    @CommandLine.Option(names = "--ldif", paramLabel = "FILE")
    List<Path> ldifFiles = new ArrayList<>();

    @Override
    int run() throws IOException {
        Consumer<Checkup.Step> progress = step -> {
            String line = "%-6s %s, %s: %s"
                            .formatted(
                                    step.mend().isEmpty() ? Texts.of("checked.ok") : Texts.of("checked.failed"),
                                    step.subject(),
                                    step.name(),
                                    step.detail().replace('\n', ' '))
                    + step.mend().map(mend -> "\n       " + mend).orElse("");
            if (json) {
                progress(line);
            } else {
                print(step.toJson(), any -> line);
            }
        };
        Home home = Home.fromEnvironment();
        Checkup checkup = ldifFiles.isEmpty()
                ? Checkup.of(home, settings(home), progress)
                : Checkup.of(
                        ldifFiles.stream()
                                .<Settings.Source>map(file -> new Settings.LdifFile(file.toString(), file))
                                .toList(),
                        progress);
        print(checkup.toJson(), any -> text(checkup.findings()));
        if (checkup.steps().stream().anyMatch(step -> step.mend().isPresent())) {
            return ldifFiles.isEmpty() ? Failure.UNREACHABLE : Failure.BAD_INPUT;
        }
        return checkup.findings().stream().anyMatch(finding -> finding.severity() == Finding.Severity.ERROR)
                ? Failure.NOT_DONE
                : 0;
    }

    private static String text(List<Finding> findings) {
        StringBuilder text = new StringBuilder(findings.isEmpty() ? "\n" + Texts.of("checked.no-findings") : "");
        findings.stream()
                .collect(Collectors.groupingBy(Finding::code, LinkedHashMap::new, Collectors.toList()))
                .values()
                .forEach(alike -> {
                    Finding first = alike.get(0);
                    text.append(
                            "\n%s: %s\n".formatted(Texts.word(first.severity().toString()), first.code()));
                    alike.stream()
                            .limit(MOST_OF_A_KIND)
                            .forEach(each -> text.append("  %s: %s\n".formatted(each.subject(), each.what())));
                    if (alike.size() > MOST_OF_A_KIND) {
                        text.append("  %s\n".formatted(Texts.of("checked.more", alike.size() - MOST_OF_A_KIND)));
                    }
                    text.append("  %s\n  %s\n"
                            .formatted(Texts.of("checked.cost", first.cost()), Texts.of("checked.mend", first.mend())));
                });
        return text.toString();
    }
}
