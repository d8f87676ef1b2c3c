package berth.product;

import static org.assertj.core.api.Assertions.assertThat;

import berth.product.support.Portal;
import berth.support.TestBed;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A portal in front of the test bed's Grid Engine, with no overrides. */
class GridEngineIT extends QsubContract {
    @BeforeAll
    void start(@TempDir Path home) throws IOException {
        TestBed.requireGridEngine();
        start(
                home,
                "gridengine",
                URI.create("ssh://berthtest1@127.0.0.1:2208"),
                TestBed.DIRECTORY.resolve("keys/berthtest1"),
                TestBed.DIRECTORY.resolve("keys/known_hosts"));
    }

    @Override
    String grantedCores() {
        return "echo $NSLOTS";
    }

    @Override
    List<String> scriptsToImport() {
        String head = "#!/bin/bash\n#$ -S /bin/bash -cwd -N named -l h_rt=0:5:0\n";
        return List.of(
                head + "#$ -pe smp 3\necho $JOB_NAME $NSLOTS $NHOSTS $SGE_TASK_ID >$SGE_O_WORKDIR/result\n",
                head + "#$ -t 2-6:2\necho $SGE_TASK_ID of $SGE_TASK_LAST by $SGE_TASK_STEPSIZE >result.$SGE_TASK_ID\n",
                head
                        + "#$ -pe mpi 10\nmodule load base openmpi\ntest -n \"$JOB_ID\"\nmpirun -np $NSLOTS probe-openmpi | cut -d ' ' -f 2-4 >result\n");
    }

    @Test
    void planRefusesWhatNoAllocationRuleOrResourceGives() throws Exception {
        Map<String, String> refusals = Map.of(
                "jobType: mpi, count: 6, nodes: 2", "gives 3 slots on each node",
                "jobType: mpi, count: 4, nodes: 2, gpusPerNode: 1", "first node of a job only",
                "qos: high", "no way to ask for");
        for (Map.Entry<String, String> each : refusals.entrySet()) {
            JsonObject plan =
                    Portal.json(portal().post("/plans", "{queue: delta, script: x, " + each.getKey() + "}"), 200);
            assertThat(plan.isNull("chosen")).isTrue();
            assertThat(plan.toString()).contains(each.getValue());
        }
        Portal.polling()
                .until(
                        () -> portal().post(
                                        "/plans?ask=true",
                                        "{queue: delta, script: x, schedulerOptions: [-l nonsense=1]}")
                                .body(),
                        plan -> plan.contains("unknown resource"));
    }

    @Test
    void memoryCountsForEachSlotAndItsLimitIsToldFromThatOnTime() throws Exception {
        String limits = submit(
                "jobType: omp\ncount: 4\nmemory: 2G\ngpusPerNode: 1\nscript: ulimit -v; grep -o 'gpu=.' $JOB_SCRIPT");
        String hungry = submit(
                "memory: 300M\nwalltime: 10m\nscript: for n in 1 2 3; do python3 -c 'import time; a = bytearray(200 << 20); time.sleep(300)' & done; wait");
        String deleted = submit("script: echo started; sleep 300");
        portal().awaitOutput(deleted, "started");
        onCluster("qdel " + portal().job(deleted).getString("schedulerId"));

        portal().ended(limits, "succeeded");
        assertThat(portal().file(limits, "stdout.txt")).isEqualTo(2 * 1024 * 1024 + "\ngpu=1\n");
        assertThat(portal().ended(hungry, "failed").getString("reasonCode")).isEqualTo("out-of-memory");
        assertThat(portal().ended(deleted, "cancelled").getString("reasonCode")).isEqualTo("cancelled-on-cluster");
    }

    @Test
    void runsOverTheSubmitLimitWaitAndThenRun() throws Exception {
        TestBed.gridEngine("max-jobs", "2").ok();
        try {
            String sweep =
                    submit("walltime: 5m\nparameters: {n: 1..2}\nscript: until [ -e ~/chaos/go ]; do sleep 1; done");
            portal().awaitJob(sweep, job -> job.getString("state").equals("running"));
            String second = submit("walltime: 5m\nscript: until [ -e ~/chaos/go ]; do sleep 1; done");
            portal().awaitJob(second, job -> job.getString("state").equals("running"));
            String third = submit("walltime: 5m\nscript: echo third");
            portal().awaitJob(third, job -> job.getString("waitingFor", "").equals("submit-limit"));
            onCluster("touch ~/chaos/go");
            for (String id : List.of(sweep, second, third)) {
                portal().ended(id, "succeeded");
            }
        } finally {
            TestBed.gridEngine("max-jobs", "0").ok();
        }
    }
}
