package berth.product;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.application.Catalogues;
import berth.application.Refusal;
import berth.application.admin.AuditLog;
import berth.application.admin.CatalogueAdmin;
import berth.application.admin.Operations;
import berth.application.jobs.Jobs;
import berth.application.submit.Planning;
import berth.application.submit.Submissions;
import berth.application.users.UserAdmin;
import berth.description.JobDescription;
import berth.identity.UserStore;
import berth.job.HistoryEntry;
import berth.job.Job;
import berth.job.JobId;
import berth.job.JobRecord;
import berth.job.JobStore;
import berth.job.attempt.Destination;
import berth.placement.Candidate;
import berth.placement.Plan;
import berth.placement.Planner;
import berth.placement.Situation;
import berth.placement.checks.Check;
import berth.scheduler.Launch;
import berth.scheduler.RemoteJob;
import berth.text.Cursor;
import berth.text.Secrets;
import jakarta.ejb.EJBAccessException;
import jakarta.inject.Inject;
import java.io.File;
import java.net.URISyntaxException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.arquillian.junit5.container.annotation.ArquillianTest;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.spec.EnterpriseArchive;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Test;

/** Inside the real EAR: the EJBs themselves decide who may do what. */
@ArquillianTest
class AccessIT {
    @Inject
    Planning planning;

    @Inject
    CatalogueAdmin oversight;

    @Inject
    Operations operations;

    @Inject
    Submissions submissions;

    @Inject
    Jobs jobs;

    @Inject
    UserAdmin people;

    @Inject
    AuditLog audit;

    @Inject
    AsUser asUser;

    @Inject
    JobStore store;

    @Inject
    UserStore users;

    @Inject
    Catalogues catalogues;

    @Deployment
    static EnterpriseArchive product() throws URISyntaxException {
        EnterpriseArchive ear = ShrinkWrap.createFromZipFile(EnterpriseArchive.class, new File("target/berth.ear"));
        File assertj = new File(org.assertj.core.api.Assertions.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        // The real web module is replaced, because its login would keep the test runner out.
        ear.delete("portal-web.war");
        return ear.addAsModule(ShrinkWrap.create(WebArchive.class, "portal-web.war")
                .addClasses(AccessIT.class, AsUser.class, NoLogin.class)
                .addAsLibrary(assertj));
    }

    @Test
    void callerWithNoRoleIsRefusedEverythingButHealth() {
        assertThat(planning.readiness().isReady()).isTrue();
        assertThatThrownBy(planning::catalogue).isInstanceOf(EJBAccessException.class);
        assertThatThrownBy(submissions::newUpload).isInstanceOf(EJBAccessException.class);
        assertThatThrownBy(() -> jobs.cancel(new JobId("any"))).isInstanceOf(EJBAccessException.class);
    }

    @Test
    void thisMachineAndTheSourcesAreForAdminsOnly() {
        Plan plan = asUser.call(() -> planning.plan(JobDescription.parse("executable: id")));
        assertThat(plan.chosen()).isEmpty();
        assertThat(plan.candidates().get(0).failedChecks())
                .extracting(Check::requirement)
                .containsExactly("access");
        List<Runnable> ways = List.of(
                operations::stuck,
                people::all,
                () -> people.create("mine", true),
                () -> people.assign("admin", "local", "x"),
                () -> audit.page(AuditLog.search(name -> "", ZoneOffset.UTC), 1),
                operations::metrics,
                () -> operations.giveUp(new JobId("any")),
                () -> operations.jobs(Optional.empty(), Cursor.NEWEST, 1),
                oversight::sources,
                oversight::findings,
                oversight::pauses,
                () -> oversight.directory("local"),
                () -> oversight.refresh("local"),
                () -> oversight.pause("local/default", "mine"),
                () -> oversight.resume("local/default"));
        ways.forEach(way -> assertThatThrownBy(() -> asUser.call(() -> {
                    way.run();
                    return true;
                }))
                .isInstanceOf(EJBAccessException.class));
    }

    @Test
    void anotherUsersJobDoesNotExist() {
        Plan plan = new Planner(catalogues.current().orElseThrow(), Situation.offline(Instant.now()))
                .plan(JobDescription.parse("executable: id"));
        Candidate place = plan.chosen().orElseThrow();
        RemoteJob remoteJob = new RemoteJob(
                Secrets.random(10),
                Secrets.random(20),
                "area",
                Optional.empty(),
                place.reservation().orElseThrow(),
                false);
        Launch launch = new Launch(remoteJob, plan.job(), place);
        Job job = new Job(
                new HistoryEntry.Request(users.named("admin").orElseThrow().id(), Optional.empty(), ""),
                launch,
                new Destination(launch, "account", false),
                new Job.Staging(0, false),
                Instant.now());
        job.requestCancel(Instant.now());
        store.add(job, new JobRecord(job.id(), plan, ""));

        String id = job.id();
        assertThat(store.find(id)).isPresent();
        List<Supplier<Object>> ways = List.of(
                () -> jobs.find(new JobId(id)),
                () -> jobs.events(new JobId(id)),
                () -> jobs.record(new JobId(id)),
                () -> jobs.cancel(new JobId(id)),
                () -> jobs.fetchAgain(new JobId(id)),
                () -> submissions.alternative(new JobId(id), Optional.empty()),
                () -> jobs.files(new JobId(id)),
                () -> jobs.deleteFiles(new JobId(id)),
                () -> jobs.file(new JobId(id), "stdout.txt"));
        ways.forEach(way -> assertThatThrownBy(() -> asUser.call(way))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("no job"));
        assertThat(asUser.call(() -> jobs.list(Jobs.Filter.of(name -> ""), Optional.empty(), Cursor.NEWEST, 10))
                        .jobs())
                .isEmpty();
    }
}
