package berth.web;

import berth.text.Language;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** Has each request answered in its {@link Viewer}'s language. */
public class Speaking extends HttpFilter {
    @Override
    protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        Language.Scope scope = Viewer.of(request).language().enter();
        try {
            chain.doFilter(request, response);
        } finally {
            scope.close();
        }
    }
}
