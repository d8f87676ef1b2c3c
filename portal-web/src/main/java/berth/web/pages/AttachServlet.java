package berth.web.pages;

import berth.application.Refusal;
import berth.application.Upload;
import berth.text.Causes;
import berth.text.InvalidInput;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Objects;

/**
 * Streams one attached file into an open form's upload. The form's key is a secret of its session, which keeps other sites out.
 *
 * <p>PrimeFaces' own component refuses file names that clusters allow, such as those with quotes.
 */
@WebServlet("/attach")
public class AttachServlet extends HttpServlet {
    static String sessionKey(String formKey) {
        return "upload:" + formKey;
    }

    @Override
    protected void doPut(HttpServletRequest request, HttpServletResponse response) throws IOException {
        if (!(request.getSession().getAttribute(sessionKey(String.valueOf(request.getHeader("X-Berth-Form"))))
                instanceof Upload upload)) {
            response.sendError(HttpServletResponse.SC_NOT_FOUND);
            return;
        }
        try {
            upload.add(Objects.requireNonNullElse(request.getParameter("name"), ""), request.getInputStream());
            response.setStatus(HttpServletResponse.SC_NO_CONTENT);
        } catch (InvalidInput | Refusal e) {
            response.setStatus(HttpServletResponse.SC_BAD_REQUEST);
            response.setContentType("text/plain");
            response.getWriter().print(Causes.of(e));
        }
    }
}
