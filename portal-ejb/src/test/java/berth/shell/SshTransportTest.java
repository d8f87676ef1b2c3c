package berth.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatIOException;

import berth.settings.cluster.SshSettings;
import berth.support.TestBed;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class SshTransportTest {
    @Test
    void inputOfACommandThatHasEndedFailsOnlyIfThereIsMoreToSend() throws IOException {
        TestBed.require();
        Path keys = TestBed.DIRECTORY.resolve("keys");
        try (Shell shell = new Shell(TestBed.transport(new SshSettings(
                "127.0.0.1", 2201, "berthtest1", keys.resolve("berthtest1"), keys.resolve("known_hosts"))))) {
            Transport.Channel channel = shell.transport().open(false);
            channel.input().write("echo done; exit\n".getBytes(UTF_8));
            channel.input().flush();
            assertThat(channel.output().readAllBytes()).asString(UTF_8).endsWith("done\n");

            assertThatCode(channel.input()::flush).doesNotThrowAnyException();
            assertThatCode(channel.input()::close).doesNotThrowAnyException();
            channel.input().write('x');
            assertThatIOException().isThrownBy(channel.input()::flush);
        }
    }
}
