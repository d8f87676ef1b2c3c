package berth.importing;

import berth.text.BadValue;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** The systems that put directives into a script's comments. Of several in one file, the first here counts. */
enum Directives {
    SLURM("#SBATCH", SlurmOptions::read),
    PBS("#PBS", PbsOptions::read),
    GRID_ENGINE("#$", GridEngineOptions::read);

    interface Reader {
        /** @param values the words after the option, up to the next one */
        void read(String option, List<String> values, Asked asked);
    }

    private static final Pattern WORD = Pattern.compile("(?:\"[^\"]*+\"|'[^']*+'|[^\\s\"'#])++|#.*");

    private final String prefix;

    @SuppressWarnings("ImmutableEnumChecker") // Each is a static method.
    private final Reader reader;

    Directives(String prefix, Reader reader) {
        this.prefix = prefix;
        this.reader = reader;
    }

    boolean marks(String line) {
        return line.regionMatches(true, 0, prefix, 0, prefix.length())
                && line.substring(prefix.length()).matches("(?s)\\s.*|-.*|");
    }

    /** Slurm and PBS stop reading at the first command. */
    boolean readsToTheEnd() {
        return this == GRID_ENGINE;
    }

    void read(int number, String line, Asked asked) {
        List<List<String>> options = new ArrayList<>();
        WORD.matcher(line.substring(prefix.length()))
                .results()
                .map(found -> found.group())
                .filter(word -> !word.startsWith("#"))
                .forEach(word -> {
                    if (options.isEmpty() || word.matches("[-–—].+")) {
                        options.add(new ArrayList<>());
                    }
                    options.get(options.size() - 1).add(word);
                });
        for (List<String> option : options) {
            List<String> words = option.stream()
                    .map(word -> word.replaceAll("\"([^\"]*)\"|'([^']*)'", "$1$2"))
                    .toList();
            asked.at(number, String.join(" ", option), () -> {
                if (String.join("", words).matches("(?s).*[–—“”‘’].*")
                        && !words.get(0).matches("-[JN].*|--(job-name|comment).*")) {
                    throw new BadValue("import.typography");
                }
                reader.read(words.get(0), words.subList(1, words.size()), asked);
            });
        }
    }
}
