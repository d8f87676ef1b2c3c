package berth.web.pages.submit;

import static org.assertj.core.api.Assertions.assertThat;

import berth.catalogue.Softenv;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SoftwareCompletionTest {
    private static final List<Softenv> FEW = Stream.of("OpenMPI/4.1", "mpich/4.2", "mpich/4.10", "gcc/12", "mpich/4.2")
            .map(Softenv::ofModule)
            .toList();

    private static final List<Softenv> MANY = IntStream.range(0, 5000)
            .mapToObj(index -> Softenv.ofModule("tool%03d/1.%d".formatted(index / 10, index % 10)))
            .toList();

    @Test
    void namesThatStartWithTheWordComeFirstAndNewerVersionsBeforeOlder() {
        assertThat(SoftwareCompletion.suggestions("MPI", FEW))
                .containsExactly("mpich", "mpich/4.10", "mpich/4.2", "OpenMPI", "OpenMPI/4.1");
    }

    @Test
    void onlyTheLastWordIsCompleted() {
        assertThat(SoftwareCompletion.suggestions("gcc/12 openmpi/", FEW)).containsExactly("gcc/12 OpenMPI/4.1");
        assertThat(SoftwareCompletion.suggestions("mine,gc", FEW)).containsExactly("mine,gcc", "mine,gcc/12");
        assertThat(SoftwareCompletion.suggestions("gcc ", FEW)).isEmpty();
        assertThat(SoftwareCompletion.suggestions(".*", FEW)).isEmpty();
    }

    @Test
    void largeTreeOffersNamesFirstAndThenEveryVersionOfTheLastProgram() {
        assertThat(SoftwareCompletion.suggestions("tool", MANY))
                .hasSize(SoftwareCompletion.MAX_SUGGESTIONS + 1)
                .startsWith("tool000", "tool001");
        assertThat(SoftwareCompletion.suggestions("tool499", MANY))
                .hasSize(11)
                .startsWith("tool499", "tool499/1.9")
                .endsWith("tool499/1.0");
    }
}
