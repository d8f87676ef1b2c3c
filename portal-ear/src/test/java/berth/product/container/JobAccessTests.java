package berth.product.container;

import static berth.product.container.Container.bean;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.application.Refusal;
import berth.application.files.Series;
import berth.application.files.Upload;
import berth.application.projects.Projects;
import berth.application.results.Results;
import berth.application.submit.Repeat;
import berth.application.submit.Submissions;
import berth.audit.AuditEvent;
import berth.description.JobDescription;
import berth.job.HistoryEntry;
import berth.job.JobId;
import berth.job.sweep.SweepStore;
import berth.product.container.ejbjar.EntryProbe;
import berth.text.InvalidInput;
import berth.text.Message;
import berth.text.format.YamlNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Checks what strangers, the members of a project and admins may do with a user's job. */
public interface JobAccessTests {
    /** The methods that change a job, or open what is only its owner's. */
    List<String> OWNER_ONLY = List.of(
            "History.delete",
            "History.remark",
            "Jobs.own",
            "Moves.bestOther",
            "Moves.move",
            "Projects.share",
            "Repeats.extend",
            "Results.change",
            "Sessions.open",
            "Sessions.status");

    @Test
    default void anotherUsersJobDoesNotExistForAnyMethod() {
        Person owner = Person.newUser();
        Person stranger = Person.newUser();
        JobId id = owner.submit("project: " + owner.newProject());

        assertThat(refusals(stranger, id))
                .isNotEmpty()
                .allSatisfy((method, refusal) -> assertThat(refusal).as(method).isEqualTo("no job"));
        assertThat(stranger.history("")).isEmpty();
    }

    @Test
    default void memberOfAProjectMayReadAndRepeatItsJobsButChangeNone() {
        Person owner = Person.newUser();
        Person member = Person.newUser();
        String project = owner.newProject(member);
        JobId shared = owner.finished("project: " + project);
        JobId unshared = owner.submit("name: unshared");

        assertThat(member.history(project)).extracting(HistoryEntry::jobId).containsExactly(shared);
        assertThat(member.history("")).isEmpty();
        assertDoesNotExist(member, unshared);
        assertForbiddenBesidesOwnerOnly(
                member,
                shared,
                "Jobs.cancel",
                "Jobs.deleteFiles",
                "Jobs.fetchAgain",
                "Submissions.replan",
                "UnfetchedFiles.fetch",
                "UnfetchedFiles.list");
        assertThat(member.history(""))
                .as("the repeats")
                .isNotEmpty()
                .allMatch(job -> job.ownerId().equals(member.user().id()));
    }

    @Test
    default void adminMayReadAndControlAJobButNotEditOrRepeatIt() {
        JobId id = Person.newUser().finished("queue: alpha");
        Person admin = Person.newAdmin();

        assertForbiddenBesidesOwnerOnly(
                admin, id, "Repeats.adoptFiles", "Repeats.description", "Repeats.plan", "Repeats.repeat");
        assertThat(admin.auditEvents())
                .extracting(AuditEvent::action)
                .contains("job-view", "job-download", "job-delete-files");
    }

    @Test
    default void accessEndsWithTheMembershipTheSharingOrTheProject() {
        Person owner = Person.newUser();
        Person member = Person.newUser();
        String project = owner.newProject(member);
        JobId id = owner.submit("project: " + project);

        owner.run(Projects.class, projects -> projects.removeMember(project, member.name()));
        assertDoesNotExist(member, id);
        assertRefused(Refusal.Kind.NOT_FOUND, () -> member.history(project));

        owner.run(Projects.class, projects -> projects.addMember(project, member.name()));
        assertThat(member.job(id).project()).contains(project);
        owner.run(Projects.class, projects -> projects.share(id, ""));
        assertDoesNotExist(member, id);

        owner.run(Projects.class, projects -> projects.share(id, project));
        assertThat(member.job(id).project()).contains(project);
        owner.run(Projects.class, projects -> projects.delete(project));
        // A new project of the same name must not inherit the jobs.
        member.run(Projects.class, projects -> projects.create(project));
        assertDoesNotExist(member, id);
        assertThat(owner.job(id).project()).isEmpty();
    }

    @Test
    default void onlyTheOwnerOfAProjectChoosesItsMembers() {
        Person owner = Person.newUser();
        Person member = Person.newUser();
        Person admin = Person.newAdmin();
        String project = owner.newProject(member);
        List<Consumer<Projects>> changes = List.of(
                projects -> projects.addMember(project, admin.name()),
                projects -> projects.removeMember(project, owner.name()),
                projects -> projects.delete(project));

        for (Consumer<Projects> change : changes) {
            assertRefused(Refusal.Kind.FORBIDDEN, () -> member.run(Projects.class, change));
            assertRefused(Refusal.Kind.NOT_FOUND, () -> admin.run(Projects.class, change));
        }
        assertThatThrownBy(() -> admin.submit("project: " + project))
                .isInstanceOf(InvalidInput.class)
                .hasMessageContaining("not a member");
        member.run(Projects.class, projects -> projects.removeMember(project, member.name()));
        assertThat(owner.get(Projects.class, Projects::all).get(0).members()).containsExactly(owner.name());
    }

    /** Calls every method that takes a job's id and admits the caller's role, and returns by method how access was refused. */
    private static Map<String, String> refusals(Person caller, JobId id) {
        Map<String, String> refusals = new TreeMap<>();
        for (BusinessMethod method : BusinessMethod.all()) {
            if (method.takes(JobId.class) && caller.as(method::probe) != EntryProbe.Entry.DENIED) {
                refusals.merge(
                        method.name(),
                        caller.as(() -> refusalOf(method, id)),
                        (one, other) -> one.equals(other) ? one : "overloads differ");
            }
        }
        assertThat(refusals).doesNotContainValue("overloads differ");
        return refusals;
    }

    private static String refusalOf(BusinessMethod method, JobId id) {
        try (Upload upload = bean(Submissions.class).newUpload()) {
            method.call(List.of(
                    id,
                    upload,
                    "stdout.txt",
                    Optional.empty(),
                    Repeat.AGAIN,
                    Results.View.ALL,
                    new SweepStore.Selection.All(),
                    new Series.Pick("", ""),
                    YamlNode.of(Map.of()),
                    JobDescription.parse("executable: id")));
            return "none";
        } catch (Refusal e) {
            if (e.kind() == Refusal.Kind.FORBIDDEN) {
                return "forbidden";
            }
            return Message.of("refusal.no-job", id.value()).text().equals(e.getMessage()) ? "no job" : "none";
        } catch (InvalidInput e) {
            return "none";
        }
    }

    /** Checks that the caller can see the job, and is forbidden exactly the owner's methods and these. */
    private static void assertForbiddenBesidesOwnerOnly(Person caller, JobId id, String... methods) {
        Map<String, String> refusals = refusals(caller, id);
        assertThat(refusals).doesNotContainValue("no job");
        assertThat(refusals.keySet().stream().filter(method -> "forbidden".equals(refusals.get(method))))
                .containsExactlyInAnyOrderElementsOf(
                        Stream.concat(OWNER_ONLY.stream(), Stream.of(methods)).toList());
    }

    private static void assertDoesNotExist(Person caller, JobId id) {
        assertRefused(Refusal.Kind.NOT_FOUND, () -> caller.job(id));
    }

    private static void assertRefused(Refusal.Kind kind, Runnable request) {
        assertThatThrownBy(request::run)
                .isInstanceOfSatisfying(
                        Refusal.class, refusal -> assertThat(refusal.kind()).isEqualTo(kind));
    }
}
