package berth.web.security;

import berth.settings.Settings;
import jakarta.inject.Inject;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.IOException;

/** Tells browsers not to guess types, frame the portal, keep its pages or run what it did not put there, and keeps addresses right behind a proxy. */
public class Headers extends HttpFilter {
    @Inject
    transient Settings settings;

    @Override
    protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        response.setHeader("X-Content-Type-Options", "nosniff");
        response.setHeader("X-Frame-Options", "DENY");
        response.setHeader("Referrer-Policy", "same-origin");
        if (settings.web().isSecure()) {
            response.setHeader("Strict-Transport-Security", "max-age=15552000");
        }
        if (!request.getServletPath().startsWith("/jakarta.faces.resource/")) {
            response.setHeader("Cache-Control", "no-store");
        }
        // Pages get theirs from PrimeFaces, with a nonce.
        response.setHeader(
                "Content-Security-Policy",
                request.getServletPath().endsWith(".xhtml") ? null : "default-src 'none'; sandbox");
        chain.doFilter(
                new HttpServletRequestWrapper(request) {
                    @Override
                    @SuppressWarnings("JdkObsolete") // The servlet API asks for it.
                    public StringBuffer getRequestURL() {
                        return settings.web()
                                .url()
                                .map(url -> new StringBuffer(url + getRequestURI()))
                                .orElseGet(super::getRequestURL);
                    }
                },
                new HttpServletResponseWrapper(response) {
                    @Override
                    public void sendRedirect(String location) {
                        Visit.redirect(response, location);
                    }
                });
    }
}
