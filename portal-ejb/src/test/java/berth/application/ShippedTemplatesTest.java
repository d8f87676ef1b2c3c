package berth.application;

import static org.assertj.core.api.Assertions.assertThat;

import berth.description.JobDescription;
import berth.description.Program;
import berth.description.Template;
import berth.support.Example;
import berth.text.Yaml;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShippedTemplatesTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "lammps|in.lammps|lmp -in in.lammps",
                "gromacs|md.tpr|gmx_mpi mdrun -deffnm md -cpi md.cpt",
                "quantum-espresso|pw.in|pw.x -nk 1 -in pw.in"
            })
    void fillsToAJobThatFitsAndSpeaksEveryLanguage(String id, String input, String command) {
        Template template = Template.parse(Templates.SHIPPED.stream()
                .filter(each -> each.id().equals(id))
                .findFirst()
                .orElseThrow()
                .source());
        JobDescription job = template.fill(Map.of());
        Program.Executable program = (Program.Executable) job.program().command();
        assertThat(program.path() + " " + String.join(" ", program.arguments())).isEqualTo(command);
        assertThat(Parcels.errors(job, Set.of(input))).isEmpty();
        assertThat(job.needs().softenvs()).isEmpty();
        assertThat(Example.plan(Example.catalogue(), Yaml.write(job.fields())).chosen())
                .isPresent();
        assertThat(template.fill(Map.of("software", "x/1")).needs().softenvs()).containsExactly("x/1");
        assertThat(Stream.concat(
                        Stream.of(template.about()), template.blanks().stream().map(Template.Blank::label)))
                .allSatisfy(words -> assertThat(words.byLanguage()).containsOnlyKeys("en", "ru"));
    }
}
