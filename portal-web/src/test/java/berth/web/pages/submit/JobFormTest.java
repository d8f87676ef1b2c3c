package berth.web.pages.submit;

import static org.assertj.core.api.Assertions.assertThat;

import berth.catalogue.Gpus;
import berth.description.JobDescription;
import berth.description.JobType;
import berth.placement.Reservation;
import berth.text.InputError;
import berth.text.format.YamlNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobFormTest {
    private final JobForm form = new JobForm();
    private final List<InputError> errors = new ArrayList<>();

    @Test
    void argumentsAreSplitAsInAShellButNothingIsExpanded() {
        List<String> words = List.of("-in", "a b", "it's", "say \"it's\"", "", "$HOME", "back\\slash");
        assertThat(ArgumentsField.split(ArgumentsField.join(words))).isEqualTo(words);
        assertThat(ArgumentsField.split(" --name='a b'c\n*")).containsExactly("--name=a bc", "*");
    }

    @Test
    void hiddenFieldsAreLeftOutButKeepTheirText() {
        form.change(Map.of("jobType", "mix", "count", "4", "threads", "2", "executable", "x", "script", "y"));
        form.change(Map.of("jobType", "omp"));
        assertThat(form.fields(errors)).isEqualTo(Map.of("jobType", "omp", "count", "4", "executable", "x"));
        form.change(Map.of("jobType", "mix"));
        assertThat(form.fields(errors)).containsEntry("threads", "2");
    }

    @Test
    void fieldsThatCannotBeReadAreNamed() {
        form.change(Map.of("arguments", "it's", "environment", "A=1\r\nB", "output", "a -> b\r\n\r\n*.xml"));
        assertThat(form.fields(errors)).containsEntry("output", List.of(Map.of("from", "a", "to", "b"), "*.xml"));
        assertThat(errors).extracting(InputError::field).containsExactly("arguments", "environment");
    }

    @Test
    void parametersAreListsRangesYamlATableOrAFile() {
        Map<String, Object> meanings = Map.of(
                "T: 280, 300,\r\nseed = 1..3", Map.of("T", List.of("280", "300"), "seed", "1..3"),
                "word: ['a, b', c]", Map.of("word", List.of("a, b", "c")),
                "T:\n  - 1.10", Map.of("T", List.of("1.10")),
                "- {T: 1, p: 2}", List.of(Map.of("T", "1", "p", "2")),
                "T\tp\n1\t\n", "T\tp\n1\t\n",
                " runs.csv\n", "runs.csv");
        meanings.forEach((typed, meant) -> {
            form.change(Map.of("parameters", typed));
            assertThat(form.fields(errors)).as(typed).containsEntry("parameters", meant);
            assertThat(ParametersField.parse(ParametersField.format(YamlNode.of(meant))))
                    .as(typed)
                    .isEqualTo(meant);
        });
        assertThat(errors).isEmpty();
        for (String bad : List.of("T: 1\nT: 2", "T: [1")) {
            form.change(Map.of("parameters", bad));
            form.fields(errors);
        }
        assertThat(errors).extracting(InputError::field).containsExactly("parameters", "parameters");
    }

    @Test
    void pictureGivesEveryNodeARank() {
        Reservation reservation = new Reservation(
                JobType.MIX,
                false,
                true,
                Optional.empty(),
                Optional.of(5L),
                Optional.of(3L),
                Optional.of(15L),
                4,
                Optional.of(2L),
                2,
                Optional.empty(),
                Optional.empty(),
                List.of(),
                Gpus.NONE);
        assertThat(NodePicture.of(reservation).nodes())
                .extracting(node -> node.stream()
                        .map(core -> core.label().isEmpty() ? core.kind().substring(0, 1) : core.label())
                        .collect(Collectors.joining()))
                .containsExactly("0t1ti", "2tiii", "3tiii");
    }

    private List<String> valuesOf(String typed) {
        form.change(Map.of("executable", "x", "parameters", "T: " + typed));
        return JobDescription.of(form.fields(errors)).parameters().runs().stream()
                .flatMap(run -> run.values().stream())
                .toList();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "0,5; 1,5|0.5/1.5",
                "[0,5; 1,5]|0.5/1.5",
                "0,1..0,5 step 0,1|0.1/0.2/0.3/0.4/0.5",
                "1..3, 7|1/2/3/7",
                "1..2; 2,5|1/2/2.5",
                "1,2,3|1/2/3",
                "0.5,1.5|0.5/1.5",
                "−1, 1|-1/1",
                "a; b|a/b",
                "4 4 4, 6 6 6|4 4 4/6 6 6",
                "'0,1', '2,3'|0,1/2,3"
            })
    void parameterValuesMayHaveDecimalCommasAndRangesAmongThem(String typed, String values) {
        assertThat(String.join("/", valuesOf(typed))).isEqualTo(values);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "0,5|[0.5] or [0, 5]",
                "0,5, 1,5|[0.5, 1.5] or [0, 5, 1, 5]",
                "0,5..2,5|[0.5..2.5] or [0, 5..2, 5]",
                "1,250; 2|1250 or 1.250",
                "a, b; c|one value or several",
                "0,5 1,5|as a list",
                "1-3, 7|as a list"
            })
    void parameterValuesWithTwoReadingsAreRefusedWithBoth(String typed, String readings) {
        assertThat(valuesOf(typed)).isEmpty();
        assertThat(errors).singleElement().asString().contains(readings);
    }

    @Test
    void shownParameterValuesReadBackUnchanged() {
        Map<String, Object> lists = Map.of("T", List.of("0,5", "a;b", "1..3", "−1"), "p", List.of("1..3", "7"));

        assertThat(ParametersField.parse(ParametersField.format(YamlNode.of(lists))))
                .isEqualTo(lists);
    }

    @Test
    void resultsLegsAndFilledInputsComeBackFromTheFormUnchanged() {
        Map<String, Object> fields = Map.of(
                "executable",
                "x",
                "parameters",
                Map.of("T", List.of("1", "2")),
                "input",
                List.of(Map.of("from", "in.txt", "fill", true)),
                "results",
                Map.of("E", Map.of("pattern", "E: (\\S+)", "file", "a b.log")),
                "checkpoint",
                Map.of("signal", "USR1", "legs", "3", "arguments", List.of("-in", "a b")));
        form.load(JobDescription.of(fields));
        JobDescription back = JobDescription.of(form.fields(errors));
        JobDescription sent = JobDescription.of(fields);
        assertThat(errors).isEmpty();
        assertThat(back.program().checkpoint())
                .isPresent()
                .isEqualTo(sent.program().checkpoint());
        assertThat(back.study().results()).hasSize(1).isEqualTo(sent.study().results());
        assertThat(back.inputs()).isEqualTo(sent.inputs());
    }
}
