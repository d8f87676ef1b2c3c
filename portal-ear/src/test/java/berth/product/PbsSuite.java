package berth.product;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** A portal in front of any PBS cluster. Debian has no PBS server, so this runs only by name, as {@code docs/testing.md} shows. */
class PbsSuite extends QsubContract {
    private static String property(String name) {
        return Objects.requireNonNull(System.getProperty(name), "-D" + name);
    }

    @BeforeAll
    void start(@TempDir Path home) throws IOException {
        start(
                home,
                "pbs",
                URI.create("ssh://" + property("pbs")),
                Path.of(property("pbs.keyFile")),
                Path.of(property("pbs.knownHosts")));
    }

    @Override
    String grantedCores() {
        return "qstat -f $PBS_JOBID | sed -n 's/.*Resource_List.ncpus = //p'";
    }

    @Override
    List<String> scriptsToImport() {
        String head = "#!/bin/bash\n#PBS -N named\n#PBS -l walltime=00:05:00\n";
        return List.of(
                head
                        + "#PBS -l select=1:ncpus=3:ompthreads=3:mem=1gb\ncd $PBS_O_WORKDIR\necho $PBS_JOBNAME $NCPUS $OMP_NUM_THREADS >result\n",
                head + "#PBS -J 2-6:2\ncd $PBS_O_WORKDIR\necho $PBS_ARRAY_INDEX >result.$PBS_ARRAY_INDEX\n",
                head
                        + "#PBS -l select=2:ncpus=2:mpiprocs=2\n#PBS -l place=scatter\ncd $PBS_O_WORKDIR\ntest -n \"$PBS_JOBID\"\nsort $PBS_NODEFILE | uniq -c | awk '{print $1}' >result\n");
    }
}
