package berth.web.pages;

import berth.application.People;
import berth.identity.User;
import jakarta.annotation.PostConstruct;
import jakarta.enterprise.context.RequestScoped;
import jakarta.faces.context.ExternalContext;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.io.IOException;
import java.util.function.Predicate;

@Named
@RequestScoped
public class UsersPage {
    private static final int PAGE = 100;

    @Inject
    People people;

    @Inject
    Feedback feedback;

    @Inject
    ExternalContext external;

    private Slice<User> users;

    @PostConstruct
    void load() {
        Query query = new Query(external);
        Predicate<String> wanted = query.search();
        users = query.slice(
                people.all().stream()
                        .filter(user -> wanted.test(user.name() + " " + user.origin()))
                        .toList(),
                PAGE);
    }

    public void create() throws IOException {
        Query query = new Query(external);
        feedback.attempt(
                "users",
                Texts.of("users.created"),
                () -> feedback.reveal(people.create(
                        query.text("new-name"), !query.text("new-admin").isEmpty())));
        load();
    }

    public Slice<User> getUsers() {
        return users;
    }
}
