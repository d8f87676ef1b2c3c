package berth.web.pages;

import berth.application.clusters.ClusterOverviews;
import berth.application.jobs.History;
import berth.identity.User;
import berth.settings.CurrentSettings;
import jakarta.annotation.PostConstruct;
import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import jakarta.servlet.http.HttpServletRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Finds what a new user still has to do to run a job on a cluster, for the guide at the top of a page. */
@Named
@RequestScoped
public class FirstSteps {
    private static final Set<String> GUIDED_PAGES = Set.of("/jobs.xhtml", "/job.xhtml", "/clusters.xhtml");

    /**
     * @param name its texts have the keys {@code guide.NAME} and {@code guide.NAME.button}
     * @param address is empty if the step has no button
     */
    public record Step(String name, String address) {}

    @Inject
    History history;

    @Inject
    ClusterOverviews clusters;

    @Inject
    CurrentSettings settings;

    @Inject
    HttpServletRequest request;

    private final List<Step> steps = new ArrayList<>();

    @PostConstruct
    void load() {
        if (!GUIDED_PAGES.contains(request.getServletPath()) || !request.isUserInRole(User.USER)) {
            return;
        }
        boolean admin = request.isUserInRole(User.ADMIN);
        if (!history.hasJobs()) {
            if (!clusters.visible().isEmpty()) {
                addFirstJob();
            } else if (!admin) {
                steps.add(new Step("ask-admin", ""));
            }
        }
        if (admin && settings.get().clusters().isEmpty()) {
            steps.add(new Step("cluster", "add.xhtml"));
        }
    }

    private void addFirstJob() {
        if (!clusters.hasLogin()) {
            steps.add(new Step("login", "account.xhtml"));
        }
        steps.add(new Step("job", "new.xhtml?example=single"));
    }

    public List<Step> getSteps() {
        return steps;
    }
}
