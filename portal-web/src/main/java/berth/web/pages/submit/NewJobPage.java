package berth.web.pages.submit;

import berth.application.Refusal;
import berth.application.projects.Projects;
import berth.application.submit.Planning;
import berth.application.submit.Repeats;
import berth.application.submit.Submissions;
import berth.application.users.LoginView;
import berth.application.users.Profile;
import berth.description.JobDescription;
import berth.importing.ImportedJob;
import berth.settings.Limits;
import berth.settings.cluster.LoginMethod;
import berth.text.Causes;
import berth.text.InvalidInput;
import berth.text.Message;
import berth.web.pages.Query;
import jakarta.annotation.PostConstruct;
import jakarta.annotation.PreDestroy;
import jakarta.faces.context.ExternalContext;
import jakarta.faces.context.FacesContext;
import jakarta.faces.view.ViewScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import jakarta.servlet.http.HttpSession;
import java.io.IOException;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.primefaces.PrimeFaces;

/**
 * Holds one open job form with its attached files, and plans again after each change. {@link SubmitButtons} and
 * {@link PasteDialog} act on it. The view scope requires {@code Serializable}, but sessions are never written out.
 */
@Named
@ViewScoped
public class NewJobPage implements Serializable {
    @Inject
    Planning planning;

    @Inject
    Submissions submissions;

    @Inject
    Profile profile;

    @Inject
    Repeats repeats;

    @Inject
    Prefill prefill;

    @Inject
    Projects projects;

    @Inject
    ExternalContext external;

    private final JobForm form = new JobForm();
    private Limits limits;
    private Attachments attachments;
    private PlanPanel planPanel;
    private Map<String, List<String>> choices;
    private List<String> unconnected;
    private Optional<Prefill.Earlier> earlier = Optional.empty();
    private String prefillProblem = "";
    private List<Message> notCarried = List.of();

    @PostConstruct
    void open() {
        limits = profile.limits();
        List<LoginView> logins = profile.logins();
        unconnected = logins.stream()
                .filter(login -> !login.usable())
                .map(LoginView::cluster)
                .toList();
        List<String> shared = logins.stream()
                .filter(login -> login.method() == LoginMethod.SHARED)
                .map(LoginView::cluster)
                .toList();
        planPanel = new PlanPanel(planning, repeats, limits, shared);
        String key = new Query(external).text("upload");
        attachments = new Attachments(submissions, (HttpSession) external.getSession(true), key);
        choices = new HashMap<>(Choices.in(planning.catalogueOrEmpty()));
        choices.put("project", projects.all().stream().map(Projects.View::name).toList());
        try {
            earlier = prefill.fill(form, Optional.of(attachments.upload()).filter(any -> !attachments.isResumed(key)));
            prefill.script().ifPresent(this::load);
        } catch (InvalidInput | Refusal e) {
            prefillProblem = Causes.of(e);
        }
        linkTable();
        replan();
    }

    @PreDestroy
    void close() {
        attachments.close();
    }

    /** Keeps the uploaded files beyond the session, so that an expired login does not lose them. */
    public void filesAttached() {
        attachments.keep();
        if (linkTable()) {
            FacesContext.getCurrentInstance()
                    .getPartialViewContext()
                    .getRenderIds()
                    .add("parameters");
        }
        replan();
    }

    public void detach() throws IOException {
        attachments.remove(row());
        filesAttached();
    }

    private boolean linkTable() {
        return new SweepTableFile(form, attachments.upload(), limits.description()).link();
    }

    /** Fills the form from the draft that {@code drafts.js} has kept in the browser. */
    public void restoreDraft() {
        Map<String, String> kept = external.getRequestParameterMap();
        form.change(Stream.of(JobDescription.FIELDS.stream(), CheckpointFields.names(), Stream.of("kind"))
                .flatMap(names -> names)
                .filter(field -> kept.containsKey("kept." + field))
                .collect(Collectors.toMap(field -> field, field -> kept.getOrDefault("kept." + field, ""))));
        attachments.expect(kept);
        replan();
    }

    public void applySuggestion() {
        Stream.ofNullable(planPanel.getPlan())
                .flatMap(made -> made.suggestions().stream())
                .filter(suggestion -> suggestion.change().toString().equals(row()))
                .findFirst()
                .ifPresent(suggestion -> form.change(suggestion.change()));
        replan();
    }

    public void useQueue() {
        form.change(Map.of("queue", row()));
        replan();
    }

    /** Returns the id of the row whose button was pressed. An index would not do, since the list may have changed. */
    private String row() {
        return external.getRequestParameterMap().getOrDefault("row", "");
    }

    public void replan() {
        planPanel.update(form, attachments, earlier);
    }

    /** Waits for no cluster. The browser calls again while an answer is on its way. */
    public void askSchedulers() {
        PrimeFaces.current().ajax().addCallbackParam("asking", planPanel.ask());
        if (planPanel.takeAnswers()) {
            PrimeFaces.current().ajax().update("plan");
        }
    }

    void load(ImportedJob imported) {
        form.load(imported.job());
        notCarried = imported.notCarried();
    }

    public PlanPanel getPlanPanel() {
        return planPanel;
    }

    public JobForm getForm() {
        return form;
    }

    public Attachments getAttachments() {
        return attachments;
    }

    public Map<String, List<String>> getChoices() {
        return choices;
    }

    /** Returns the clusters for which the user has not set up a login yet. */
    public List<String> getUnconnected() {
        return unconnected;
    }

    public Prefill.@Nullable Earlier getEarlier() {
        return earlier.orElse(null);
    }

    /** Returns why the form could not be filled from the template or job that its address names, or empty text. */
    public String getPrefillProblem() {
        return prefillProblem;
    }

    /** Returns what the import of a pasted job file had to leave out. */
    public List<Message> getNotCarried() {
        return notCarried;
    }
}
