package berth.importing;

import berth.description.WorkPath;
import berth.text.InvalidInput;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A script with directives in its comments. */
final class BatchFile {
    private static final Pattern WORD = Pattern.compile("[\\w.+-][\\w.+/-]{0,200}");

    private BatchFile() {}

    static void read(String text, Asked asked, Predicate<String> isBeside) {
        List<String> lines = text.lines().toList();
        Optional<Directives> dialect = Stream.of(Directives.values())
                .filter(each -> lines.stream().anyMatch(each::marks))
                .findFirst();
        List<ScriptLine> body = new ArrayList<>();
        boolean commands = false;
        for (ScriptLine statement : ScriptLine.all(lines)) {
            String line = statement.text();
            if (statement.isData() || Stream.of(Directives.values()).noneMatch(each -> each.marks(line.strip()))) {
                commands |= statement.isCommand();
                // A directive that was switched off would mean nothing in the description.
                if (statement.isData()
                        || Stream.of(Directives.values())
                                .noneMatch(each -> each.marks(line.replaceFirst("^#+\\s*#", "#")))) {
                    body.add(statement);
                }
            } else if (dialect.isPresent()
                    && dialect.get().marks(line)
                    && (!commands || dialect.get().readsToTheEnd())) {
                dialect.get().read(statement.line(), line, asked);
            } else {
                asked.at(statement.line(), line.strip(), () -> asked.note("import.never-read"));
            }
        }
        if (!commands) {
            asked.throwIfInvalid();
            throw InvalidInput.of("", "import.no-commands");
        }
        String first = lines.get(0).startsWith("#!") ? body.remove(0).text() : "";
        String shell = asked.shell.map(path -> "#!" + path).orElse(first);
        String script = Variables.replace(Launchers.replace(ModuleLines.take(body, asked), shell, asked), asked);
        // The job's own script has read the login files already, and reading them again could undo its software.
        boolean bash = shell.isEmpty() || shell.matches("#!\\s*(/usr)?/bin/(env )?bash(\\s+(-l|--login))?\\s*");
        asked.direct.put("script", (bash ? "" : shell + "\n") + (script.isBlank() ? "true" : script.strip()) + "\n");
        List<String> inputs = WORD.matcher(script.replaceAll("(?m)^\\s*#.*|>+\\s*\\S+", ""))
                .results()
                .map(found -> found.group().replaceFirst("^(\\./)+", ""))
                .filter(name -> !name.contains("..") && !name.matches("[./]*") && !WorkPath.LOGS.contains(name))
                .distinct()
                .filter(isBeside)
                .toList();
        if (!inputs.isEmpty()) {
            asked.direct.put("input", inputs);
        }
        asked.direct.put("output", List.of("*"));
        asked.noteOnAll("import.directory");
    }
}
