package berth.connector;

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

class QsubSettingsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            pbs        | requestGpus: false           | requestGpus: has no effect with scheduler: pbs
            gridengine | requestMemory: perNode       | requestMemory: must be true or false
            gridengine | options: [-l h_rss=4G]       | h_rss
            gridengine | options: [-l gpu_card=1]     | gpu_card
            """)
    void settingThatWouldBeIgnoredOrWouldOverruleThePlanIsRefused(
            String scheduler, String setting, String message, @TempDir Path home) throws IOException {
        String cluster =
                "clusters:\n  - {name: a, scheduler: %s, login: shared, ssh: {host: a.example.org, user: u, keyFile: k, knownHosts: h}, %s}";
        Files.writeString(home.resolve("berth.yaml"), cluster.formatted(scheduler, "requestMemory: false"));
        Settings.load(new Home(home));

        Files.writeString(home.resolve("berth.yaml"), cluster.formatted(scheduler, setting));
        assertThatThrownBy(() -> Settings.load(new Home(home)))
                .isInstanceOf(InvalidInput.class)
                .hasMessageContaining(message);
    }
}
