package berth.application;

import static org.assertj.core.api.Assertions.assertThat;

import berth.identity.Caller;
import berth.identity.User;
import berth.job.HistoryEntry;
import berth.job.JobId;
import berth.persistence.TestDatabase;
import berth.text.Cursor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobAccessTest {
    private static final TestDatabase DATABASE = new TestDatabase();

    private TestPortal portal;
    private JobAccess access;
    private Caller caller;
    private User owner;
    private JobId id;

    @BeforeEach
    void submitAJob(@TempDir Path home) throws IOException {
        portal = new TestPortal(DATABASE, home, DATABASE.transactions());
        access = portal.beans.get(JobAccess.class);
        caller = portal.beans.get(Caller.class);
        owner = portal.newUser(false);
        id = portal.submit(owner, "executable: id").jobId();
    }

    @AfterAll
    static void closeDatabase() {
        DATABASE.close();
    }

    @ParameterizedTest
    @CsvSource({"READ, allowed", "CONTROL, allowed", "EDIT, FORBIDDEN", "REUSE, FORBIDDEN"})
    void ownerMayDoAllAnAdminSomeAndOthersFindNoJob(Permission what, String forAdmin) {
        assertThat(outcomeFor(owner, what)).isEqualTo("allowed");
        assertThat(outcomeFor(portal.newUser(true), what)).isEqualTo(forAdmin);
        assertThat(outcomeFor(portal.newUser(false), what)).isEqualTo("NOT_FOUND");
    }

    private String outcomeFor(User user, Permission what) {
        portal.signIn(user);
        try {
            assertThat(access.require(caller, id, what).jobId()).isEqualTo(id);
            return "allowed";
        } catch (Refusal e) {
            return e.kind().name();
        }
    }

    @Test
    void onlyAnAdminsReadsAreAuditedAndRepeatedOnesOnce() {
        User admin = portal.newUser(true);
        for (User reader : List.of(owner, admin, admin)) {
            portal.signIn(reader);
            access.require(caller, id, Permission.READ);
            access.requireDownload(caller, id, "stdout.txt");
        }

        assertThat(portal.auditOf(id.value()))
                .hasSize(3)
                .startsWith(
                        "job-download by %s: of %s: stdout.txt".formatted(admin.name(), owner.name()),
                        "job-view by %s: of %s".formatted(admin.name(), owner.name()));
    }

    @Test
    void onlyTheAdminsListHasOtherUsersJobs() {
        assertThat(idsIn(access.visibleTo(caller))).containsExactly(id);

        portal.signIn(portal.newUser(true));
        assertThat(idsIn(access.visibleTo(caller))).isEmpty();
        assertThat(idsIn(access.administeredBy(caller))).contains(id);

        portal.signIn(portal.newUser(false));
        assertThat(idsIn(access.administeredBy(caller))).isEmpty();
        assertThat(access.find(access.visibleTo(caller), id)).isEmpty();
    }

    private static List<JobId> idsIn(JobAccess.Scope scope) {
        return DATABASE
                .jobs()
                .search(scope.search(Set.of(), Optional.empty(), Optional.empty(), Cursor.NEWEST, 100))
                .stream()
                .map(HistoryEntry::jobId)
                .toList();
    }
}
