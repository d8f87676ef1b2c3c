package berth.web.security;

import berth.application.Client;
import berth.identity.Throttle;
import berth.settings.Limits;
import berth.settings.Settings;
import berth.text.DataSize;
import berth.text.Message;
import jakarta.annotation.PostConstruct;
import jakarta.inject.Inject;
import jakarta.json.JsonObject;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Turns away requests that lack a token, or come from another site, too fast, too many at once or too large, before any work is done for them. */
public class Gate extends HttpFilter {
    private static final int TOO_MANY_REQUESTS = 429;
    private static final DataSize SIGN_IN_FORM = new DataSize(64 << 10);
    /** In a form, one byte of text may take three, and a description may be there twice. */
    private static final int FORM_GROWTH = 6;

    @Inject
    transient Settings settings;

    @Inject
    transient Client client;

    private final transient Map<String, Integer> underWay = new ConcurrentHashMap<>();
    private transient Throttle rate;

    @PostConstruct
    void prepare() {
        rate = new Throttle(settings.limits().requestsPerMinute(), Duration.ofMinutes(1), Clock.systemUTC());
    }

    @Override
    protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        Visit visit = new Visit(request, settings.web());
        client.isAt(visit.address());
        Limits limits = settings.limits();
        // A user's pages and their scripts count apart, so that a script that runs wild can be stopped from a page.
        String who = Objects.requireNonNullElse(request.getRemoteUser(), visit.address()) + visit.needsToken();
        DataSize largest = request.getRemoteUser() == null
                ? SIGN_IN_FORM
                : new DataSize(SIGN_IN_FORM.bytes()
                        + FORM_GROWTH * limits.description().bytes());
        Optional<Duration> wait = visit.path().startsWith("/health/") ? Optional.empty() : rate.take(who);
        try {
            if (underWay.merge(who, 1, Integer::sum) > limits.parallelRequests()) {
                tooMany(
                        visit,
                        response,
                        Duration.ofSeconds(1),
                        Message.of("refusal.parallel", limits.parallelRequests()));
            } else if (wait.isPresent()) {
                tooMany(
                        visit,
                        response,
                        wait.get(),
                        Message.of("refusal.rate", limits.requestsPerMinute(), wait.get()));
            } else if (request.getAttribute(Authentication.PROBLEM) instanceof JsonObject problem) {
                visit.refuse(response, problem.getInt("status"), problem.getString("detail"));
            } else if (!visit.needsToken() && !visit.isReading() && visit.isFromAnotherSite()) {
                visit.refuse(
                        response,
                        HttpServletResponse.SC_FORBIDDEN,
                        Message.of("refusal.other-site").text());
            } else if (isForm(visit)
                    && (request.getContentLengthLong() > largest.bytes()
                            || request.getHeader("Transfer-Encoding") != null)) {
                visit.refuse(
                        response,
                        HttpServletResponse.SC_REQUEST_ENTITY_TOO_LARGE,
                        Message.of("refusal.form-too-large", largest).text());
            } else {
                chain.doFilter(request, response);
            }
        } finally {
            underWay.computeIfPresent(who, (same, count) -> count > 1 ? count - 1 : null);
        }
    }

    /** The container reads a form into memory. Routes and attached files are streamed, within limits of their own. */
    private static boolean isForm(Visit visit) {
        return !visit.needsToken()
                && !(visit.path().equals("/attach")
                        && "application/octet-stream".equals(visit.request().getContentType()));
    }

    private static void tooMany(Visit visit, HttpServletResponse response, Duration wait, Message why) {
        response.setHeader("Retry-After", Long.toString(wait.toSeconds()));
        visit.refuse(response, TOO_MANY_REQUESTS, why.text());
    }
}
