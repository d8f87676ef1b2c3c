package berth.product.container;

import static berth.product.container.Container.await;
import static berth.product.container.Container.bean;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.application.AuditRecorder;
import berth.application.Refusal;
import berth.application.Transactions;
import berth.application.admin.CatalogueAdmin;
import berth.application.jobs.History;
import berth.application.jobs.Jobs;
import berth.application.projects.Projects;
import berth.application.submit.Moves;
import berth.application.submit.Templates;
import berth.application.users.Profile;
import berth.application.users.UserAdmin;
import berth.audit.AuditEvent;
import berth.identity.UserStore;
import berth.job.JobId;
import berth.job.JobState;
import berth.job.files.JobFiles;
import berth.product.container.ejbjar.EntryProbe;
import berth.product.container.ejbjar.FakeScheduler;
import berth.product.container.ejbjar.RemoteCalls;
import berth.text.InvalidInput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Checks the rules about transactions in {@code docs/architecture.md}. */
public interface TransactionTests {
    @Test
    default void noBusinessMethodRunsInATransactionThatCouldSpanARemoteCall() {
        Person admin = Person.newAdmin();

        List<String> inTransaction = bean(Transactions.class)
                .inOne(() -> BusinessMethod.all().stream()
                        .filter(method -> admin.as(method::probe) != EntryProbe.Entry.WITHOUT_TRANSACTION)
                        .map(BusinessMethod::name)
                        .toList());

        // These two are called within audited changes, and only ask the container.
        assertThat(inTransaction).containsExactlyInAnyOrder("Caller.id", "Caller.isAdmin");
    }

    @Test
    default void noTransactionIsOpenDuringARemoteCall() {
        Person user = Person.newUser();
        JobId running = user.submit("name: " + FakeScheduler.RUNNING);
        JobId waiting = user.queued("queue: alpha");
        JobId done = user.finished("queue: alpha");
        await(() -> user.job(running).state(), JobState.RUNNING::equals);

        user.run(Jobs.class, jobs -> jobs.workFiles(running));
        user.run(Moves.class, moves -> moves.move(waiting, Optional.of("beta")));
        user.run(Jobs.class, jobs -> jobs.cancel(waiting));
        await(() -> user.job(waiting).state(), JobState.CANCELLED::equals);
        user.run(History.class, history -> history.delete(done));

        assertThat(RemoteCalls.all())
                .contains("area", "reports", "submit", "observe", "files", "seal", "cancel", "fetch");
        assertThat(RemoteCalls.madeInTransaction()).isEmpty();
    }

