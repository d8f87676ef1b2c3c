package berth.persistence;

import static org.assertj.core.api.Assertions.assertThat;

import berth.cluster.ClusterLogin;
import berth.job.JobStore;
import berth.persistence.schema.Database;
import berth.settings.Home;
import berth.settings.Settings;
import berth.support.ReleasedHome;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqliteQueryPlansTest {
    @Test
    void dispatchNeverReadsTheFinishedJobs(@TempDir Path directory) throws Exception {
        Home home = new Home(ReleasedHome.unpack(directory));
        Files.delete(home.settingsFile());
        Database database = new Database(home, Settings.load(home));
        database.prepare();
        try (TestDatabase stores = new TestDatabase(database.url())) {
            JobStore jobs = stores.jobs();
            Instant later = Instant.now().plus(Duration.ofDays(1));
            ClusterLogin personal =
                    jobs.find(ReleasedHome.job("staging-in")).orElseThrow().login();
            for (ClusterLogin login : List.of(ClusterLogin.shared("alpha"), personal)) {
                Stream.of(JobStore.Work.values()).forEach(work -> jobs.lease(login, work, 10, "holder", later, later));
                jobs.tracked(login);
                jobs.newestTracked(login, 10);
                jobs.abandoned(login);
                jobs.unmeasured(login, 10);
                jobs.expired(login, later, later, 10);
            }
            jobs.possiblyStuck(Set.of("alpha"), Set.of("waiting.fetch"));
            jobs.oldestUnsubmitted();
            jobs.unsubmittedOf("owner");
            stores.dueWork().dueSteps("alpha", later);
            stores.dueWork().withExpiredDirectories("alpha", later, later);
            jobs.load();
            jobs.unfinishedOf(personal.person().orElseThrow().userId());
            jobs.bytesOf("owner");
            stores.sweeps().openSweeps();
            stores.sweeps().held();

            assertThat(stores.queryPlans()).hasSizeGreaterThan(20).allSatisfy((query, plan) -> {
                assertThat(plan).as(query).doesNotContainPattern("SCAN j|job_history |job_listed");
                assertThat(plan.contains("job_held")).as("%s%n%s", query, plan).isEqualTo(query.contains("held=1"));
                if (query.contains("directory='PRESENT'")) {
                    assertThat(plan).as(query).contains("job_retention");
                }
            });
        }
    }
}
