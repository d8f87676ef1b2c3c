package berth.description;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import berth.job.files.JobFiles;
import berth.settings.Home;
import berth.settings.Settings;
import berth.support.Requires;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Reads each YAML example of the manual that names its file in its first line. */
class ManualExamplesTest {
    private static final Pattern EXAMPLE = Pattern.compile("(?s)```yaml\\n# (\\S+\\.yaml)\\n(.*?)```");

    static Stream<Arguments> examples() throws IOException {
        List<Arguments> all = new ArrayList<>();
        for (Map.Entry<String, Path> page :
                JobFiles.byName(Requires.CHECKOUT.resolve("docs")).entrySet()) {
            if (page.getKey().endsWith(".md")) {
                EXAMPLE.matcher(Files.readString(page.getValue()))
                        .results()
                        .forEach(found -> all.add(Arguments.of(page.getKey(), found.group(1), found.group(2))));
            }
        }
        assertThat(all).hasSizeGreaterThan(20);
        return all.stream();
    }

    @ParameterizedTest(name = "{1} in {0}")
    @MethodSource("examples")
    void exampleIsValid(String page, String file, String text, @TempDir Path home) throws IOException {
        Files.writeString(home.resolve(file), text);
        assertThatCode(() -> {
                    if (file.equals("berth.yaml")) {
                        Settings.load(new Home(home));
                    } else {
                        JobDescription.parse(text).runs();
                    }
                })
                .as("%s:%n%s", page, text)
                .doesNotThrowAnyException();
    }
}
