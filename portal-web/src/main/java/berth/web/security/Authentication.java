package berth.web.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.application.Refusal;
import berth.application.connections.NodeClient;
import berth.application.users.Authenticator;
import berth.identity.User;
import berth.settings.CurrentSettings;
import berth.text.Causes;
import berth.text.Message;
import berth.web.Viewer;
import berth.web.api.Problems;
import berth.wire.ProblemJson;
import jakarta.ejb.EJBException;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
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

/** Requires a token or a session for every path, except those in {@code OPEN} and {@code PUBLIC}. */
@ApplicationScoped
public class Authentication implements HttpAuthenticationMechanism {
    /** The session attribute that holds the {@link SessionUser}. The layout reads it too. */
    private static final String CALLER = "caller";

    private static final String SIGN_IN_ERROR = "berth.refusal";
    /**
     * The request attribute with the problem that {@link RequestGuardFilter} sends in answer to an API call. The
     * container does not let an authentication mechanism write that answer.
     */
    static final String API_PROBLEM = "berth.problem";

    /** These paths need no session, but use one if it is there. */
    private static final Pattern OPEN = Pattern.compile("/(login|error|manual)\\.xhtml|/oidc/(start|callback)");
    /** These paths skip authentication altogether, so that they work while the database is down. */
    private static final Pattern PUBLIC = Pattern.compile(
            SignOutServlet.PATH + "|" + NodeClient.PATH
                    + "|/logo|/manual-file|/health/(ready|live)|/api/v1/(openapi|job\\.schema)\\.json|/jakarta\\.faces\\.resource/.*");

    private static final Pattern BEARER = Pattern.compile("(?i)Bearer +(\\S+) *");

    /** The signed-in user of a session. Roles are read for each request, so that a change to them counts at once. */
    public record SessionUser(String id, String name, int epoch) implements Serializable {}

    /** The parameters that the browser brings back from the OpenID provider, and the secret from its cookie. */
    record OidcCallback(String secret, Map<String, List<String>> parameters) implements Credential {}

    @Inject
    Authenticator authenticator;

    @Inject
    CurrentSettings settings;

    /** Starts a session. Returns the reason if the credential is refused. */
    public static Optional<String> signIn(
            SecurityContext security, HttpServletRequest request, HttpServletResponse response, Credential credential) {
        AuthenticationStatus status = security.authenticate(
                request,
                response,
                AuthenticationParameters.withParams().credential(credential).newAuthentication(true));
        return status == AuthenticationStatus.SUCCESS
                ? Optional.empty()
                : Optional.of(String.valueOf(request.getAttribute(SIGN_IN_ERROR)));
    }

    /** Gives the session a new id and the user's current epoch, so that it survives a change of password. */
    public static void renewSession(HttpServletRequest request, User user) {
        request.changeSessionId();
        request.getSession().setAttribute(CALLER, new SessionUser(user.id(), user.name(), user.sessionEpoch()));
    }

    /** Returns {@code next} if it is a page of this portal, so that a link cannot send a user to another site. */
    public static String safeDestination(String next) {
        return next.matches("/[a-z]+(\\.xhtml)?(\\?[\\w=&%+.*-]*)?") ? next : "/jobs.xhtml";
    }

    @Override
    public AuthenticationStatus validateRequest(
            HttpServletRequest request, HttpServletResponse response, HttpMessageContext context) {
        // The container calls this before any filter, so LanguageFilter has not set the language yet.
        return Viewer.of(request).language().callWith(() -> validate(request, response, context));
    }

    private AuthenticationStatus validate(
            HttpServletRequest request, HttpServletResponse response, HttpMessageContext context) {
        RequestInfo info = new RequestInfo(request, settings.get().web());
        if (PUBLIC.matcher(info.path()).matches()) {
            return context.doNothing();
        }
        Credential credential = context.getAuthParameters().getCredential();
        try {
            if (info.needsToken()) {
                return byToken(request, response, context);
            }
            return credential == null ? bySession(info, response, context) : logIn(credential, info, context);
        } catch (EJBException | Refusal e) {
            ProblemJson problem = Problems.of(e);
            if (info.needsToken()) {
                request.setAttribute(API_PROBLEM, problem);
                return context.doNothing();
            }
            request.setAttribute(SIGN_IN_ERROR, problem.detail());
            response.setStatus(problem.status());
            return credential == null ? AuthenticationStatus.SEND_CONTINUE : AuthenticationStatus.SEND_FAILURE;
        }
    }

