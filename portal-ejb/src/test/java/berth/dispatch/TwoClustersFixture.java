package berth.dispatch;

import berth.application.jobs.Jobs;
import berth.job.HistoryEntry;
import berth.job.JobId;
import berth.persistence.TestDatabase;
import berth.text.Cursor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a new user and two clusters, on the database of the subclass. */
abstract class TwoClustersFixture {
    static final String ALL_BUT_TWO = "echo $N > out; [ $N != 2 ] || [ -e mended ]";

    @TempDir
    Path directory;

    TwoClusters twoClusters;
    TestUser testUser;

    abstract TestDatabase database();

    @BeforeEach
    void open() {
        twoClusters = new TwoClusters(database(), directory);
        testUser = twoClusters.testUser;
    }

    @AfterEach
    void close() {
        testUser.history().stream().map(JobId::new).forEach(testUser.get(Jobs.class)::cancel);
        twoClusters.close();
    }

    String job(TestCluster on, String script, String fields) throws IOException {
        return testUser.submit(on, twoClusters.script(script) + ", " + fields);
    }

    String sweep(String script) throws IOException {
        return job(twoClusters.alpha, script, "parameters: {N: 1..3}, output: out");
    }

    List<String> ids(String sweep) {
        return testUser.runs(sweep).stream().map(HistoryEntry::id).toList();
    }

    List<String> found(Map<String, String> filter) {
        return testUser
                .get(Jobs.class)
                .list(Jobs.Filter.of(name -> filter.getOrDefault(name, "")), Optional.empty(), Cursor.NEWEST, 10)
                .jobs()
                .stream()
                .map(HistoryEntry::id)
                .toList();
    }
}
