package berth.web.pages.jobs;

import berth.application.Refusal;
import berth.application.jobs.History;
import berth.application.jobs.Jobs;
import berth.application.projects.Projects;
import berth.job.HistoryEntry;
import berth.job.JobId;
import berth.text.Secrets;
import berth.web.pages.Feedback;
import berth.web.pages.Query;
import berth.web.pages.Texts;
import jakarta.enterprise.context.RequestScoped;
import jakarta.faces.context.ExternalContext;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Saves the labels, the notes and the project of a job. */
@Named
@RequestScoped
public class JobNotes {
    @Inject
    JobPage page;

    @Inject
    Jobs jobs;

    @Inject
    History history;

    @Inject
    Projects projects;

    @Inject
    Feedback feedback;

    @Inject
    ExternalContext external;

    /** Saves only what the user changed in this tab, so that an old tab undoes nothing that was saved since. */
    public void save() throws IOException {
        feedback.run("remarks", Texts.of("users.saved"), () -> {
            HistoryEntry job = jobs.own(new JobId(parameter("id")));
            String notes = parameter("notes");
            String stored = digest(job.notes());
            String shown = parameter("shown-notes").isEmpty() ? stored : parameter("shown-notes");
            boolean edited = !digest(notes).equals(shown);
            if (edited && !stored.equals(shown) && !stored.equals(digest(notes))) {
                throw new Refusal(Refusal.Kind.CONFLICT, "refusal.notes-changed", job.notes());
            }
            if (!parameter("project").equals(parameter("shown-project"))) {
                projects.share(job.jobId(), parameter("project"));
            }
            history.remark(
                    job.jobId(),
                    Optional.of(History.relabelled(job.labels(), labelsIn("shown-labels"), labelsIn("labels"))),
                    Optional.of(notes.replace("\r\n", "\n")).filter(any -> edited));
            page.load();
        });
    }

    private List<String> labelsIn(String field) {
        return Stream.of(parameter(field).split(",", -1))
                .map(String::strip)
                .filter(label -> !label.isEmpty())
                .toList();
    }

    /** Returns a digest that ignores the kind of line ends, since a browser changes them when it posts a form. */
    public String digest(String notes) {
        return Secrets.sha256(notes.strip().replaceAll("\\r\\n?", "\n"));
    }

    private String parameter(String name) {
        return new Query(external).text(name);
    }
}
