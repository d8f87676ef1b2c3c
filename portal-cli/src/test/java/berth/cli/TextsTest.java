package berth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import berth.cli.client.LocalJob;
import berth.text.Language;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class TextsTest {
    private static final Pattern PLACE = Pattern.compile("\\{\\d+}|\\||%n");

    /** Each key with the arguments, columns and line breaks of its text. */
    private static Map<String, List<String>> shapes(String file) throws IOException {
        Properties texts = new Properties();
        try (Reader in = Files.newBufferedReader(Path.of("src/main/resources/berth/cli", file + ".properties"))) {
            texts.load(in);
        }
        return texts.stringPropertyNames().stream()
                .collect(Collectors.toMap(
                        key -> key,
                        key -> PLACE.matcher(texts.getProperty(key))
                                .results()
                                .map(found -> found.group())
                                .sorted()
                                .toList()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"texts", "help"})
    void bothLanguagesHaveTheSameKeysAndArguments(String bundle) throws IOException {
        assertThat(shapes(bundle + "_ru")).isNotEmpty().containsExactlyInAnyOrderEntriesOf(shapes(bundle));
    }

    @Test
    void everyTextIsUsedAndEveryUseHasAText() throws IOException {
        Pattern use = Pattern.compile("(?:Texts\\.(?:of|columns)|return of)\\(\\s*\"([\\w.-]+)\"");
        Set<String> used = new TreeSet<>();
        for (Path file : LocalJob.filesUnder(Path.of("src/main/java"))) {
            use.matcher(Files.readString(file)).results().forEach(found -> used.add(found.group(1)));
        }
        assertThat(shapes("texts").keySet().stream().filter(key -> !key.startsWith("word.")))
                .containsExactlyInAnyOrderElementsOf(used);
    }

    @Test
    void everyCommandAndOptionHasHelpInRussian() {
        assertThat(helpOf(Language.RU.callWith(() -> Berth.commandLine(Invocation.ofThisProcess()))))
                .hasSizeGreaterThan(100)
                .allSatisfy(line -> assertThat(line).containsPattern("[а-я]"))
                .filteredOn(line -> line.contains("Подбирает очередь"))
                .hasSize(1);
    }

    @Test
    void mistypedCommandGetsTheLikelyOneInRussian() {
        Transcript said = new Transcript();
        assertThat(said.run("ru", "stauts")).isEqualTo(Failure.BAD_INPUT);
        assertThat(said.err()).contains("имелось в виду: status").hasLineCount(2);
    }

    private static Stream<String> helpOf(CommandLine command) {
        CommandLine.Model.CommandSpec spec = command.getCommandSpec();
        return Stream.of(
                        Stream.of(spec.qualifiedName()
                                + List.of(spec.usageMessage().description())),
                        spec.args().stream()
                                .map(argument -> spec.qualifiedName() + argument + List.of(argument.description())),
                        command.getSubcommands().values().stream().flatMap(TextsTest::helpOf))
                .flatMap(lines -> lines);
    }

    @ParameterizedTest
    @CsvSource({
        "'', '', '', '', EN",
        "'', '', '', ru_RU.UTF-8, RU",
        "'', '', en_GB.UTF-8, ru_RU.UTF-8, EN",
        "'', C.UTF-8, ru_RU.UTF-8, ru_RU.UTF-8, EN",
        "ru, C.UTF-8, '', '', RU",
        "de, ru_RU.UTF-8, '', '', EN"
    })
    void firstVariableThatIsSetGivesTheLanguage(
            String own, String all, String messages, String lang, Language language) {
        assertThat(Berth.languageOf(
                        Map.of("BERTH_LANGUAGE", own, "LC_ALL", all, "LC_MESSAGES", messages, "LANG", lang)))
                .isEqualTo(language);
    }
}
