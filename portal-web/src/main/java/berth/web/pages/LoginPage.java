package berth.web.pages;

import jakarta.enterprise.context.RequestScoped;
import jakarta.faces.context.ExternalContext;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import jakarta.security.enterprise.AuthenticationStatus;
import jakarta.security.enterprise.SecurityContext;
import jakarta.security.enterprise.authentication.mechanism.http.AuthenticationParameters;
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

    private String name = "";
    private String password = "";
    private boolean refused;

    public void logIn() throws IOException {
        AuthenticationParameters credential = AuthenticationParameters.withParams()
                .credential(new UsernamePasswordCredential(name, password))
                .newAuthentication(true);
        refused = security.authenticate(
                        (HttpServletRequest) external.getRequest(),
                        (HttpServletResponse) external.getResponse(),
                        credential)
                != AuthenticationStatus.SUCCESS;
        if (!refused) {
            // Only a page of this portal, so that a link cannot send a user elsewhere.
            String next = external.getRequestParameterMap().getOrDefault("next", "");
            external.redirect(external.getRequestContextPath()
                    + (next.matches("/[a-z]+(\\.xhtml)?(\\?[\\w=&%+.*-]*)?") ? next : "/jobs.xhtml"));
        }
    }

    public void logOut() throws IOException {
        external.invalidateSession();
        external.redirect(external.getRequestContextPath() + "/login.xhtml");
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

    public boolean isRefused() {
        return refused;
    }
}
