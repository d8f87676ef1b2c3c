package berth.web.pages;

import berth.application.ClusterLogin;
import berth.application.People;
import berth.application.Quotas;
import berth.application.Refusal;
import berth.identity.User;
import jakarta.annotation.PostConstruct;
import jakarta.enterprise.context.RequestScoped;
import jakarta.faces.context.ExternalContext;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One user, for an admin. */
@Named
@RequestScoped
public class UserPage {
    @Inject
    People people;

    @Inject
    Feedback feedback;

    @Inject
    ExternalContext external;

    private String name;
    private @Nullable User user;
    private List<ClusterLogin> logins = List.of();

    @PostConstruct
    void load() {
        name = new Query(external).text("name");
        try {
            user = people.find(name);
            logins = people.logins(name);
        } catch (Refusal e) {
            external.setResponseStatus(HttpServletResponse.SC_NOT_FOUND);
        }
    }

    public void disable(boolean wanted) throws IOException {
        change(new People.Change(Optional.empty(), Optional.of(wanted), Optional.empty()));
    }

    public void makeAdmin(boolean wanted) throws IOException {
        change(new People.Change(Optional.of(wanted), Optional.empty(), Optional.empty()));
    }

    public void saveVos() throws IOException {
        List<String> vos = Stream.of(new Query(external).text("vo").split(",", -1))
                .filter(vo -> !vo.isBlank())
                .toList();
        change(new People.Change(Optional.empty(), Optional.empty(), Optional.of(vos)));
    }

    private void change(People.Change change) throws IOException {
        feedback.attempt("user", Texts.of("users.saved"), () -> people.change(name, change));
        load();
    }

    public void resetPassword() throws IOException {
        feedback.attempt("user", Texts.of("users.password-reset"), () -> feedback.reveal(people.resetPassword(name)));
    }

    public void assign(String cluster) throws IOException {
        feedback.attempt(
                "cluster-" + cluster, "", () -> people.assign(name, cluster, new Query(external).text("account")));
        load();
    }

    public void unassign(String cluster) throws IOException {
        feedback.attempt("cluster-" + cluster, Texts.of("users.saved"), () -> people.unassign(name, cluster));
        load();
    }

    public @Nullable User getUser() {
        return user;
    }

    public Quotas.Usage getUsage() {
        return people.usage(name);
    }

    public List<ClusterLogin> getLogins() {
        return logins;
    }
}
