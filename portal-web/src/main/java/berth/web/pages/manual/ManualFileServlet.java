package berth.web.pages.manual;

import berth.web.api.Download;
import jakarta.inject.Inject;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Objects;
import java.util.Optional;

/** Sends the manual's pictures, and its examples for download. */
@WebServlet("/manual-file")
public class ManualFileServlet extends HttpServlet {
    @Inject
    transient Manual manual;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        String path = Objects.requireNonNullElse(request.getParameter("path"), "");
        Optional<byte[]> file = manual.bytes(path);
        if (file.isEmpty()) {
            response.sendError(HttpServletResponse.SC_NOT_FOUND);
            return;
        }
        if (Manual.isPicture(path)) {
            response.setContentType("image/png");
        } else {
            response.setContentType("application/octet-stream");
            response.setHeader("Content-Disposition", Download.attachment(path.substring(path.lastIndexOf('/') + 1)));
        }
        response.getOutputStream().write(file.get());
    }
}
