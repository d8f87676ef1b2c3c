package berth.web.api;

import berth.application.Jobs;
import berth.application.Refusal;
import berth.application.RunArchive;
import jakarta.inject.Inject;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Objects;

/** Downloads for the pages, whose user has a session and no token. */
@WebServlet({"/download", "/preview", "/archive"})
public class DownloadServlet extends HttpServlet {
    @Inject
    transient Jobs jobs;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        String id = Objects.requireNonNullElse(request.getParameter("job"), "");
        try {
            if (request.getServletPath().equals("/archive")) {
                RunArchive archive = jobs.archive(id);
                response.setContentType("application/zip");
                response.setHeader(
                        "Content-Disposition", Download.attachment(archive.job().id() + ".zip"));
                archive.writeTo(response.getOutputStream());
                return;
            }
            String path = Objects.requireNonNullElse(request.getParameter("path"), "");
            Download download = Download.of(
                    request.getParameter("work") == null ? jobs.anyFile(id, path) : jobs.workFile(id, path),
                    request.getHeader("Range"));
            response.setStatus(download.status());
            download.headers().forEach(response::setHeader);
            // Still a sandboxed attachment, so only an img element shows it, where no script of an SVG runs.
            Download.imageType(path)
                    .filter(any -> request.getServletPath().equals("/preview"))
                    .ifPresent(response::setContentType);
            download.writeTo(response.getOutputStream());
        } catch (Refusal e) {
            response.sendError(Problems.statusOf(e));
        }
    }
}
