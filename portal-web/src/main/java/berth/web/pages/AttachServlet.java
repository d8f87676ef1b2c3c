package berth.web.pages;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.application.Refusal;
import berth.application.Upload;
import berth.text.Causes;
import berth.text.DataSize;
import berth.text.InvalidInput;
import berth.web.api.UploadRoutes;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Objects;

/**
 * Streams one attached file into an open form's upload, and reads a small one back. The form's key is a secret of its session.
 *
 * <p>PrimeFaces' own component refuses file names that clusters allow, such as those with quotes.
 */
@WebServlet({"/attach", "/attached"})
public class AttachServlet extends HttpServlet {
    static final DataSize EDITABLE = new DataSize(256 << 10);

    private interface Work {
        void on(Upload upload, String name) throws IOException;
    }

    static String sessionKey(String formKey) {
        return "upload:" + formKey;
    }

    @Override
    protected void doPut(HttpServletRequest request, HttpServletResponse response) throws IOException {
        serve(request, response, (upload, name) -> {
            boolean whole = upload.append(
                            name,
                            UploadRoutes.bytes("offset", request.getParameter("offset"))
                                    .orElse(0L),
                            UploadRoutes.bytes("size", request.getParameter("size")),
                            request.getInputStream())
                    .isPresent();
            response.setStatus(whole ? HttpServletResponse.SC_NO_CONTENT : HttpServletResponse.SC_ACCEPTED);
        });
    }

    /** At {@code /attach} how much of it has come, and at {@code /attached} the file. */
    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        serve(request, response, (upload, name) -> {
            byte[] body = request.getServletPath().equals("/attach")
                    ? Long.toString(upload.received(name)).getBytes(UTF_8)
                    : upload.content(name, EDITABLE)
                            .orElseThrow(() -> new Refusal(Refusal.Kind.NOT_FOUND, "refusal.no-file", name));
            response.setContentType("application/octet-stream");
            response.getOutputStream().write(body);
        });
    }

    private static void serve(HttpServletRequest request, HttpServletResponse response, Work work) throws IOException {
        if (!(request.getSession().getAttribute(sessionKey(String.valueOf(request.getHeader("X-Berth-Form"))))
                instanceof Upload upload)) {
            response.sendError(HttpServletResponse.SC_NOT_FOUND);
            return;
        }
        try {
            work.on(upload, Objects.requireNonNullElse(request.getParameter("name"), ""));
        } catch (InvalidInput | Refusal e) {
            response.setStatus(
                    e instanceof Refusal refusal && refusal.kind() == Refusal.Kind.CONFLICT
                            ? HttpServletResponse.SC_CONFLICT
                            : HttpServletResponse.SC_BAD_REQUEST);
            response.setContentType("text/plain");
            response.getWriter().print(Causes.of(e));
        }
    }
}
