package berth.web.pages.connect;

import berth.application.Refusal;
import berth.application.connections.ClusterConnections;
import berth.application.connections.ConnectionView;
import berth.text.Causes;
import jakarta.annotation.PostConstruct;
import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Optional;

/** Shows where a user's login to a cluster stands, and what it asks. Opening the page begins nothing. */
@Named
@RequestScoped
public class ConnectPage {
    @Inject
    ClusterConnections connections;

    @Inject
    HttpServletRequest request;

    private ConnectionView connection;
    private String problem;
    private String next;
    private boolean refused;

    @PostConstruct
    void load() {
        LoginForm form = new LoginForm(request);
        problem = form.takeProblem();
        next = form.next();
        try {
            connection = connections.state(form.target());
        } catch (Refusal e) {
            connection = ConnectionView.of(ConnectionView.State.CLOSED, Optional.empty());
            refused = true;
            problem = problem.isEmpty() ? Causes.of(e) : problem;
        }
    }

    public ConnectionView getConnection() {
        return connection;
    }

    /** Whether the user has no login to this cluster that could be connected. */
    public boolean isRefused() {
        return refused;
    }

    public String getProblem() {
        return problem;
    }

    public String getNext() {
        return next;
    }
}
