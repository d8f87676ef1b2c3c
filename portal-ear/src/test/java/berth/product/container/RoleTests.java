package berth.product.container;

import static berth.product.container.Container.await;
import static berth.product.container.Container.bean;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import berth.application.Catalogues;
import berth.application.submit.Planning;
import berth.description.JobDescription;
import berth.placement.Plan;
import berth.placement.checks.Check;
import berth.product.container.ejbjar.EntryProbe;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.junit.jupiter.api.Test;

/** Checks the roles of all business methods against {@code roles.txt}. */
public interface RoleTests {
    @Test
    default void everyBusinessMethodHasARuleAndEveryRuleAMethod() throws IOException {
        assertThat(BusinessMethod.all().stream().map(BusinessMethod::name).distinct())
                .as("the business methods, which roles.txt must list")
                .containsExactlyInAnyOrderElementsOf(rules().keySet());
    }

    @Test
    default void everyBusinessMethodAdmitsJustTheCallersOfItsRule() throws IOException {
        Map<String, List<String>> callersByRule = Map.of(
                "anybody", List.of("nobody", "user", "admin"),
                "user", List.of("user", "admin"),
                "admin", List.of("admin"));
        Map<String, String> rules = rules();
        Person user = Person.newUser();
        Person admin = Person.newAdmin();
        assertThat(BusinessMethod.all()).isNotEmpty().allSatisfy(method -> {
            Map<String, EntryProbe.Entry> entries =
                    Map.of("nobody", method.probe(), "user", user.as(method::probe), "admin", admin.as(method::probe));
            assertThat(entries.keySet().stream().filter(caller -> entries.get(caller) != EntryProbe.Entry.DENIED))
                    .as(method.method().toString())
                    .containsExactlyInAnyOrderElementsOf(
                            callersByRule.getOrDefault(rules.getOrDefault(method.name(), ""), List.of()));
        });
    }

    @Test
    default void callerWithNoRoleLearnsThatThePortalIsReady() {
        assertThat(await(bean(Planning.class)::readiness, Planning.Readiness::catalogue)
                        .isReady())
                .isTrue();
    }

    @Test
    default void onlyAnAdminMayRunJobsOnThePortalsOwnMachine() {
        JobDescription job = JobDescription.parse("{executable: id, queue: local}");
        await(
                () -> bean(Catalogues.class).current(),
                current -> current.filter(all -> !all.named("local").isEmpty()).isPresent());

        Plan plan = Person.newUser().get(Planning.class, planning -> planning.plan(job));

        assertThat(plan.chosen()).isEmpty();
        assertThat(plan.candidates().get(0).failedChecks())
                .extracting(Check::requirement)
                .containsExactly("access");
        assertThat(Person.newAdmin()
                        .get(Planning.class, planning -> planning.plan(job))
                        .chosen())
                .isPresent();
    }

    /** Returns the rule by the name of each method. */
    private static Map<String, String> rules() throws IOException {
        return IOUtils.resourceToString("roles.txt", UTF_8, RoleTests.class.getClassLoader())
                .lines()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .map(line -> line.split(" +", -1))
                .flatMap(words -> Stream.of(words).skip(2).map(method -> Map.entry(words[1] + "." + method, words[0])))
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }
}
