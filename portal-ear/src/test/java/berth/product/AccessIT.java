package berth.product;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.application.AuditLog;
import berth.application.Jobs;
import berth.application.Operations;
import berth.application.Oversight;
import berth.application.People;
import berth.application.Planning;
import berth.application.Refusal;
import berth.application.Site;
import berth.application.Submissions;
import berth.description.JobDescription;
import berth.dispatch.Job;
import berth.dispatch.JobRecord;
import berth.dispatch.JobStore;
import berth.identity.UserStore;
import berth.placement.Candidate;
import berth.placement.Check;
import berth.placement.Plan;
import berth.placement.Planner;
import berth.placement.Situation;
import berth.scheduler.Launch;
import berth.scheduler.Ticket;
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
    Oversight oversight;

    @Inject
    Operations operations;

    @Inject
    Submissions submissions;

    @Inject
    Jobs jobs;

    @Inject
    People people;

    @Inject
    AuditLog audit;

    @Inject
    AsUser asUser;

    @Inject
    JobStore store;

    @Inject
    UserStore users;

    @Inject
    Site site;

    @Deployment
    static EnterpriseArchive product() throws URISyntaxException {
        EnterpriseArchive ear = ShrinkWrap.createFromZipFile(EnterpriseArchive.class, new File("target/berth.ear"));
        File assertj = new File(org.assertj.core.api.Assertions.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        // In the place of the real web module, whose login would keep the test runner out.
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
        assertThatThrownBy(() -> jobs.cancel("any")).isInstanceOf(EJBAccessException.class);
    }

    @Test
    void thisMachineAndTheSourcesAreForAdminsOnly() {
        Plan plan = asUser.call(() -> planning.plan(JobDescription.parse("executable: id")));
        assertThat(plan.chosen()).isEmpty();
        assertThat(plan.candidates().get(0).obstacles())
                .extracting(Check::requirement)
                .containsExactly("access");
        List<Runnable> ways = List.of(
                operations::stuck,
                people::all,
                () -> people.create("mine", true),
                () -> people.assign("admin", "local", "x"),
                () -> audit.page(AuditLog.search(name -> "", ZoneOffset.UTC), 1),
                operations::metrics,
                () -> operations.giveUp("any"),
                () -> operations.jobs(Optional.empty(), Optional.empty(), 1),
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
        Plan plan = new Planner(site.catalogue().orElseThrow(), Situation.offline(Instant.now()))
                .plan(JobDescription.parse("executable: id"));
        Candidate place = plan.chosen().orElseThrow();
        Ticket ticket = new Ticket(
                Secrets.random(10),
                Secrets.random(20),
                "area",
                Optional.empty(),
                place.reservation().orElseThrow(),
                false);
        Job job = new Job(
                new Job.Request(users.named("admin").orElseThrow().id(), Optional.empty(), ""),
                new Launch(ticket, plan.job(), place),
                new Job.Passage("account", false, 0, false),
                Instant.now());
        job.requestCancel(Instant.now());
        store.add(job, new JobRecord(job.id(), plan, ""));

        String id = job.id();
        assertThat(store.find(id)).isPresent();
        List<Supplier<Object>> ways = List.of(
                () -> jobs.find(id),
                () -> jobs.events(id),
                () -> jobs.record(id),
                () -> jobs.cancel(id),
                () -> jobs.fetchAgain(id),
                () -> submissions.alternative(id, Optional.empty()),
                () -> jobs.files(id),
                () -> jobs.deleteFiles(id),
                () -> jobs.file(id, "stdout.txt"));
        ways.forEach(way -> assertThatThrownBy(() -> asUser.call(way))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("no job"));
        assertThat(asUser.call(() -> jobs.list(Jobs.Filter.of(name -> ""), Optional.empty(), Optional.empty(), 10))
                        .jobs())
                .isEmpty();
    }
}