    private AuthenticationStatus byToken(
            HttpServletRequest request, HttpServletResponse response, HttpMessageContext context) {
        String detail = Message.of("refusal.token").text();
        try {
            Optional<User> user = Optional.ofNullable(request.getHeader("Authorization"))
                    .map(BEARER::matcher)
                    .filter(Matcher::matches)
                    .flatMap(bearer -> authenticator.withToken(bearer.group(1)));
            if (user.isPresent()) {
                return context.notifyContainerAboutLogin(
                        user.get().id(), user.get().roles());
            }
        } catch (Refusal e) {
            if (e.kind() != Refusal.Kind.FORBIDDEN) {
                throw e;
            }
            detail = Causes.of(e);
        }
        response.setHeader("WWW-Authenticate", "Bearer realm=\"Berth\"");
        request.setAttribute(API_PROBLEM, Problems.of(HttpServletResponse.SC_UNAUTHORIZED, detail));
        return context.doNothing();
    }

    private AuthenticationStatus bySession(RequestInfo info, HttpServletResponse response, HttpMessageContext context) {
        // These requests sign in anew. They must stay anonymous, since the container takes no credential from a caller
        // whom it knows already.
        if (info.path().equals("/oidc/callback") || (info.path().equals("/login.xhtml") && !info.isGetOrHead())) {
            return context.doNothing();
        }
        HttpSession session = info.request().getSession(false);
        if (session != null && session.getAttribute(CALLER) instanceof SessionUser caller) {
            Optional<User> user = authenticator.inSession(caller.id(), caller.epoch());
            if (user.isPresent()) {
                Viewer.applyPreferences(info.request(), user.get().preferences());
                return context.notifyContainerAboutLogin(caller.id(), user.get().roles());
            }
            session.invalidate();
        }
        if (OPEN.matcher(info.path()).matches()) {
            return context.doNothing();
        }
        redirectToSignIn(info.request(), response);
        return AuthenticationStatus.SEND_CONTINUE;
    }

    private AuthenticationStatus logIn(Credential credential, RequestInfo info, HttpMessageContext context) {
        User user = credential instanceof OidcCallback answer
                ? authenticator.fromProvider(answer.secret(), answer.parameters(), info.address())
                : withPassword((UsernamePasswordCredential) credential, info);
        // Nothing that an earlier user of this browser left open may pass to this one.
        Optional.ofNullable(info.request().getSession(false)).ifPresent(HttpSession::invalidate);
        info.request().getSession();
        renewSession(info.request(), user);
        return context.notifyContainerAboutLogin(user.id(), user.roles());
    }

    private User withPassword(UsernamePasswordCredential credential, RequestInfo info) {
        return authenticator.withPassword(credential.getCaller(), credential.getPasswordAsString(), info.address());
    }

    /** Returns the page that a GET asks for. For another method, it returns the page that sent the request. */
    public static String pageOf(HttpServletRequest request) {
        return request.getMethod().equals("GET")
                ? request.getServletPath() + (request.getQueryString() == null ? "" : "?" + request.getQueryString())
                : safeDestination(Objects.requireNonNullElse(request.getHeader("Referer"), "")
                        .replaceFirst("^https?://[^/]*", ""));
    }

    private static void redirectToSignIn(HttpServletRequest request, HttpServletResponse response) {
        String login = "/login.xhtml?next=" + URLEncoder.encode(pageOf(request), UTF_8);
        if ("partial/ajax".equals(request.getHeader("Faces-Request"))) {
            Responses.send(
                    response, "text/xml", "<partial-response><redirect url=\"" + login + "\"/></partial-response>");
        } else {
            Responses.redirect(response, login);
        }
    }
}
