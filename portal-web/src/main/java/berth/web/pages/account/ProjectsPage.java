package berth.web.pages.account;

import berth.application.projects.Projects;
import berth.job.HistoryEntry;
import berth.web.pages.Feedback;
import berth.web.pages.Query;
import berth.web.pages.Sorting;
import berth.web.pages.Texts;
import jakarta.annotation.PostConstruct;
import jakarta.enterprise.context.RequestScoped;
import jakarta.faces.context.ExternalContext;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Lists the user's projects, and runs the buttons that change them. Other pages take their choices of a project from here. */
@Named
@RequestScoped
public class ProjectsPage {
    private static final Sorting<Projects.View> SORTING = new Sorting<Projects.View>()
            .byText("name", Projects.View::name)
            .by("members", project -> project.members().size());

    @Inject
    Projects projects;

    @Inject
    Feedback feedback;

    @Inject
    ExternalContext external;

    private List<Projects.View> all = List.of();

    @PostConstruct
    void load() {
        all = projects.all();
    }

    public void create() throws IOException {
        change(query -> projects.create(query.text("name")));
    }

    public void addMember() throws IOException {
        change(query -> projects.addMember(query.text("project"), query.text("member")));
    }

    public void removeMember() throws IOException {
        change(query -> projects.removeMember(query.text("project"), query.text("member")));
    }

    public void delete() throws IOException {
        change(query -> projects.delete(query.text("project")));
    }

    private void change(Consumer<Query> action) throws IOException {
        feedback.run("projects", "", () -> {
            action.accept(new Query(external));
            external.redirect("projects.xhtml");
        });
    }

    public List<Projects.View> getAll() {
        return all;
    }

    public List<Projects.View> getSorted() {
        return new Query(external).sorted(all, SORTING);
    }

    /** Returns the projects whose members the user chooses, as the options of a select. */
    public Map<String, String> getOwned() {
        return options(Map.of(), all.stream().filter(Projects.View::own).map(Projects.View::name));
    }

    /** The job may be in a project that its owner has left. */
    public Map<String, String> choicesFor(HistoryEntry job) {
        return options(
                Map.of("", Texts.of("projects.none")),
                Stream.concat(job.project().stream(), all.stream().map(Projects.View::name)));
    }

    public Map<String, String> getFilterChoices() {
        return options(Map.of("", Texts.of("projects.own-jobs")), all.stream().map(Projects.View::name));
    }

    private static Map<String, String> options(Map<String, String> first, Stream<String> names) {
        Map<String, String> options = new LinkedHashMap<>(first);
        names.forEach(name -> options.put(name, name));
        return options;
    }

    public String ownerOf(HistoryEntry job) {
        return projects.ownerNames(List.of(job)).getOrDefault(job.ownerId(), "");
    }
}
