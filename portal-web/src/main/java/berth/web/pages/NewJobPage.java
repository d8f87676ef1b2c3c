package berth.web.pages;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.application.ClusterLogin;
import berth.application.Planning;
import berth.application.Profile;
import berth.application.Refusal;
import berth.application.Repeats;
import berth.application.Submissions;
import berth.application.Templates;
import berth.application.Upload;
import berth.description.JobDescription;
import berth.description.Template;
import berth.dispatch.Job;
import berth.importing.Imported;
import berth.placement.Candidate;
import berth.placement.Plan;
import berth.placement.Shortlist;
import berth.settings.Limits;
import berth.text.Causes;
import berth.text.InputError;
import berth.text.InvalidInput;
import berth.text.Message;
import berth.text.Node;
import berth.text.Yaml;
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
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.primefaces.PrimeFaces;

/** The form, and the plan that follows it. Its state is never written out: sessions end with the portal. */
@Named
@ViewScoped
public class NewJobPage implements Serializable {
    private static final int MOST_QUEUES = 8;

    @Inject
    Planning planning;

    @Inject
    Submissions submissions;

    @Inject
    Profile profile;

    @Inject
    Repeats repeats;

    @Inject
    Templates templates;

    @Inject
    Prefill prefill;

    @Inject
    ExternalContext external;

    private final JobForm form = new JobForm();
    private Limits limits;
    private List<String> unconnected;
    private List<String> shared;
    private Attachments attachments;
    private Map<String, List<String>> choices;
    private Optional<Prefill.Earlier> earlier = Optional.empty();
    private String notFilled = "";
    private String template = "";
    private Optional<Plan> plan = Optional.empty();
    private List<Shortlist.Group> rest = List.of();
    private List<InputError> errors = List.of();
    private String problem = "";
    private String script = "";
    private List<Message> notCarried = List.of();
    private String pasted = "";
    private List<InputError> pasteErrors = List.of();

    @PostConstruct
    void open() {
        limits = profile.limits();
        List<ClusterLogin> logins = profile.logins();
        unconnected = logins.stream()
                .filter(login -> !login.usable())
                .map(ClusterLogin::cluster)
                .toList();
        shared = logins.stream()
                .filter(login -> !login.method().isPersonal())
                .map(ClusterLogin::cluster)
                .toList();
        String key = new Query(external).text("upload");
        attachments = new Attachments(submissions, (HttpSession) external.getSession(true), key);
        choices = Choices.in(planning.catalogueSoFar());
        try {
            earlier = prefill.fill(form, Optional.of(attachments.upload()).filter(any -> !attachments.isResumed(key)));
        } catch (InvalidInput | Refusal e) {
            notFilled = Causes.of(e);
        }
        replan();
    }

    @PreDestroy
    void close() {
        attachments.close();
    }

    /** After the user has sent files, which an expired login must not cost them. */
    public void attached() {
        try {
            attachments.keep();
        } catch (Refusal e) {
            // The user has too many uploads open. This one then ends with the session.
        }
        replan();
    }

    /** Takes the boxes that the browser has kept through an expired login. */
    public void restore() {
        Map<String, String> kept = external.getRequestParameterMap();
        form.change(Stream.concat(JobDescription.FIELDS.stream(), Stream.of("kind"))
                .filter(box -> kept.containsKey("kept." + box))
                .collect(Collectors.toMap(box -> box, box -> kept.getOrDefault("kept." + box, ""))));
        replan();
    }

    public void replan() {
        List<InputError> found = new ArrayList<>();
        Map<String, Object> fields = fields(found);
        plan = Optional.empty();
        rest = List.of();
        problem = "";
        script = "";
        template = "";
        if (!form.hasProgram()) {
            // The plan does not depend on the program, so it can be shown before there is one.
            fields.put("executable", "program");
        }
        try {
            if (Yaml.write(fields).getBytes(UTF_8).length > limits.description().bytes()) {
                throw Refusal.ofDescription(limits);
            }
            JobDescription job = JobDescription.of(Node.of(fields), attachments.upload()::table);
            found.addAll(attachments.upload().errorsFor(job));
            Shortlist shortlist = Shortlist.of(planning.plan(job), MOST_QUEUES);
            plan = Optional.of(shortlist.plan());
            rest = shortlist.rest();
            script = plan.filter(made -> made.chosen().isPresent())
                    .map(planning::preview)
                    .orElse("");
        } catch (InvalidInput e) {
            found.addAll(e.errors());
        } catch (Refusal e) {
            problem = Causes.of(e);
        }
        errors = found;
    }

    private Map<String, Object> fields(List<InputError> found) {
        Map<String, Object> fields = form.fields(found);
        attachments.addTo(fields);
        return fields;
    }

