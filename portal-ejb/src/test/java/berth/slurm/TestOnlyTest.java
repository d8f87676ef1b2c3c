package berth.slurm;

import static org.assertj.core.api.Assertions.assertThat;

import berth.placement.Forecast;
import berth.text.Message;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TestOnlyTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        sbatch: Job 9 to start at 1800000600 using 1 processors on nodes n1 in partition short | 600 |
        sbatch: Job 9 to start at 1799999999 using 1 processors on nodes n1 in partition short | 0   |
        allocation failure: Requested reservation is invalid                                   |     | a refusal: Requested reservation is invalid
        allocation failure: Required node not available (down, drained or reserved)            |     |
        allocation failure: Unable to contact slurm controller (connect failure)               |     |
        allocation failure: Required partition not available (inactive or drain)               |     |
        sbatch: unrecognized option '--test-only'                                              |     |
        """)
    void onlyALastingRefusalCountsAsOne(String output, Long seconds, String refusal) {
        Forecast answer = TestOnly.read(Instant.EPOCH, "1800000000", output);
        assertThat(answer.start().map(Instant::getEpochSecond)).isEqualTo(Optional.ofNullable(seconds));
        assertThat(answer.refusal().map(Message::text)).isEqualTo(Optional.ofNullable(refusal));
    }
}
