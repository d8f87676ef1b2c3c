package berth.shell;

import static org.assertj.core.api.Assertions.assertThat;

import berth.scheduler.Ending;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ElementsTest {
    private static final BatchSystem.Status CANCELLED = new BatchSystem.Over(Ending.CANCELLED, Optional.empty());
    private static final BatchSystem.Status WAITING = new BatchSystem.Pending(Optional.empty());

    private static Map<String, List<BatchSystem.Copy>> one(String id, BatchSystem.Status status) {
        return Map.of("token", List.of(new BatchSystem.Copy("token", id, status)));
    }

    @Test
    void arrayIsKnownByAListedElementOrByTheCancelOfItsWaitingOnes() {
        assertThat(Elements.standing(one("7_1", WAITING), one("8_[0-3,5]", CANCELLED)))
                .containsExactlyInAnyOrder("7", "8");
    }

    /** Accounting looks like this after a controller has lost its state. */
    @Test
    void otherRecordsProveNoCancel() {
        assertThat(Elements.standing(one("7", WAITING), one("8_[0-3]", WAITING)))
                .isEmpty();
        assertThat(Elements.standing(Map.of(), one("8_1", CANCELLED))).isEmpty();
    }
}
