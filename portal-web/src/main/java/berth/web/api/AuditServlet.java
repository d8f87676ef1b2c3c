package berth.web.api;

import berth.application.AuditLog;
import berth.identity.AuditStore;
import berth.text.InvalidInput;
import jakarta.inject.Inject;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Objects;

/** The export for the page, whose user has a session and no token. */
@WebServlet("/audit.csv")
public class AuditServlet extends HttpServlet {
    static final String TYPE = "text/csv;charset=UTF-8";

    @Inject
    transient AuditLog log;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        try {
            AuditStore.Search search =
                    AuditLog.search(name -> Objects.requireNonNullElse(request.getParameter(name), ""));
            response.setContentType(TYPE);
            response.setHeader("Content-Disposition", "attachment; filename=audit.csv");
            log.export(search).accept(response.getOutputStream());
        } catch (InvalidInput e) {
            response.sendError(HttpServletResponse.SC_BAD_REQUEST);
        }
    }
}
