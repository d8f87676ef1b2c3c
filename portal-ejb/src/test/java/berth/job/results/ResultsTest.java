package berth.job.results;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.description.ResultPattern;
import berth.text.BadValue;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ResultsTest {
    @ParameterizedTest
    @CsvSource({"1.5D+01,15", "-.25d-2,-0.0025", "7.,7", "+3E2,300", "0.1234-101,1.234E-102"})
    void fortranNumbersAreNumbers(String text, BigDecimal value) {
        assertThat(Cell.of(text).number().orElseThrow()).isEqualByComparingTo(value);
    }

    @ParameterizedTest
    @ValueSource(strings = {"NaN", "*****", "1,5", "1.2.3", "2026-100", "1e9999", "12 Ry"})
    void otherValuesStayText(String text) {
        assertThat(Cell.of(text)).isEqualTo(new Cell(text, Optional.empty()));
    }

    /** In the logs, a slash stands for a line end. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        !    total energy   =  -15.79 Ry/  total energy = -1 Ry | 0 | 0 | total_energy | ! total energy =-115.8 Ry/ total energy = -2 Ry | -115.8
        Loop time of 2.6e-06 on 1 procs for 20 steps            | 0 | 2 | procs_for    | Loop time of 11 on 16 procs for 300 steps       | 300
        Step Temp PotEng/0 1.5 -7.2/10 1.4 -7.1/Loop/1 2 3      | 1 | 2 | PotEng       | Step Temp PotEng/0 1 -6/10 1 -5.5/Loop/1 2 3    | -5.5
        a b c d e/1 2 3 4 5                                     | 1 | 2 | c            | a b c d e/1 2 3 4 5/6 7 -nan nan 10             | -nan
        energy of fcc is 3                                      | 0 | 0 | of_fcc_is    | energy of bcc is 1.5D+01                        | 1.5D+01
        74.8% CPU use/3 atoms                                   | 0 | 0 | CPU_use      | 99.0% CPU use/5 atoms                           | 99.0
        E(H2O) [eV] = 4                                         | 0 | 0 | E_H2O_eV     | E(H2O) [eV] = 5/E(H2O) [eV] = ******            | ******
        """)
    void pickedNumberIsFoundInTheLogOfAnotherRun(
            String log, int line, int place, String name, String otherLog, String value) {
        PickedNumber picked = new PickedNumber(List.of(log.split("/", -1)), line, place, List.of("fcc"));
        assertThat(picked.name()).isEqualTo(name);
        assertThat(find(picked.pattern(), otherLog.replace("/", "\r\n"))).contains(value);
    }

    @Test
    void eachColumnOfAWideTableCanBePicked() {
        String row = IntStream.range(0, 40).mapToObj(n -> n + ".5").collect(Collectors.joining("  "));
        for (int place = 0; place < 40; place++) {
            assertThat(find(new PickedNumber(List.of(row), 0, place, List.of()).pattern(), row))
                    .contains(place + ".5");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"(((a{1000}){1000}){1000})", "((a{1,99}){2,99}){99,}", "(a", "(a)\\1", " "})
    void patternThatIsWrongOrWouldBeSlowIsRefused(String pattern) {
        assertThatThrownBy(() -> ResultPattern.checked(pattern)).isInstanceOf(BadValue.class);
    }

    private static Optional<String> find(String pattern, String log) {
        return new ResultPattern(ResultPattern.checked(pattern), "").finder().apply(log);
    }
}