    /** Plans afresh, and says whether the form now describes a job. */
    private boolean isComplete() {
        replan();
        if (!form.hasProgram()) {
            errors = Stream.concat(
                            errors.stream(),
                            Stream.of(new InputError(
                                    form.shows("script") ? "script" : "executable",
                                    Optional.empty(),
                                    Message.of("key.missing"))))
                    .toList();
        }
        return errors.isEmpty() && plan.isPresent();
    }

    public void submit() throws IOException {
        if (!isComplete()) {
            return;
        }
        Optional<String> shown = Optional.ofNullable(
                        external.getRequestParameterMap().get("shownQueue"))
                .filter(queue -> !queue.isEmpty());
        try {
            if (shown.isEmpty()) {
                problem = Texts.of("new.check-plan");
                return;
            }
            JobDescription typed = plan.orElseThrow().job();
            Upload upload = attachments.upload();
            String key = attachments.getKey();
            Job job = earlier.isPresent()
                    ? repeats.repeat(earlier.get().id(), earlier.get().how(), typed, upload, key, shown.get())
                    : submissions.submit(typed, upload, Optional.of(key), shown);
            upload.close();
            external.redirect(external.getRequestContextPath() + "/job.xhtml?id=" + job.id());
        } catch (InvalidInput e) {
            errors = e.errors();
        } catch (Refusal e) {
            problem = e.kind() == Refusal.Kind.NOTHING_FITS ? Texts.of("new.check-plan") : Causes.of(e);
        }
    }

    public void saveAsTemplate() {
        try {
            if (isComplete()) {
                template = templates
                        .save(
                                Optional.empty(),
                                Template.draftOf(plan.orElseThrow().job()),
                                false)
                        .id();
            }
        } catch (InvalidInput | Refusal e) {
            problem = Causes.of(e);
        }
    }

    public void apply(int suggestion) {
        plan.map(Plan::suggestions)
                .filter(all -> suggestion < all.size())
                .ifPresent(all -> form.change(all.get(suggestion).change()));
        replan();
    }

    public void use(String queue) {
        form.change(Map.of("queue", queue));
        replan();
    }

    public void paste() {
        try {
            if (pasted.getBytes(UTF_8).length > limits.description().bytes()) {
                throw InvalidInput.of("", "refusal.description-too-large", limits.description());
            }
            Imported read = Imported.either(pasted, limits.yaml());
            form.load(read.job());
            notCarried = read.notCarried();
            pasted = "";
            pasteErrors = List.of();
            PrimeFaces.current().ajax().addCallbackParam("loaded", true);
        } catch (InvalidInput e) {
            pasteErrors = e.errors();
        }
        replan();
    }

    public void detach(String name) throws IOException {
        attachments.remove(name);
        replan();
    }

    public void download() throws IOException {
        external.responseReset();
        external.setResponseContentType("application/yaml");
        external.setResponseHeader("Content-Disposition", "attachment; filename=job.yaml");
        external.getResponseOutputStream()
                .write(Yaml.write(fields(new ArrayList<>())).getBytes(UTF_8));
        FacesContext.getCurrentInstance().responseComplete();
    }

    public String error(String box) {
        return errors.stream()
                .filter(error -> error.field().equals(box))
                .map(error -> error.message().text())
                .collect(Collectors.joining(" "));
    }

    /** The candidates after the chosen one. */
    public List<Candidate> getOthers() {
        return plan.stream()
                .flatMap(made -> made.candidates().stream().skip(made.chosen().isPresent() ? 1 : 0))
                .toList();
    }

    public List<Shortlist.Group> getRest() {
        return rest;
    }

    public @Nullable Plan getPlan() {
        return plan.orElse(null);
    }

    public @Nullable Candidate getChosen() {
        return plan.flatMap(Plan::chosen).orElse(null);
    }

    /** The clusters that the user has still to connect to. */
    public List<String> getUnconnected() {
        return unconnected;
    }

    public List<String> getShared() {
        return shared;
    }

    public Attachments getAttachments() {
        return attachments;
    }

    public Prefill.@Nullable Earlier getEarlier() {
        return earlier.orElse(null);
    }

    /** Why the form does not hold what its address asks for. */
    public String getNotFilled() {
        return notFilled;
    }

    /** The id of the one that has just been saved. */
    public String getTemplate() {
        return template;
    }

    public JobForm getForm() {
        return form;
    }

    public Map<String, List<String>> getChoices() {
        return choices;
    }

    public List<Message> getNotCarried() {
        return notCarried;
    }

    public List<InputError> getErrors() {
        return errors;
    }

    public String getProblem() {
        return problem;
    }

    public String getScript() {
        return script;
    }

    public String getPasted() {
        return pasted;
    }

    public void setPasted(String pasted) {
        this.pasted = pasted;
    }

    public List<InputError> getPasteErrors() {
        return pasteErrors;
    }
}
