package berth.importing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.description.JobDescription;
import berth.description.Layout;
import berth.description.Requirements;
import berth.support.Fuzz;
import berth.support.Requires;
import berth.text.DataSize;
import berth.text.InvalidInput;
import berth.text.Message;
import berth.text.TextDecoder;
import berth.text.format.Json;
import berth.text.format.Yaml;
import berth.wire.ApiJson;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ImportTest {
    private static final Path REAL_JOB_FILES = Requires.CHECKOUT.resolveSibling("shared/data/jobs");
    private static final String SLURM = """
            #!/bin/bash -l
            #SBATCH -J "a job" -N2 --ntasks-per-node 4  # two nodes
            ##SBATCH --time=9
            #SBATCH --time=1-6:30 --gres=gpu:a100:2,tmpfs:1 --mem=46G
            #SBATCH --array=3-9%2 --hint=nomultithread
            module purge; module load gcc/12 openmpi
            ml solver
            #SBATCH --qos=late
            export OMP_NUM_THREADS=$SLURM_CPUS_PER_TASK
            cd $SLURM_SUBMIT_DIR
            cat > notes <<END
            module load inside
            srun stays
            END
            echo "now; srun it"
            if true; then
              module load late
            fi
            time /usr/bin/mpirun -np $SLURM_NTASKS --mca btl self \\
                --bind-to core ./solver -n 5 in.$SLURM_ARRAY_TASK_ID < in.dat > run.log
            srun -n 1 ./tidy &
            """;
    private static final String XRSL =
            "&(* a (comment) *)(executable='run.sh')(arguments=\"a \"\"b\"\"\" c)(inputFiles=(a '')(b \"https://example.org/b\")(c gsiftp://example.org/c))\n(outputFiles=(out ''))(environment=(A 1))(wallTime=90)(count=4)(runTimeEnvironment>=APPS/CHEM/CP2K-8.1)";

    private static ImportedJob read(String text) {
        return ImportedJob.from(text, Set.of("solver", "in.dat", "run.log")::contains);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"0-3|0 1 2 3", "1-9:4%2|1 5 9", "7|7", "1,3,10-12|1 3 10 11 12", "08-10|8 9 10", "2-3:5|2"})
    void arrayBecomesASweepOfItsIndices(String indices, String expected) {
        assertThat(read("#!/bin/bash\n#SBATCH --array=" + indices + "\necho $SLURM_ARRAY_TASK_ID")
                        .job()
                        .parameters()
                        .runs())
                .map(run -> run.get("TASK_ID"))
                .containsExactly(expected.split(" "));
    }

    @Test
    void slurmScriptBecomesFieldsAndKeepsItsCommands() {
        ImportedJob imported = read(SLURM);
        assertThat(imported.job().fields()).isEqualTo(JobDescription.parse("""
                name: a job
                jobType: mpi
                count: 8
                nodes: 2
                ranksPerNode: 4
                script: |
                  # Berth added these lines, so that the script finds what its scheduler gave it.
                  [ -z "${BERTH_MODULES+set}" ] || { module purge; for berth_module in $BERTH_MODULES; do module load "$berth_module" || exit; done; }
                  SLURM_NTASKS=${SLURM_NTASKS:-$BERTH_RANKS}
                  unset SLURM_CPUS_PER_TASK
                  export SLURM_SUBMIT_DIR="$PWD"
                  export SLURM_ARRAY_TASK_ID=$TASK_ID
                  export SLURM_ARRAY_TASK_COUNT=7
                  export SLURM_ARRAY_TASK_MIN=3
                  export SLURM_ARRAY_TASK_MAX=9
                  [ -z "${BERTH_ADDED_MPI-}" ] || module unload "$BERTH_ADDED_MPI"

                  export OMP_NUM_THREADS=$SLURM_CPUS_PER_TASK
                  cd $SLURM_SUBMIT_DIR
                  cat > notes <<END
                  module load inside
                  srun stays
                  END
                  echo "now; srun it"
                  if true; then
                    module load late
                  fi
                  time /usr/bin/mpirun -np $SLURM_NTASKS --mca btl self \\
                      --bind-to core ./solver -n 5 in.$SLURM_ARRAY_TASK_ID < in.dat > run.log
                  srun -n 1 ./tidy &
                parameters: {TASK_ID: 3..9}
                maxRunning: 2
                walltime: 30 h 30 min
                memory: 11776MiB
                gpusPerNode: 2
                gpuModel: a100
                softenv: [gcc/12, openmpi, solver]
                schedulerOptions: [--gres=tmpfs:1]
                input: [solver, in.dat]
                output: ["*"]
                """).fields());
        assertThat(imported.notCarried())
                .map(Message::text)
                .zipSatisfy(
                        List.of(
                                "becomes a sweep",
                                "line 8, #SBATCH --qos=late",
                                "module load late",
                                "mpirun: stays",
                                "new directory"),
                        (note, part) -> assertThat(note).contains(part));
    }

    @Test
    void lineEndsEncodingIndentationAndCaseMakeNoDifference() {
        JobDescription clean = read(SLURM).job();
        for (String saved : List.of(
                SLURM.replace("\n", "\r\n"),
                SLURM.replace('\n', '\r'),
                "\uFEFF" + SLURM,
                "\n" + SLURM.indent(4),
                SLURM.replace("#SBATCH ", "#sbatch\u00A0").replace("--time", "--TIME"),
                TextDecoder.decode(SLURM.getBytes(StandardCharsets.UTF_16)))) {
            assertThat(read(saved).job()).isEqualTo(clean);
            assertThat(ImportedJob.isJobFile(saved)).isTrue();
        }
        assertThat(ImportedJob.either("#SBATCH -n 2\nscript: x", Yaml.Bounds.USUAL)
                        .job()
                        .fields())
                .isEqualTo(Map.of("script", "x"));
        assertThat(ImportedJob.either("# mine\n#SBATCH -n 2\nx", Yaml.Bounds.USUAL)
                        .job()
                        .layout()
                        .ranks())
                .isEqualTo(2);
        assertThatThrownBy(() -> ImportedJob.either("scrip: x", Yaml.Bounds.USUAL))
                .hasMessageContaining("Did you mean");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "#SBATCH -t 12:00|x|walltime=12 min",
                "#SBATCH -t 90|x|walltime=1 h 30 min",
                "#SBATCH -t 2-0|x|walltime=48 h",
                "#SBATCH -t 0:0:1|x|walltime=1 min",
                "#SBATCH -t 0|x|default time",
                "#SBATCH -n 32 --mem-per-cpu=8G|srun x|count=32, ranksPerNode=auto",
                "#SBATCH -n4 -c2|srun x|jobType=mix, count=4, ranksPerNode=auto, threads=2",
                "#SBATCH -N 2-4|srun x|exactly 2 nodes",
                "#SBATCH --mem=0|x|wholeNodes=true",
                "#SBATCH -n 4 --mem=4000|srun x|memory=1000MiB",
                "#SBATCH -c 8|mpirun -n 4 x|count=4, ranksPerNode=auto, threads=2",
                "#SBATCH -n 8|mpiexec -n $((A * 2)) x|mpiexec -n $((A * 2)) x",
                "#SBATCH -n 8|x|No launcher",
                "#SBATCH -n 4 --gpus-per-task=1|srun x|gpusPerNode=4",
                "#SBATCH -N 2 -G 4|srun x|gpusPerNode=2",
                "#SBATCH --gres=gpu:v100|x|gpusPerNode=1, gpuModel=v100",
                "#SBATCH --export=ALL,A=b|x|environment={A=b}",
                "#SBATCH -n2|x=$(mpirun -np 2 y)|x=$($BERTH_LAUNCH y)",
                "#SBATCH -n2|. env.sh; mpirun y|; mpirun y",
                "#SBATCH -n2|srun -l y|schedulerOptions=[--mail-type=NONE]",
                "#SBATCH -C ib&fat --exclusive|x|wholeNodes=true",
                "#SBATCH -C ib&fat|x|features=[ib, fat]",
                "#SBATCH -L abaqus:5 --reservation course|x|schedulerOptions=[--licenses=abaqus:5, --reservation=course]",
                "#SBATCH -d afterok:5|x|in after",
                "#SBATCH --chdir=/scratch/run/|x|workIn=/scratch/run/",
                "#SBATCH -D /scratch -a 1-2|x|cd '/scratch' ",
                "#SBATCH -D run1|x|relative to where",
                "#SBATCH -D /scratch -i in.txt|x|exec < \"in.txt\"",
                "#PBS -d /scratch|x|workIn=/scratch",
                "#$ -wd /scratch|x|workIn=/scratch",
                "#SBATCH --container-image=/images/tools.sqsh|x|container=/images/tools.sqsh",
                "#SBATCH --container=/bundles/tools|x|container=/bundles/tools/rootfs",
                "#SBATCH --container-image=./a.sqsh --container-mounts=/data:/in|x|APPTAINER_BIND=/data:/in",
                "#SBATCH -G 4 --ntasks-per-gpu=2|srun x|count=8",
                "#PBS -l select=1:ncpus=2,place=excl|x|wholeNodes=true",
                "#PBS -l ncpus=6|x|jobType=omp, count=6",
                "#PBS -l nodes=1:ppn=4|x|jobType=omp, count=4",
                "#PBS -l select=1:ncpus=8:mpiprocs=1:ompthreads=1|make -j 8|jobType=omp, count=8",
                "#PBS -l nodes=1:ppn=1,vmem=12gb|x|memory=12GiB",
                "#$ -l gpu=true|x|gpusPerNode=1, output",
                "#$ -l gpu_card=2|x|gpusPerNode=2, output",
                "#SBATCH --gres=gpu:2 --cpus-per-gpu=3 --mem-per-gpu=5G|x|jobType=omp, count=6",
                "#SBATCH --gres=gpu:2 --cpus-per-gpu=3 --mem-per-gpu=5G|x|memory=10GiB, gpusPerNode=2",
                "#SBATCH -t 5|srun --container-image=/images/tools.sqsh x|srun --container-image=/images/tools.sqsh x",
                "#PBS -v A='1,2',B=3|x|environment={A=1,2, B=3}",
                "#SBATCH -J x|module use /a; module load b|stays in the script",
                "#PBS -l select=2:ncpus=8:mpiprocs=2:mem=8gb|mpirun x|count=4, nodes=2, ranksPerNode=2, threads=4",
                "#PBS -l select=1:ncpus=8|x|jobType=omp, count=8",
                "#PBS -l nodes=2:ppn=4:gpus=1,mem=16gb,walltime=90:00|mpirun -np $PBS_NP x|walltime=1 h 30 min, memory=2GiB, gpusPerNode=1",
                "#PBS -S /bin/csh|x $PBS_NODEFILE|'/bin/csh' \"$berth_script\"",
                "#PBS -N a|x $PBS_QUEUE|does not set $PBS_QUEUE",
                "#$ -pe smp 4 -l h_vmem=2G|x -t $NSLOTS|export NSLOTS=$OMP_NUM_THREADS",
                "#$ -pe smp 4|mpirun -np $NSLOTS x|jobType=mpi, count=4, nodes=1",
                "#$ -pe openmpi 16 -l h_rt=3600|mpirun x|jobType=mpi, count=16, ranksPerNode=auto"
            })
    void directivesKeepTheirMeaning(String directive, String command, String part) {
        ImportedJob imported = read(directive + "\n" + command);
        assertThat(imported.job().fields() + " " + imported.notCarried()).contains(part);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "#SBATCH hetjob;line 1: hetjob: a job with parts",
                "#PBS -l select=1:ncpus=1+2:ncpus=4;different sizes",
                "#SBATCH –time=5;long dash",
                "#SBATCH -n $N;not a whole number",
                "#BSUB -n 4;does not read",
                "```;backquotes",
                "&(executable=x;not closed",
                "+(&(executable=x));several jobs",
                "&(count=2);executable: is required"
            })
    void unsupportedJobFileIsRefusedWithTheCause(String start, String message) {
        assertThatThrownBy(() -> read(start + (start.startsWith("#") ? "\nx" : "")))
                .isInstanceOf(InvalidInput.class)
                .hasMessageContaining(message);
    }

    @Test
    void noLocalDiskDoesNotAskForWholeNodes() {
        assertThat(read("#SBATCH --tmp=0\nx").job().fields()).doesNotContainKeys("wholeNodes", "localDisk");
    }

    @Test
    void xrslRunsItsProgramOnce() {
        assertThat(read(XRSL).job().fields())
                .hasToString(
                        "{jobType=mpi, count=4, ranksPerNode=auto, script=chmod u+x -- './run.sh'\n'./run.sh' \"$@\"\n, arguments=[a \"b\", c], environment={A=1}, "
                                + "walltime=1 h 30 min, softenv=[cp2k/8.1], input=[a, {from=https://example.org/b, to=b}, c, run.sh], output=[out]}");
    }

    @Test
    void damagedJobFilesNeverCrashTheImport() {
        Fuzz.run(
                4000,
                List.of(
                        SLURM,
                        XRSL,
                        "#PBS -l select=2:ncpus=8:mpiprocs=2:ngpus=1:mem=8gb,walltime=1:00:00 -t 1-3 -v A=b\nmpirun x",
                        "#$ -pe mpi 4-8 -l h_rt=1::,h_vmem=2G,gpu\nx $NSLOTS"),
                text -> ApiJson.write(ImportAnswers.of(read(text))),
                InvalidInput.class);
    }

    /** The directives of real jobs, which are not part of the project. Their expected values are model-labelled. */
    @TestFactory
    Stream<DynamicTest> realJobFilesMeanWhatIsExpected() throws IOException {
        JsonObject all = Json.parse(
                        Files.exists(REAL_JOB_FILES) ? Files.readString(REAL_JOB_FILES.resolve("expected.json")) : "{}")
                .asJsonObject();
        return all.keySet().stream()
                .map(name -> DynamicTest.dynamicTest(name, () -> {
                    String text = Files.readString(REAL_JOB_FILES.resolve(name));
                    if (text.contains("hetjob")) {
                        assertThatThrownBy(() -> read(text)).hasMessageContaining("different sizes");
                        return;
                    }
                    ImportedJob imported = read(text);
                    Layout layout = imported.job().layout();
                    Requirements needs = imported.job().requirements();
                    JsonObject expected = all.getJsonObject(name);
                    JsonObject actual = Json.object(
                            "ranks",
                            layout.ranks(),
                            "threads",
                            layout.threads(),
                            "walltimeSeconds",
                            needs.walltime(),
                            "memoryPerProcessMiB",
                            needs.memory().map(DataSize::mebibytesUp),
                            "gpusPerNode",
                            Optional.of(needs.gpus().count()).filter(count -> count > 0),
                            "nodes",
                            layout.topology() instanceof Layout.Fixed fixed
                                            && (layout.ranks() > 1 || !expected.isNull("nodes"))
                                    ? Optional.of(fixed.nodes())
                                    : Optional.empty());
                    // A value that the file leaves open has no expected value.
                    Map<String, JsonValue> known = new HashMap<>(expected);
                    known.remove("arrayTasks");
                    assertThat(known).isNotEmpty();
                    assertThat(actual).containsAllEntriesOf(known);
                    assertThat(imported.job().parameters().runs()).hasSize(expected.getInt("arrayTasks", 0));
                }));
    }

    @Test
    void standardInputOfSlurmAndGridEngineBecomesStdin() {
        for (String directive : List.of("#SBATCH -i si.in", "#SBATCH --input=./si.in", "#$ -i :si.in")) {
            assertThat(ImportedJob.from(directive + "\npw.x", name -> false)
                            .job()
                            .fields())
                    .as(directive)
                    .containsEntry("stdin", "si.in")
                    .containsEntry("input", List.of("si.in"));
        }
    }

    @Test
    void standardInputMayDifferByArrayElementOrStayOnTheCluster() {
        JobDescription second = ImportedJob.from("#SBATCH -a 1-2 -i in.%a\npw.x", name -> false)
                .job()
                .runs()
                .get(1);

        assertThat(second.fields())
                .containsEntry("stdin", "in.TASK_ID")
                .containsEntry("input", List.of(Map.of("from", "in.2", "to", "in.TASK_ID")));
        assertThat(ImportedJob.from("#SBATCH -a 1-2 -i /data/$x.%a\npw.x", name -> false)
                        .job()
                        .fields()
                        .get("script"))
                .asString()
                .endsWith("exec < \"/data/\\$x.${TASK_ID}\"\n\npw.x\n");
    }

    @Test
    void pastedCommandsWithoutShebangOrDirectiveAreAScript() {
        assertThat(ImportedJob.either("# my run\nmodule load lammps\necho step: 1", Yaml.Bounds.USUAL)
                        .job()
                        .fields())
                .containsEntry("softenv", List.of("lammps"))
                .containsEntry("script", "# my run\necho step: 1\n");
        assertThatThrownBy(() -> ImportedJob.either("# my run\ntime: 1h", Yaml.Bounds.USUAL))
                .hasMessageContaining("Did you mean \"walltime\"?");
    }

    @Test
    void firstHundredNotesAreGivenAndTheRestAreCounted() {
        List<Message> notes = ImportedJob.from("#SBATCH -p x\n".repeat(500) + "true", name -> false)
                .notCarried();

        assertThat(notes).hasSize(101).last().asString().endsWith("not shown: 401");
    }
}
