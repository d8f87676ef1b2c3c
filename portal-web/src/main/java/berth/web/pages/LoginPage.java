package berth.web.pages;

import berth.application.Profile;
import berth.application.Upload;
import berth.settings.Settings;
import berth.settings.SignIn;
import berth.web.security.Authentication;
import berth.web.security.ProviderServlet;
import jakarta.annotation.PostConstruct;
import jakarta.enterprise.context.RequestScoped;
import jakarta.faces.context.ExternalContext;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import jakarta.security.enterprise.SecurityContext;
import jakarta.security.enterprise.credential.UsernamePasswordCredential;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

@Named
@RequestScoped
public class LoginPage {
    @Inject
    SecurityContext security;

    @Inject
    ExternalContext external;

    @Inject
    Profile profile;

    @Inject
    Settings settings;

    private String name = "";
    private String password = "";
    private String problem = "";

    @PostConstruct
    void load() {
        problem = external.getRequestMap()
                .getOrDefault(ProviderServlet.PROBLEM, "")
                .toString();
    }

    public void logIn() throws IOException {
        problem = Authentication.signIn(
                        security,
                        (HttpServletRequest) external.getRequest(),
                        (HttpServletResponse) external.getResponse(),
                        new UsernamePasswordCredential(name, password))
                .orElse("");
        if (problem.isEmpty()) {
            external.redirect(Authentication.destination(new Query(external).text("next")));
        }
    }

    public void logOut() throws IOException {
        if (external.getRemoteUser() != null) {
            profile.signOut();
        }
        external.getSessionMap().values().stream()
                .filter(Upload.class::isInstance)
                .map(Upload.class::cast)
                .forEach(Upload::close);
        external.invalidateSession();
        external.redirect("/login.xhtml");
    }

    public String getName() {
        return name;
    }

    public void setName(String name) {
        this.name = name;
    }

    public String getPassword() {
        return "";
    }

    public void setPassword(String password) {
        this.password = password;
    }

    public String getProblem() {
        return problem;
    }

    /** What the provider is called, or empty text if there is none. */
    public String getProvider() {
        return settings.signIn().oidc().map(SignIn.Oidc::label).orElse("");
    }

    /** Whether nobody but local users can sign in, as on a new portal. */
    public boolean isLocalOnly() {
        return settings.signIn().ldap().isEmpty() && settings.signIn().oidc().isEmpty();
    }
}
