package berth.application.submit;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MoveRuleTest {
    @ParameterizedTest
    @CsvSource({
        "PT1S,PT1H,PT0S,true",
        "PT1S,PT1H,PT30M,true",
        "PT1S,PT1H,PT31M,false",
        "PT9H,PT119S,PT0S,false",
        "PT9H,-PT5M,PT0S,false",
        "PT1S,PT3M,PT90S,false",
        "PT59S,,PT0S,false",
        "PT61S,,PT0S,true",
        "PT9H,,PT1M,false"
    })
    void jobMovesOnlyForAClearGainAndNeverFromAPlaceThatIsAboutToStart(
            Duration waited, Duration remaining, Duration other, boolean moves) {
        assertThat(new MoveRule(waited, Optional.ofNullable(remaining)).isClearlySooner(other))
                .isEqualTo(moves);
    }
}
