package berth.web.pages.manual;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Named;

/** Says which page of the manual is about each page of the portal. */
@Named
@ApplicationScoped
public class ManualLinks {
    /** @param viewId such as {@code /jobs.xhtml} */
    public String pageAbout(String viewId) {
        return switch (viewId.replaceAll("^/|\\.xhtml$", "")) {
            case "new" -> "docs/job-description.md";
            case "job" -> "docs/jobs.md";
            case "jobs", "usage" -> "docs/studies.md";
            case "results", "pick" -> "docs/results.md";
            case "templates", "template" -> "docs/templates.md";
            case "projects" -> "docs/projects.md";
            case "clusters", "files", "file" -> "docs/cluster-files.md";
            case "software" -> "docs/plans.md";
            case "add", "connect" -> "docs/connecting.md";
            case "login", "account", "users", "user", "audit", "accounting" -> "docs/users.md";
            case "all" -> "docs/operations.md";
            case "resources", "cluster", "findings", "sources", "directory" -> "docs/information.md";
            default -> Manual.FRONT_PAGE;
        };
    }
}
