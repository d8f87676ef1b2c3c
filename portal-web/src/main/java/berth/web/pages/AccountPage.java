package berth.web.pages;

import berth.application.ClusterLogin;
import berth.application.Profile;
import berth.application.Quotas;
import berth.identity.ApiToken;
import berth.identity.User;
import berth.settings.Limits;
import berth.text.InvalidInput;
import berth.text.Message;
import berth.text.Times;
import berth.web.security.Authentication;
import jakarta.annotation.PostConstruct;
import jakarta.enterprise.context.RequestScoped;
import jakarta.faces.context.ExternalContext;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** The user's own cluster accounts, tokens and password. */
@Named
@RequestScoped
public class AccountPage {
    @Inject
    Profile profile;

    @Inject
    Feedback feedback;

    @Inject
    ExternalContext external;

    private User me;
    private Quotas.Usage usage;
    private List<ClusterLogin> logins;
    private List<ApiToken> tokens;

    @PostConstruct
    void load() {
        me = profile.me();
        usage = profile.usage();
        logins = profile.logins();
        tokens = profile.tokens();
    }

    public void makeKey(String cluster) throws IOException {
        feedback.attempt("cluster-" + cluster, "", () -> profile.claim(cluster, typed("account"), true));
        load();
    }

    public void test(String cluster) throws IOException {
        feedback.attempt("cluster-" + cluster, "", () -> {
            if (external.getRequestParameterMap().containsKey("account")) {
                profile.claim(cluster, typed("account"), false);
            }
            profile.test(cluster);
        });
        load();
    }

    public void giveCredential(String cluster) throws IOException {
        feedback.attempt("cluster-" + cluster, "", () -> profile.giveCredential(cluster, typed("credential")));
        load();
    }

    public void removeCredential(String cluster) throws IOException {
        feedback.attempt("cluster-" + cluster, "", () -> profile.removeCredential(cluster));
        load();
    }

    public void createToken() throws IOException {
        feedback.attempt(
                "tokens",
                Texts.of("account.token-made"),
                () -> feedback.reveal(profile.createToken(typed("token-name"), typed("lifetime"))));
        load();
    }

    public void revokeToken() throws IOException {
        feedback.attempt("tokens", Texts.of("account.token-revoked"), () -> profile.revokeToken(typed("token")));
        load();
    }

    public void changePassword() throws IOException {
        feedback.attempt("password", Texts.of("account.password-changed"), () -> {
            if (!typed("wanted").equals(typed("again"))) {
                throw InvalidInput.of(Message.of("form.new-password").text(), "value.not-repeated");
            }
            Authentication.renew(
                    (HttpServletRequest) external.getRequest(),
                    profile.changePassword(typed("present"), typed("wanted")));
        });
    }

    private String typed(String name) {
        return external.getRequestParameterMap().getOrDefault(name, "");
    }

    public User getMe() {
        return me;
    }

    public Quotas.Usage getUsage() {
        return usage;
    }

    public Limits getLimits() {
        return profile.limits();
    }

    public String getUsualLifetime() {
        return Times.inWords(
                Collections.min(List.of(Duration.ofDays(90), getLimits().tokenLifetime())));
    }

    public List<ClusterLogin> getLogins() {
        return logins;
    }

    public List<ApiToken> getTokens() {
        return tokens;
    }

    public void makeTransferKey() throws IOException {
        feedback.attempt("transfers", "", profile::newTransferKey);
    }

    public List<String> getTransferHosts() {
        return profile.transferHosts();
    }

    public String getTransferKey() {
        return profile.transferKey().orElse("");
    }
}
