package berth.web.pages.admin;

import berth.application.users.UserAdmin;
import berth.identity.User;
import berth.web.pages.Badges;
import berth.web.pages.Feedback;
import berth.web.pages.Query;
import berth.web.pages.Slice;
import berth.web.pages.Sorting;
import berth.web.pages.Texts;
import jakarta.annotation.PostConstruct;
import jakarta.enterprise.context.RequestScoped;
import jakarta.faces.context.ExternalContext;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.io.IOException;
import java.util.List;
import java.util.function.Predicate;

/** Lists the users, and creates local ones. */
@Named
@RequestScoped
public class UsersPage {
    private static final int PAGE_SIZE = 100;

    @Inject
    UserAdmin people;

    @Inject
    Badges badges;

    @Inject
    Feedback feedback;

    @Inject
    ExternalContext external;

    private Slice<User> users;

    @PostConstruct
    void load() {
        Query query = new Query(external);
        Predicate<String> wanted = query.search();
        List<User> found = people.all().stream()
                .filter(user -> wanted.test(user.name() + " " + user.origin()))
                .toList();
        Sorting<User> sorting = new Sorting<User>()
                .byText("name", User::name)
                .byText("sign-in", user -> Texts.of("users.by-" + user.origin()))
                .by("role", user -> !user.isAdmin())
                .byText("state", user -> badges.ofUser(user).text())
                .by("created", User::createdAt);
        users = query.slice(query.sorted(sorting.sorted(found, "name"), sorting), PAGE_SIZE);
    }

    public void create() throws IOException {
        Query query = new Query(external);
        feedback.run(
                "users",
                Texts.of("users.created"),
                () -> feedback.showSecret(people.create(
                        query.text("new-name"), !query.text("new-admin").isEmpty())));
        load();
    }

    public Slice<User> getUsers() {
        return users;
    }
}
