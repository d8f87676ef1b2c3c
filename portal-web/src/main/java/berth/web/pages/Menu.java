package berth.web.pages;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;

/**
 * Lists the pages of the main menu and of the admin's tabs, by their file names without {@code .xhtml}. The text of a
 * menu item has the key {@code NAME.title}, and that of a tab {@code NAME.tab}.
 */
@Named
@ApplicationScoped
public class Menu {
    @Inject
    HttpServletRequest request;

    public List<String> getPages() {
        return request.isUserInRole("admin")
                ? List.of(
                        "new",
                        "jobs",
                        "clusters",
                        "files",
                        "templates",
                        "projects",
                        "software",
                        "all",
                        "resources",
                        "users")
                : List.of("new", "jobs", "clusters", "files", "templates", "projects", "software");
    }

    public List<String> tabsOf(String section) {
        return section.equals("users")
                ? List.of("users", "accounting", "audit")
                : List.of("resources", "findings", "sources", "directory", "add");
    }
}
