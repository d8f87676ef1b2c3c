package berth.web.api;

import berth.application.JobFile;
import berth.application.Jobs;
import berth.application.Refusal;
import jakarta.inject.Inject;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Objects;

/** Downloads for the pages, whose user has a session and no token. */
@WebServlet("/download")
public class DownloadServlet extends HttpServlet {
    @Inject
    transient Jobs jobs;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        Download download;
        try {
            JobFile file = jobs.file(
                    Objects.requireNonNullElse(request.getParameter("job"), ""),
                    Objects.requireNonNullElse(request.getParameter("path"), ""));
            download = Download.of(file, request.getHeader("Range"));
        } catch (Refusal e) {
            response.sendError(Problems.statusOf(e));
            return;
        }
        response.setStatus(download.status());
        download.headers().forEach(response::setHeader);
        download.writeTo(response.getOutputStream());
    }
}
