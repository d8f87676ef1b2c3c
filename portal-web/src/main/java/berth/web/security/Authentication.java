package berth.web.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.application.Accounts;
import berth.application.Refusal;
import berth.identity.User;
import berth.settings.Settings;
import berth.text.Message;
import berth.web.Viewer;
import berth.web.api.Problems;
import jakarta.ejb.EJBException;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.json.JsonObject;
import jakarta.security.enterprise.AuthenticationStatus;
import jakarta.security.enterprise.SecurityContext;
import jakarta.security.enterprise.authentication.mechanism.http.AuthenticationParameters;
import jakarta.security.enterprise.authentication.mechanism.http.HttpAuthenticationMechanism;
import jakarta.security.enterprise.authentication.mechanism.http.HttpMessageContext;
import jakarta.security.enterprise.credential.Credential;
import jakarta.security.enterprise.credential.UsernamePasswordCredential;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpSession;
import java.io.Serializable;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lets nobody past without a token or a login, except to the few paths that are listed as open. */
@ApplicationScoped
public class Authentication implements HttpAuthenticationMechanism {
    /** The session attribute that holds the {@link Caller}. */
    private static final String CALLER = "caller";

    private static final String REFUSAL = "berth.refusal";
    /** The request attribute with the problem that {@link Gate} is to answer a route with. The container would not let this class do so. */
    static final String PROBLEM = "berth.problem";

    private static final Pattern OPEN = Pattern.compile("/login\\.xhtml|/error\\.xhtml|/oidc/(start|callback)");
    /** The same for everybody, so they need not wait for the database. */
    private static final Pattern PUBLIC = Pattern.compile(
            "/health/(ready|live)|/api/v1/(openapi|job\\.schema)\\.json|/jakarta\\.faces\\.resource/.*");

    private static final Pattern BEARER = Pattern.compile("(?i)Bearer +(\\S+) *");

    /** Roles are not kept here, so that a change to them counts at once. */
    public record Caller(String id, String name, int epoch) implements Serializable {}

    /** What a browser brings back from the provider, and the secret that it kept meanwhile. */
    record ProviderAnswer(String secret, Map<String, List<String>> parameters) implements Credential {}

    @Inject
    Accounts accounts;

    @Inject
    Settings settings;

    /** Starts a session, or says why not. */
    public static Optional<String> signIn(
            SecurityContext security, HttpServletRequest request, HttpServletResponse response, Credential credential) {
        AuthenticationStatus status = security.authenticate(
                request,
                response,
                AuthenticationParameters.withParams().credential(credential).newAuthentication(true));
        return status == AuthenticationStatus.SUCCESS
                ? Optional.empty()
                : Optional.of(String.valueOf(request.getAttribute(REFUSAL)));
    }

    /** Keeps this session alive through a change that has ended the user's others. */
    public static void renew(HttpServletRequest request, User user) {
        request.changeSessionId();
        request.getSession().setAttribute(CALLER, new Caller(user.id(), user.name(), user.sessionEpoch()));
    }

    /** Only a page of this portal, so that a link cannot send a user elsewhere. */
    public static String destination(String next) {
        return next.matches("/[a-z]+(\\.xhtml)?(\\?[\\w=&%+.*-]*)?") ? next : "/jobs.xhtml";
    }

    @Override
    public AuthenticationStatus validateRequest(
            HttpServletRequest request, HttpServletResponse response, HttpMessageContext context) {
        // The container calls this before any filter.
        return Viewer.of(request).language().speaking(() -> validate(request, response, context));
    }

