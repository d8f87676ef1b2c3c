package berth.web.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.settings.Web;
import berth.web.api.Problems;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** What can be told of a request before its body is read. */
record Visit(HttpServletRequest request, Web web) {
    String path() {
        return request.getServletPath() + Objects.requireNonNullElse(request.getPathInfo(), "");
    }

    /** Such a route takes no cookie, so no other site can call it in a user's name. */
    boolean needsToken() {
        return path().startsWith("/api/") || path().equals("/metrics");
    }

    String address() {
        return web.client(
                request.getRemoteAddr(),
                Collections.list(request.getHeaders("X-Forwarded-For")).stream()
                        .flatMap(header -> Stream.of(header.split(",", -1)))
                        .toList());
    }

    boolean isReading() {
        return List.of("GET", "HEAD").contains(request.getMethod());
    }

    /** Browsers say where a request comes from, and no page can change that. A client that says nothing is no browser, and has no user's cookie to abuse. */
    boolean isFromAnotherSite() {
        String site = request.getHeader("Sec-Fetch-Site");
        String origin = request.getHeader("Origin");
        if (site != null) {
            return !site.equals("same-origin") && !site.equals("none");
        }
        return origin != null
                && !origin.replaceFirst("^https?://", "").equalsIgnoreCase(request.getHeader("Host"))
                && web.url().filter(url -> url.toString().equals(origin)).isEmpty();
    }

    void refuse(HttpServletResponse response, int status, String detail) {
        response.setStatus(status);
        answer(
                response,
                needsToken() ? Problems.TYPE : "text/plain;charset=UTF-8",
                needsToken() ? Problems.body(status, detail).toString() : detail);
    }

    /** By a path alone, which is right behind a proxy too, and does not depend on the header {@code Host}. */
    static void redirect(HttpServletResponse response, String location) {
        response.setStatus(HttpServletResponse.SC_FOUND);
        response.setHeader("Location", location);
        answer(response, "text/plain", "");
    }

    static void answer(HttpServletResponse response, String type, String body) {
        response.setContentType(type);
        // Closed, or the container would put its error page in the place of this answer.
        try (OutputStream out = response.getOutputStream()) {
            out.write(body.getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
