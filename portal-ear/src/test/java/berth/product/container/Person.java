package berth.product.container;

import static berth.product.container.Container.await;
import static berth.product.container.Container.bean;

import berth.application.Catalogues;
import berth.application.admin.AuditLog;
import berth.application.files.Upload;
import berth.application.jobs.Jobs;
import berth.application.projects.Projects;
import berth.application.submit.Submissions;
import berth.audit.AuditEvent;
import berth.audit.AuditStore;
import berth.description.JobDescription;
import berth.identity.User;
import berth.identity.UserStore;
import berth.job.HistoryEntry;
import berth.job.JobId;
import berth.job.JobState;
import berth.job.Outputs;
import berth.product.container.ejbjar.FakeScheduler;
import berth.text.Cursor;
import berth.text.Secrets;
import java.io.ByteArrayInputStream;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.wildfly.security.auth.server.SecurityDomain;
import org.wildfly.security.authz.RoleMapper;
import org.wildfly.security.authz.Roles;

/** A new user, whom the container knows as the caller in the same way as after a sign-in. */
record Person(User user) {
    static Person newUser() {
        return create(false);
    }

    static Person newAdmin() {
        return create(true);
    }

    private static Person create(boolean admin) {
        await(
                () -> bean(Catalogues.class).current(),
                current -> current.filter(all -> !all.named("alpha").isEmpty()).isPresent());
        User user = new User("u" + Secrets.random(8), admin, Instant.now());
        bean(UserStore.class).add(user);
        return new Person(user);
    }

    String name() {
        return user.name();
    }

    <T> T as(Supplier<T> action) {
        return SecurityDomain.getCurrent()
                .createAdHocIdentity(user.id())
                .withRoleMapper("ejb", RoleMapper.constant(Roles.fromSet(user.roles())))
                .runAsSupplier(action);
    }

    <B, T> T get(Class<B> ejb, Function<B, T> call) {
        return as(() -> call.apply(bean(ejb)));
    }

    <B> void run(Class<B> ejb, Consumer<B> call) {
        as(() -> {
            call.accept(bean(ejb));
            return true;
        });
    }

    /** @param fields those of the description besides its program */
    JobId submit(String fields) {
        return get(Submissions.class, submissions -> {
            try (Upload upload = submissions.newUpload()) {
                upload.add("in.txt", new ByteArrayInputStream(new byte[1]));
                return submissions
                        .submit(
                                JobDescription.parse("{executable: id, input: in.txt, " + fields + "}"),
                                upload,
                                Optional.empty(),
                                Optional.empty())
                        .jobId();
            }
        });
    }

    /** Submits a job, and waits until its scheduler has it. */
    JobId queued(String fields) {
        JobId id = submit(fields);
        await(() -> job(id).state(), JobState.QUEUED::equals);
        return id;
    }

    /** Submits a job, and waits until it has ended and its outputs are back. */
    JobId finished(String fields) {
        JobId id = submit("name: " + FakeScheduler.SUCCEEDING + ", " + fields);
        await(() -> job(id), job -> job.state() == JobState.SUCCEEDED && job.outputs() == Outputs.COMPLETE);
        return id;
    }

    HistoryEntry job(JobId id) {
        return get(Jobs.class, jobs -> jobs.find(id));
    }

    /** @param project empty text for the user's own history */
    List<HistoryEntry> history(String project) {
        Jobs.Filter filter = Jobs.Filter.of(name -> name.equals("project") ? project : "");
        return get(Jobs.class, jobs -> jobs.list(filter, Optional.empty(), Cursor.NEWEST, 100))
                .jobs();
    }

    /** Makes a project with these further members, and returns its name. */
    String newProject(Person... members) {
        String project = get(Projects.class, projects -> projects.create("p" + Secrets.random(8)))
                .name();
        Stream.of(members)
                .forEach(member -> run(Projects.class, projects -> projects.addMember(project, member.name())));
        return project;
    }

    /** Returns what this user has done, the newest first. */
    List<AuditEvent> auditEvents() {
        return bean(AuditStore.class)
                .search(AuditLog.search(key -> key.equals("user") ? name() : "", ZoneOffset.UTC), 1000);
    }
}
