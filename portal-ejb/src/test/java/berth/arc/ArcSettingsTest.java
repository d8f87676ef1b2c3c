package berth.arc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.settings.Home;
import berth.settings.Settings;
import berth.text.InvalidInput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ArcSettingsTest {
    private static final String CLUSTER = """
            clusters:
              - name: gamma
                scheduler: arc
                login: shared
                arc: {url: "https://ce.example.org/arex", proxyFile: proxy.pem, caDir: certificates}
            """;

    @TempDir
    Path home;

    private Settings read(String text) throws IOException {
        Files.writeString(home.resolve("berth.yaml"), text);
        return Settings.load(new Home(home));
    }

    @ParameterizedTest
    @ValueSource(strings = {"/arex", "/arex/", "/arex/rest/1.0", ""})
    void urlMayBeThatOfTheHostTheServiceOrTheInterface(String path) throws IOException {
        Settings settings = read(CLUSTER.replace("/arex", path));

        assertThat(settings.clusters().get(0).reach().address()).isEqualTo("https://ce.example.org/arex");
        assertThat(settings.namedFiles()).containsExactly(home.resolve("proxy.pem"), home.resolve("certificates"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            https://                | http://                     | clusters.arc.url: must be
            https://                | https://me:secret@          | clusters.arc.url: must be
            'proxyFile: proxy.pem,' | ''                          | clusters.arc.proxyFile: is required
            caDir                   | tokenFile                   | clusters.arc.tokenFile: give proxyFile or tokenFile
            proxyFile               | proxyFlie                   | Did you mean "proxyFile"
            'login: shared'         | 'login: key'                | "key" is not one of: shared, credential
            'login: shared'         | 'workDir: x'                | clusters.workDir: is not a setting of scheduler: arc
            'login: shared'         | 'options: [--qos=x]'        | clusters.options: is not a setting of scheduler: arc
            'scheduler: arc'        | 'scheduler: slurm'          | clusters.arc: is not a setting of scheduler: slurm
            'scheduler: arc'        | 'scheduler: lsf'            | "lsf" is not one of: slurm, arc, pbs, gridengine
            'clusters:'             | 'local: yes\\nlisten: 0.0.0.0:80\\nclusters:' | local: needs
            """)
    void errorNamesTheSetting(String right, String wrong, String message) {
        assertThatThrownBy(() -> read(CLUSTER.replace(right, wrong.replace("\\n", "\n"))))
                .isInstanceOf(InvalidInput.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining("secret");
    }
}
