package berth.web.pages;

import berth.application.Refusal;
import berth.text.Causes;
import berth.text.InvalidInput;
import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Named;
import java.io.IOException;
import org.apache.commons.io.function.IORunnable;

/** What came of the button that was pressed, to be shown in the part of the page that it belongs to. */
@Named
@RequestScoped
public class Feedback {
    private String part = "";
    private String problem = "";
    private String success = "";
    private String secret = "";

    /** @param done what to say if it works */
    void attempt(String where, String done, IORunnable action) throws IOException {
        part = where;
        success = done;
        try {
            action.run();
        } catch (InvalidInput | Refusal e) {
            success = "";
            problem = Causes.of(e);
        }
    }

    /** For a success whose words depend on what was done. */
    void say(String text) {
        success = text;
    }

    /** For a password or a token, which is shown this once. */
    void reveal(String text) {
        secret = text;
    }

    public String getPart() {
        return part;
    }

    public String getProblem() {
        return problem;
    }

    public String getSuccess() {
        return success;
    }

    public String getSecret() {
        return secret;
    }
}
