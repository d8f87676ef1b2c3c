package berth.web.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.application.Accounts;
import berth.identity.User;
import berth.web.api.Problems;
import jakarta.ejb.EJBException;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.json.JsonObject;
import jakarta.security.enterprise.AuthenticationStatus;
import jakarta.security.enterprise.authentication.mechanism.http.HttpAuthenticationMechanism;
import jakarta.security.enterprise.authentication.mechanism.http.HttpMessageContext;
import jakarta.security.enterprise.credential.UsernamePasswordCredential;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpSession;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lets nobody past without a token or a login, except to the few paths that are listed as open. */
@ApplicationScoped
public class Authentication implements HttpAuthenticationMechanism {
    /** The session attribute that holds the {@link Caller}. */
    public static final String CALLER = "caller";

    private static final Pattern OPEN =
            Pattern.compile("/login\\.xhtml|/error\\.xhtml|/health/(ready|live)|/jakarta\\.faces\\.resource/.*");
    private static final Pattern BEARER = Pattern.compile("(?i)Bearer +(\\S+) *");

    public record Caller(String id, String name, Set<String> roles) implements Serializable {}

    @Inject
    Accounts accounts;

    @Override
    public AuthenticationStatus validateRequest(
            HttpServletRequest request, HttpServletResponse response, HttpMessageContext context) {
        String path = request.getServletPath() + Objects.requireNonNullElse(request.getPathInfo(), "");
        if (path.startsWith("/api/") || path.equals("/metrics")) {
            try {
                return byToken(request, response, context);
            } catch (EJBException e) {
                JsonObject problem = Problems.problem(e);
                response.setStatus(problem.getInt("status"));
                return answer(response, Problems.TYPE, problem.toString());
            }
        }
        if (context.getAuthParameters().getCredential() instanceof UsernamePasswordCredential credential) {
            return logIn(credential, request, context);
        }
        HttpSession session = request.getSession(false);
        if (session != null && session.getAttribute(CALLER) instanceof Caller caller) {
            return context.notifyContainerAboutLogin(caller.id(), caller.roles());
        }
        return OPEN.matcher(path).matches() ? context.doNothing() : toLogin(request, response, context);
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
        response.setStatus(HttpServletResponse.SC_UNAUTHORIZED);
        response.setHeader("WWW-Authenticate", "Bearer realm=\"Berth\"");
        return answer(
                response,
                Problems.TYPE,
                Problems.body(401, "Send a valid API token as \"Authorization: Bearer TOKEN\".")
                        .toString());
    }

    private AuthenticationStatus logIn(
            UsernamePasswordCredential credential, HttpServletRequest request, HttpMessageContext context) {
        Optional<User> user = accounts.withPassword(credential.getCaller(), credential.getPasswordAsString());
        if (user.isEmpty()) {
            return AuthenticationStatus.SEND_FAILURE;
        }
        HttpSession session = request.getSession();
        request.changeSessionId();
        session.setAttribute(
                CALLER,
                new Caller(user.get().id(), user.get().name(), user.get().roles()));
        return context.notifyContainerAboutLogin(user.get().id(), user.get().roles());
    }

    private static AuthenticationStatus toLogin(
            HttpServletRequest request, HttpServletResponse response, HttpMessageContext context) {
        String login = request.getContextPath() + "/login.xhtml";
        if ("partial/ajax".equals(request.getHeader("Faces-Request"))) {
            return answer(
                    response, "text/xml", "<partial-response><redirect url=\"" + login + "\"/></partial-response>");
        }
        String wanted =
                request.getServletPath() + (request.getQueryString() == null ? "" : "?" + request.getQueryString());
        return context.redirect(
                request.getMethod().equals("GET") ? login + "?next=" + URLEncoder.encode(wanted, UTF_8) : login);
    }

    private static AuthenticationStatus answer(HttpServletResponse response, String type, String body) {
        try {
            response.setContentType(type);
            // Closed, or the container would put its error page in the place of this answer.
            try (OutputStream out = response.getOutputStream()) {
                out.write(body.getBytes(UTF_8));
            }
            return AuthenticationStatus.SEND_CONTINUE;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
