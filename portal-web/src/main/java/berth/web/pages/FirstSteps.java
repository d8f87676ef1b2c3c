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
    private static final String CLUSTERS_PAGE = "/clusters.xhtml";
    private static final String JOB_PAGE = "/job.xhtml";
    private static final Set<String> GUIDED_PAGES = Set.of("/jobs.xhtml", JOB_PAGE, CLUSTERS_PAGE);

    /** An admin who has run this many jobs with no cluster but {@code local} is no longer asked for one beside the jobs. */
    private static final int JOBS_OF_A_REGULAR_USER = 3;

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
        int jobs = history.countJobs(JOBS_OF_A_REGULAR_USER);
        // A user who has no jobs is on a job's page to look at a colleague's work.
        if (jobs == 0 && !request.getServletPath().equals(JOB_PAGE)) {
            if (!clusters.visible().isEmpty()) {
                addFirstJob();
            } else if (!admin) {
                steps.add(new Step("ask-admin", ""));
            }
        }
        boolean wantsCluster =
                jobs < JOBS_OF_A_REGULAR_USER || request.getServletPath().equals(CLUSTERS_PAGE);
        if (admin && wantsCluster && settings.get().clusters().isEmpty()) {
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
