package berth.web.pages;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.application.ClusterLogin;
import berth.application.Planning;
import berth.application.Profile;
import berth.application.Refusal;
import berth.application.Submissions;
import berth.application.Upload;
import berth.description.JobDescription;
import berth.description.JobType;
import berth.dispatch.Job;
import berth.importing.Imported;
import berth.placement.Candidate;
import berth.placement.Plan;
import berth.placement.Shortlist;
import berth.settings.Limits;
import berth.text.Causes;
import berth.text.DataSize;
import berth.text.InputError;
import berth.text.InvalidInput;
import berth.text.Message;
import berth.text.Node;
import berth.text.Secrets;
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
import java.io.InputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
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
    ExternalContext external;

    private final JobForm form = new JobForm();
    private Limits limits;
    private List<String> unconnected;
    private List<String> shared;
    private Upload upload;
    private HttpSession session;
    private Map<String, List<String>> choices;
    /** Makes a double click one job, and names this form to {@link AttachServlet}. */
    private final String key = Secrets.random(26);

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
        upload = submissions.newUpload();
        session = (HttpSession) external.getSession(true);
        session.setAttribute(AttachServlet.sessionKey(key), upload);
        choices = Choices.in(planning.catalogueSoFar());
        Map<String, String> parameters = external.getRequestParameterMap();
        form.change(Map.of("softenv", parameters.getOrDefault("softenv", "")));
        Stream.of(JobType.values())
                .map(JobType::toString)
                .filter(type -> type.equals(parameters.get("example")))
                .forEach(type -> form.load(example(type)));
        replan();
    }

    private static JobDescription example(String type) {
        try (InputStream file =
                Objects.requireNonNull(NewJobPage.class.getResourceAsStream("/examples/" + type + ".yaml"))) {
            return JobDescription.parse(Yaml.decode(file.readAllBytes()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @PreDestroy
    void close() {
        upload.close();
        try {
            session.removeAttribute(AttachServlet.sessionKey(key));
        } catch (IllegalStateException e) {
            // The session has ended, and has taken the upload with it.
        }
    }

    public void replan() {
        List<InputError> found = new ArrayList<>();
        Map<String, Object> fields = fields(found);
        plan = Optional.empty();
        rest = List.of();
        problem = "";
        script = "";
        if (!form.hasProgram()) {
            // The plan does not depend on the program, so it can be shown before there is one.
            fields.put("executable", "program");
        }
        try {
            if (Yaml.write(fields).getBytes(UTF_8).length > limits.description().bytes()) {
                throw Refusal.ofDescription(limits);
            }
            JobDescription job = JobDescription.of(fields);
            found.addAll(upload.errorsFor(job));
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

    /** An attached file that no line names is an input under its own name. */
    private Map<String, Object> fields(List<InputError> found) {
        Map<String, Object> fields = form.fields(found);
        List<Node> lines = Optional.ofNullable(fields.get("input"))
                .map(Node::of)
                .map(Node::items)
                .orElse(List.of());
        Set<String> named = lines.stream()
                .flatMap(line -> line instanceof Node.Mapping ends
                        ? ends.pairs().stream().map(Node.Pair::value)
                        : Stream.of(line))
                .map(end -> end.plain().toString().replaceFirst("^(\\./)+", ""))
                .collect(Collectors.toSet());
        List<Object> inputs = Stream.concat(
                        lines.stream().map(Node::plain),
                        upload.sizes().keySet().stream()
                                .filter(name -> !named.contains(name))
                                .map(NewJobPage::top)
                                .filter(name -> !named.contains(name) && !named.contains(name + "/"))
                                .distinct())
                .toList();
        if (!inputs.isEmpty()) {
            fields.put("input", inputs);
        }
        return fields;
    }

    public void submit() throws IOException {
        Map<String, String> parameters = external.getRequestParameterMap();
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
        if (!errors.isEmpty() || plan.isEmpty()) {
            return;
        }
        Optional<String> shown =
                Optional.ofNullable(parameters.get("shownQueue")).filter(queue -> !queue.isEmpty());
        try {
            if (shown.isEmpty()) {
                problem = Texts.of("new.check-plan");
                return;
            }
            Job job = submissions.submit(plan.get().job(), upload, Optional.of(key), shown);
            upload.close();
            external.redirect(external.getRequestContextPath() + "/job.xhtml?id=" + job.id());
        } catch (InvalidInput e) {
            errors = e.errors();
        } catch (Refusal e) {
            problem = e.kind() == Refusal.Kind.NOTHING_FITS ? Texts.of("new.check-plan") : Causes.of(e);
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
        for (String each : upload.sizes().keySet()) {
            if (top(each).equals(name)) {
                upload.remove(each);
            }
        }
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

    public String getKey() {
        return key;
    }

    public JobForm getForm() {
        return form;
    }

    public Map<String, List<String>> getChoices() {
        return choices;
    }

    /** A file, or a folder with all that is in it. */
    public record Attached(String name, long files, DataSize size, boolean editable) {}

    public List<Attached> getAttached() {
        Map<String, Attached> byTop = new TreeMap<>();
        upload.sizes()
                .forEach((name, size) -> byTop.merge(
                        top(name),
                        new Attached(
                                top(name),
                                name.contains("/") ? 1 : 0,
                                size,
                                !name.contains("/") && !size.exceeds(AttachServlet.EDITABLE)),
                        (a, b) -> new Attached(
                                a.name(),
                                a.files() + 1,
                                new DataSize(a.size().bytes() + b.size().bytes()),
                                false)));
        return List.copyOf(byTop.values());
    }

    private static String top(String name) {
        return name.split("/", 2)[0];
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