    private AuthenticationStatus validate(
            HttpServletRequest request, HttpServletResponse response, HttpMessageContext context) {
        Visit visit = new Visit(request, settings.web());
        if (PUBLIC.matcher(visit.path()).matches()) {
            return context.doNothing();
        }
        Credential credential = context.getAuthParameters().getCredential();
        try {
            if (visit.needsToken()) {
                return byToken(request, response, context);
            }
            return credential == null ? bySession(visit, response, context) : logIn(credential, visit, context);
        } catch (EJBException | Refusal e) {
            JsonObject problem = Problems.problem(e);
            if (visit.needsToken()) {
                request.setAttribute(PROBLEM, problem);
                return context.doNothing();
            }
            request.setAttribute(REFUSAL, problem.getString("detail"));
            response.setStatus(problem.getInt("status"));
            return credential == null ? AuthenticationStatus.SEND_CONTINUE : AuthenticationStatus.SEND_FAILURE;
        }
    }

    private AuthenticationStatus byToken(
            HttpServletRequest request, HttpServletResponse response, HttpMessageContext context) {
        Optional<User> user = Optional.ofNullable(request.getHeader("Authorization"))
                .map(BEARER::matcher)
                .filter(Matcher::matches)
                .flatMap(bearer -> accounts.withToken(bearer.group(1)));
        if (user.isPresent()) {
            return context.notifyContainerAboutLogin(user.get().id(), user.get().roles());
        }
        response.setHeader("WWW-Authenticate", "Bearer realm=\"Berth\"");
        request.setAttribute(
                PROBLEM,
                Problems.body(
                        HttpServletResponse.SC_UNAUTHORIZED,
                        Message.of("refusal.token").text()));
        return context.doNothing();
    }

    private AuthenticationStatus bySession(Visit visit, HttpServletResponse response, HttpMessageContext context) {
        // The container asks for no credential from a caller whom it knows already.
        if (visit.path().equals("/oidc/callback") || (visit.path().equals("/login.xhtml") && !visit.isReading())) {
            return context.doNothing();
        }
        HttpSession session = visit.request().getSession(false);
        if (session != null && session.getAttribute(CALLER) instanceof Caller caller) {
            Optional<User> user = accounts.inSession(caller.id(), caller.epoch());
            if (user.isPresent()) {
                Viewer.prefers(visit.request(), user.get().preferences());
                return context.notifyContainerAboutLogin(caller.id(), user.get().roles());
            }
            session.invalidate();
        }
        if (OPEN.matcher(visit.path()).matches()) {
            return context.doNothing();
        }
        toLogin(visit.request(), response);
        return AuthenticationStatus.SEND_CONTINUE;
    }

    private AuthenticationStatus logIn(Credential credential, Visit visit, HttpMessageContext context) {
        User user = credential instanceof ProviderAnswer answer
                ? accounts.fromProvider(answer.secret(), answer.parameters(), visit.address())
                : withPassword((UsernamePasswordCredential) credential, visit);
        // Nothing that an earlier user of this browser left open may pass to this one.
        Optional.ofNullable(visit.request().getSession(false)).ifPresent(HttpSession::invalidate);
        visit.request().getSession();
        renew(visit.request(), user);
        return context.notifyContainerAboutLogin(user.id(), user.roles());
    }

    private User withPassword(UsernamePasswordCredential credential, Visit visit) {
        return accounts.withPassword(credential.getCaller(), credential.getPasswordAsString(), visit.address());
    }

    /** The page that a request is for, or that its form or its file comes from. */
    public static String pageOf(HttpServletRequest request) {
        return request.getMethod().equals("GET")
                ? request.getServletPath() + (request.getQueryString() == null ? "" : "?" + request.getQueryString())
                : destination(Objects.requireNonNullElse(request.getHeader("Referer"), "")
                        .replaceFirst("^https?://[^/]*", ""));
    }

    private static void toLogin(HttpServletRequest request, HttpServletResponse response) {
        String login = "/login.xhtml?next=" + URLEncoder.encode(pageOf(request), UTF_8);
        if ("partial/ajax".equals(request.getHeader("Faces-Request"))) {
            Visit.answer(
                    response, "text/xml", "<partial-response><redirect url=\"" + login + "\"/></partial-response>");
        } else {
            Visit.redirect(response, login);
        }
    }
}
