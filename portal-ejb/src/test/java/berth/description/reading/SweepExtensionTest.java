package berth.description.reading;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.description.JobDescription;
import berth.text.InvalidInput;
import berth.text.format.Yaml;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SweepExtensionTest {
    private static String extended(String parameters) {
        JobDescription sweep = JobDescription.of(Map.of(
                "executable",
                "x",
                "parameters",
                Yaml.parse("{T: [1, 2], m: [a, b]}").plain()));
        return SweepExtension.of(sweep, Yaml.parse("parameters: " + parameters), name -> Optional.empty())
                .parameters()
                .runs()
                .stream()
                .map(run -> run.get("T") + run.get("m"))
                .collect(Collectors.joining(" "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        {T: [2.0, 3]}               | 3a 3b
        {m: c}                      | 1c 2c
        {T: 3, m: c}                | 3a 3b 1c 2c 3c
        [{T: 1, m: a}, {m: z, T: 9}] | 9z
        """)
    void oldRunsKeepTheirNumbersAndNoneIsAddedTwice(String parameters, String added) {
        assertThat(extended(parameters)).isEqualTo("1a 1b 2a 2b " + added);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"{p: 1}|T, m", "{T: 1}|already", "[{T: 5}]|T, m", "{T: 1..9000}|10,000"})
    void extensionThatCannotBeMadeIsRefusedWithItsCause(String parameters, String cause) {
        assertThatThrownBy(() -> extended(parameters))
                .isInstanceOf(InvalidInput.class)
                .hasMessageContaining(cause);
    }
}
