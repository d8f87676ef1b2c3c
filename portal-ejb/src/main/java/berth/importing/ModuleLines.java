package berth.importing;

import berth.text.SchedulerWord;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Turns {@code module load} lines into softenvs, for as long as that keeps their meaning. */
final class ModuleLines {
    private static final Pattern LOAD = Pattern.compile(
            "(?:module (?:-q |--quiet )?(?:load|add)|ml(?: load| add)?) (?!(?:purge|reset|list|use|swap|unload|restore|avail|av)\\b)(.+)");
    private static final Pattern CLEAR = Pattern.compile("(module|ml)( --?\\w+)* (purge|reset)( .*)?");
    private static final Pattern LOOK = Pattern.compile("(module|ml)( -t)?( list| avail| av)?( 2>&1)?");

    private ModuleLines() {}

    /** @return the rest of the script */
    static List<ScriptLine> take(List<ScriptLine> body, Asked asked) {
        List<ScriptLine> rest = new ArrayList<>();
        Set<String> softenvs = new LinkedHashSet<>();
        // After a line that must stay, the order matters for all that follow.
        boolean staying = false;
        for (ScriptLine statement : body) {
            List<String> commands = List.of(statement.flat().split(" ?(;|&&) ?"));
            if (!statement.isCommand()
                    || commands.stream()
                            .noneMatch(each -> each.matches("(then |do |else )?(module|ml) .*")
                                    && !LOOK.matcher(each).matches())) {
                rest.add(statement);
                continue;
            }
            List<String> names = commands.stream()
                    .map(LOAD::matcher)
                    .filter(Matcher::matches)
                    .flatMap(load -> Stream.of(load.group(1).split(" ", -1)))
                    .toList();
            staying |= statement.isNested()
                    || !names.stream().allMatch(SchedulerWord::isModule)
                    || !commands.stream()
                            .allMatch(each -> LOAD.matcher(each).matches()
                                    || (softenvs.isEmpty()
                                            && CLEAR.matcher(each).matches()));
            if (staying) {
                rest.add(statement);
                asked.at(statement.line(), statement.flat(), () -> asked.note("import.module-stays"));
            } else {
                softenvs.addAll(names);
                if (commands.stream().anyMatch(CLEAR.asMatchPredicate())) {
                    asked.at(statement.line(), statement.flat(), () -> asked.note("import.purge"));
                }
            }
        }
        if (!softenvs.isEmpty()) {
            asked.direct.put("softenv", List.copyOf(softenvs));
        }
        return rest;
    }
}