    @Test
    default void readingAJobDoesNotWaitForATransactionThatWrites() throws Exception {
        Person owner = Person.newUser();
        Person colleague = Person.newUser();
        JobId job = owner.finished("project: " + owner.newProject(colleague));
        Transactions transactions = bean(Transactions.class);
        CountDownLatch begun = new CountDownLatch(1);
        CountDownLatch read = new CountDownLatch(1);
        FutureTask<Boolean> readWhileOpen = new FutureTask<>(() -> transactions.inOne(() -> {
            begun.countDown();
            try {
                return read.await(1, TimeUnit.MINUTES);
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }));
        new Thread(readWhileOpen).start();
        await(begun::getCount, count -> count == 0);

        for (Person reader : List.of(owner, colleague)) {
            reader.run(Jobs.class, jobs -> jobs.details(job));
            reader.history("");
        }
        read.countDown();

        assertThat(readWhileOpen.get()).isTrue();
    }

    @Test
    default void eachChangeCommitsWithItsAuditEventOrNotAtAll() {
        Person user = Person.newUser();
        Person other = Person.newUser();
        Person admin = Person.newAdmin();
        JobId toMove = user.queued("queue: alpha");
        JobId toCancel = user.queued("queue: alpha");
        JobId done = user.finished("queue: alpha");
        String project = user.newProject();
        String template = "{title: t, job: {executable: id}}";

        assertAtomic("job-submit", user, user, () -> user.submit("queue: alpha"));
        assertAtomic(
                "job-move", user, user, () -> user.run(Moves.class, moves -> moves.move(toMove, Optional.of("beta"))));
        await(() -> user.job(toMove).cluster(), "beta"::equals);
        assertAtomic("job-cancel", user, user, () -> user.run(Jobs.class, jobs -> jobs.cancel(toCancel)));
        assertAtomic(
                "job-share", user, user, () -> user.run(Projects.class, projects -> projects.share(done, project)));
        assertAtomic("job-delete-files", user, user, () -> user.run(Jobs.class, jobs -> jobs.deleteFiles(done)));
        assertAtomic("job-delete", user, user, () -> user.run(History.class, history -> history.delete(done)));
        assertAtomic("project-change", user, user, user::newProject);
        assertAtomic(
                "project-change",
                user,
                user,
                () -> user.run(Projects.class, projects -> projects.addMember(project, other.name())));
        assertAtomic(
                "project-change",
                user,
                user,
                () -> user.run(Projects.class, projects -> projects.removeMember(project, other.name())));
        assertAtomic(
                "project-change", user, user, () -> user.run(Projects.class, projects -> projects.delete(project)));
        assertAtomic(
                "token-create", user, user, () -> user.run(Profile.class, profile -> profile.createToken("t", "1h")));
        assertAtomic(
                "token-revoke",
                user,
                user,
                () -> user.run(
                        Profile.class,
                        profile -> profile.revokeToken(profile.tokens().get(0).id())));
        assertAtomic(
                "template-share",
                admin,
                user,
                () -> admin.run(Templates.class, templates -> templates.save(Optional.empty(), template, true)));
        assertAtomic(
                "queue-pause",
                admin,
                user,
                () -> admin.run(CatalogueAdmin.class, queues -> queues.pause("beta/gpu", "repairs")));
        assertAtomic(
                "queue-resume",
                admin,
                user,
                () -> admin.run(CatalogueAdmin.class, queues -> queues.resume("beta/gpu")));
        assertAtomic(
                "user-create",
                admin,
                user,
                () -> admin.run(UserAdmin.class, users -> users.create(other.name() + "-twin", false)));
        assertAtomic(
                "password-reset",
                admin,
                user,
                () -> admin.run(UserAdmin.class, users -> users.resetPassword(other.name())));
        UserAdmin.Change disabling = new UserAdmin.Change(Optional.empty(), Optional.of(true), Optional.empty());
        assertAtomic(
                "user-change",
                admin,
                user,
                () -> admin.run(UserAdmin.class, users -> users.change(other.name(), disabling)));
    }

    /** Makes the request while the database refuses audit events, and then again. */
    private static void assertAtomic(String action, Person actor, Person ownerOfJobs, Runnable request) {
        Map<String, List<String>> before = StoredState.snapshot(ownerOfJobs);
        int events = actor.auditEvents().size();
        StoredState.execute(
                "create trigger no_audit before insert on audit_event begin select raise(abort, 'no audit'); end");
        try {
            assertThatThrownBy(request::run, action).hasStackTraceContaining("no audit");
        } finally {
            StoredState.execute("drop trigger no_audit");
        }
        assertThat(StoredState.snapshot(ownerOfJobs))
                .as("after a failed " + action)
                .isEqualTo(before);

        request.run();

        Map<String, List<String>> after = StoredState.snapshot(ownerOfJobs);
        after.remove("audit_event");
        before.remove("audit_event");
        assertThat(after).as("after " + action).isNotEqualTo(before);
        assertThat(actor.auditEvents())
                .hasSize(events + 1)
                .first()
                .extracting(AuditEvent::action)
                .isEqualTo(action);
    }

    @Test
    default void failureAfterTheAuditEventRollsBackBothAlsoFromANestedChange() {
        Person user = Person.newUser();
        Map<String, List<String>> before = StoredState.snapshot(user);
        Refusal refusal = new Refusal(Refusal.Kind.CONFLICT, "refusal.not-done");

        assertThatThrownBy(() -> user.run(
                        AuditRecorder.class,
                        audit -> audit.runAudited(() -> {
                            audit.runAudited(() -> {
                                bean(UserStore.class).update(user.user().id(), current -> current.makeAdmin(true));
                                audit.recordChange(AuditEvent.Action.USER_CHANGE, user.name(), "");
                            });
                            assertThat(user.auditEvents()).hasSize(1);
                            throw refusal;
                        })))
                .isSameAs(refusal);

        assertThat(StoredState.snapshot(user)).isEqualTo(before);
    }

    @Test
    default void recordChangeRefusesToRunOutsideAnAuditedChange() {
        Person user = Person.newUser();
        Consumer<AuditRecorder> recording = audit -> audit.recordChange(AuditEvent.Action.USER_CHANGE, user.name(), "");

        user.run(AuditRecorder.class, audit -> audit.runAudited(() -> recording.accept(audit)));
        assertThatThrownBy(() -> user.run(AuditRecorder.class, recording)).isInstanceOf(IllegalStateException.class);

        assertThat(user.auditEvents()).hasSize(1);
    }

    @Test
    default void refusedRequestLeavesNoRowAndNoJobDirectory() throws IOException {
        Person user = Person.newUser();
        Person admin = Person.newAdmin();
        JobId waiting = user.queued("queue: alpha/long, walltime: 40h");
        String project = admin.newProject();
        user.run(Profile.class, profile -> profile.createToken("taken", "1h"));
        Map<String, List<String>> before = StoredState.snapshot(user);
        List<Path> directories = jobDirectories();
        List<Runnable> requests = List.of(
                () -> user.submit("walltime: 100h, queue: alpha"),
                () -> user.submit("walltime: '{{t}}', parameters: {t: [1h, 100h]}, queue: alpha"),
                () -> user.submit("after: nosuchjob0"),
                () -> user.submit("project: " + project),
                () -> user.run(Moves.class, moves -> moves.move(waiting, Optional.empty())),
                () -> user.run(History.class, history -> history.delete(waiting)),
                () -> user.run(Jobs.class, jobs -> jobs.deleteFiles(waiting)),
                () -> user.run(Projects.class, projects -> projects.share(waiting, project)),
                () -> user.run(Projects.class, projects -> projects.create(project)),
                () -> user.run(Profile.class, profile -> profile.createToken("taken", "1h")),
                () -> admin.run(UserAdmin.class, users -> users.create(user.name(), true)),
                () -> admin.run(UserAdmin.class, users -> users.revokeToken(user.name(), "none")));

        for (Runnable request : requests) {
            String which = "request " + requests.indexOf(request);
            assertThatThrownBy(request::run, which).isInstanceOfAny(Refusal.class, InvalidInput.class);
            assertThat(StoredState.snapshot(user)).as(which).isEqualTo(before);
            assertThat(jobDirectories()).as(which).isSubsetOf(directories);
        }
    }

    private static List<Path> jobDirectories() throws IOException {
        try (Stream<Path> all = Files.list(bean(JobFiles.class).root())) {
            return all.toList();
        }
    }
}
