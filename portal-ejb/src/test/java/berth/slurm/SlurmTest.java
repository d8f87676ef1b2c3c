package berth.slurm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.catalogue.Catalogue;
import berth.scheduler.Admission;
import berth.scheduler.Ending;
import berth.shell.BatchSystem;
import berth.support.Example;
import berth.text.InvalidInput;
import berth.text.Message;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SlurmTest {
    private static BatchSystem.Dialect dialect(Catalogue catalogue, String fields) {
        return SlurmScript.dialect(
                Example.launch(Example.plan(catalogue, "{executable: x, " + fields + "}"), "~/berth"));
    }

    @Test
    void directivesCarryTheReservationAndTheRouting() {
        assertThat(dialect(
                                Example.catalogue(),
                                "jobType: mpi, count: 9, memory: 0.75G, walltime: 25h 1s, account: p-1, qos: high, restartable: true")
                        .header())
                .contains(
                        "#SBATCH --partition=long",
                        "#SBATCH --nodes=2-2",
                        "#SBATCH --mem-per-cpu=768M",
                        "#SBATCH --time=1-01:00:01",
                        "#SBATCH --account=p-1",
                        "#SBATCH --qos=high",
                        "#SBATCH --requeue");
    }

    @ParameterizedTest
    @CsvSource({"6, --ntasks-per-node=3", "5, --mincpus=2", "8, --ntasks-per-node=3"})
    void unevenLayoutReservesNoSpareCoreWhereSlurmCanAvoidIt(int ranks, String option) {
        assertThat(dialect(Example.catalogue(), "queue: alpha/short, jobType: mpi, ranksPerNode: 3, count: " + ranks)
                        .header())
                .filteredOn(line -> line.matches(".*(per-node|mincpus).*"))
                .containsExactly("#SBATCH " + option);
    }

    @Test
    void publishedTextCannotAddADirective() {
        assertThatThrownBy(() -> dialect(
                        Example.catalogue(ldif -> ldif.replace("MappingQueue: long", "MappingQueue: long --exclusive")),
                        "walltime: 20h"))
                .isInstanceOf(InvalidInput.class);
        assertThat(dialect(
                                Example.catalogue(ldif -> ldif.replace("constraint=ib", "constraint=ib --exclusive")),
                                "walltime: 20h")
                        .header())
                .noneMatch(line -> line.contains("exclusive"));
    }

    @Test
    void replyToSbatchIsTakenRefusedOrUncertain() {
        assertThat(SlurmReplies.admission(true, "sbatch: error: controller busy, trying again\n4103"))
                .isEqualTo(new Admission.Taken("4103"));
        assertThat(SlurmReplies.admission(
                        false, "sbatch: error: Batch job submission failed: Socket timed out on send/recv operation"))
                .isInstanceOf(Admission.Later.class);
        assertThat(SlurmReplies.admission(
                        false,
                        "sbatch: error: AssocMaxSubmitJobLimit\nsbatch: error: Job violates accounting/QOS policy"))
                .isInstanceOf(Admission.Later.class);
        assertThat(SlurmReplies.admission(false, "sbatch: error: invalid partition specified: x"))
                .isEqualTo(new Admission.Refused(Message.of("reason.refused", "invalid partition specified: x")));
    }

    @Test
    void oddRowsSpoilNoOtherAndAnUnfamiliarStateIsNotFinal() {
        assertThat(
                        SlurmReplies.queue(
                                "7|RUNNING|0|None|Fe|Ni 50:50\nnoise\n8|FAILED|768|NonZeroExitCode|berth-a\n9|DREAMING|0|None|berth-b\n"))
                .containsExactly(
                        new BatchSystem.Copy("a", "8", new BatchSystem.Over(Ending.EXITED, Optional.of(3))),
                        new BatchSystem.Copy("b", "9", new BatchSystem.Active()));
        assertThat(SlurmReplies.accounting("77|COMPLETED|0:0|someone else\n4114|CANCELLED by 5001|0:15|berth-c"))
                .containsExactly(
                        new BatchSystem.Copy("c", "4114", new BatchSystem.Over(Ending.CANCELLED, Optional.of(143))));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "*** JOB 12 ON n1 CANCELLED AT 2026-01-01T00:00:00 DUE TO TIME LIMIT ***|TIMED_OUT",
                        "*** JOB 12 ON n1 CANCELLED AT 2026-01-01T00:00:00 ***|CANCELLED",
                "Detected 1 oom-kill event(s) in StepId=12.0 cgroup.|OUT_OF_MEMORY",
                        "Detected 1 oom_kill event in StepId=12.batch.|OUT_OF_MEMORY",
                "*** JOB 123 ON n1 CANCELLED AT 2026-01-01T00:00:00 DUE TO TIME LIMIT ***|",
                        "*** STEP 12.0 ON n1 CANCELLED AT 2026-01-01T00:00:00 ***|"
            })
    void killIsReadFromStderrOnlyForThisJob(String line, Ending ending) {
        assertThat(SlurmReplies.killIn("slurmstepd: error: " + line, "12")).isEqualTo(Optional.ofNullable(ending));
    }
}
