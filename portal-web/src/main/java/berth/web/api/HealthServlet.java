package berth.web.api;

import berth.application.Planning;
import berth.text.Json;
import jakarta.inject.Inject;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** Live is for whatever would restart the portal, which cannot mend a database. Ready is for a load balancer. */
@WebServlet({"/health/live", "/health/ready"})
public class HealthServlet extends HttpServlet {
    @Inject
    transient Planning planning;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        response.setContentType("application/json");
        if (request.getServletPath().endsWith("live")) {
            response.getWriter().print(Json.object("live", true));
            return;
        }
        Planning.Readiness readiness = planning.readiness();
        response.setStatus(
                readiness.isReady() ? HttpServletResponse.SC_OK : HttpServletResponse.SC_SERVICE_UNAVAILABLE);
        response.getWriter()
                .print(Json.object(
                        "ready",
                        readiness.isReady(),
                        "database",
                        readiness.database(),
                        "catalogue",
                        readiness.catalogue()));
    }
}
