package berth.web.pages.submit;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.application.Refusal;
import berth.application.submit.Planning;
import berth.application.submit.Repeats;
import berth.description.JobDescription;
import berth.job.JobId;
import berth.placement.Candidate;
import berth.placement.Plan;
import berth.placement.Shortlist;
import berth.settings.Limits;
import berth.text.Causes;
import berth.text.InputError;
import berth.text.InvalidInput;
import berth.text.format.Yaml;
import berth.text.format.YamlNode;
import berth.web.pages.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plans the job that the form describes, and holds what the panel beside the form shows: the plan, or the errors. */
public final class PlanPanel {
    private static final int MAX_QUEUES = 8;

    private final Planning planning;
    private final Repeats repeats;
    private final Limits limits;
    private final List<String> sharedLoginClusters;

    private Optional<Plan> plan = Optional.empty();
    private List<Shortlist.Group> rest = List.of();
    private List<InputError> errors = List.of();
    private @Nullable Supplier<Plan> planner;
    private String problem = "";
    private String script = "";
    private String savedTemplateId = "";

    PlanPanel(Planning planning, Repeats repeats, Limits limits, List<String> sharedLoginClusters) {
        this.planning = planning;
        this.repeats = repeats;
        this.limits = limits;
        this.sharedLoginClusters = sharedLoginClusters;
    }

    void update(JobForm form, Attachments attachments, Optional<Prefill.Earlier> earlier) {
        List<InputError> found = new ArrayList<>(attachments.lostErrors());
        Map<String, Object> fields = form.fields(found);
        attachments.addTo(fields);
        plan = Optional.empty();
        rest = List.of();
        problem = "";
        script = "";
        savedTemplateId = "";
        if (!form.hasProgram()) {
            // The plan does not depend on the program, so it can be shown before there is one.
            fields.put("executable", "program");
        }
        try {
            if (Yaml.write(fields).getBytes(UTF_8).length > limits.description().bytes()) {
                throw Refusal.ofDescription(limits);
            }
            JobDescription job = JobDescription.of(YamlNode.of(fields), attachments.upload()::table);
            if (earlier.isEmpty()) {
                found.addAll(attachments.upload().errorsFor(job));
            }
            planner = () -> earlier.map(old -> repeats.plan(new JobId(old.id()), old.how(), job, attachments.upload()))
                    .orElseGet(() -> planning.plan(job, attachments.upload(), true));
            show(planner.get());
        } catch (InvalidInput e) {
            found.addAll(e.errors());
        } catch (Refusal e) {
            problem = Causes.of(e);
        }
        errors = found;
    }

    private void show(Plan made) {
        Shortlist shortlist = Shortlist.of(made, MAX_QUEUES);
        plan = Optional.of(shortlist.plan());
        rest = shortlist.rest();
        script = made.chosen().isPresent() ? planning.preview(made) : "";
    }

    /** Asks the schedulers about the plan that is shown, and returns whether an answer is still on its way. */
    boolean ask() {
        try {
            return plan.isPresent() && planning.ask(plan.get().job(), false);
        } catch (InvalidInput | Refusal e) {
            return false;
        }
    }

    /** Plans the same job with the answers so far, and returns whether they have changed the plan. Errors stay on show. */
    boolean takeAnswers() {
        if (plan.isEmpty() || planner == null) {
            return false;
        }
        List<Object> before = answersIn(plan.get());
        try {
            show(planner.get());
        } catch (InvalidInput | Refusal e) {
            return false;
        }
        return !answersIn(plan.orElseThrow()).equals(before);
    }

    private static List<Object> answersIn(Plan plan) {
        return List.of(
                plan.suggestions().size(),
                plan.candidates().stream()
                        .map(each -> List.of(each.queue().id(), each.verdict(), each.expectedWait()))
                        .toList());
    }

    /** Returns the planned job, unless the form has errors. */
    Optional<JobDescription> validJob() {
        return plan.filter(any -> errors.isEmpty()).map(Plan::job);
    }

    void addErrors(List<InputError> more) {
        errors = Stream.concat(errors.stream(), more.stream()).toList();
    }

    void showProblem(String text) {
        problem = text;
    }

    void showSavedTemplate(String id) {
        savedTemplateId = id;
    }

    public String getHeading() {
        Candidate chosen = getChosen();
        if (chosen != null) {
            return (errors.isEmpty() ? Texts.of("plan.runs-on") : Texts.of("plan.once-mended")) + " "
                    + chosen.queue().id();
        }
        return plan.map(made ->
                        made.candidates().isEmpty() ? Texts.of("plan.no-queues") : Texts.of("plan.nothing-fits"))
                .orElseGet(() -> Texts.of("plan.not-yet"));
    }

    /** Returns whether the job would run under an account that it shares with other users' jobs. */
    public boolean isOnSharedLogin() {
        Candidate chosen = getChosen();
        return chosen != null
                && sharedLoginClusters.contains(chosen.queue().cluster().name());
    }

    public String errorOf(String field) {
        return errors.stream()
                .filter(error -> error.field().replace('.', '-').equals(field)
                        || error.field().startsWith(field + "."))
                .map(error -> error.message().text())
                .collect(Collectors.joining(" "));
    }

    public @Nullable Plan getPlan() {
        return plan.orElse(null);
    }

    public @Nullable Candidate getChosen() {
        return plan.flatMap(Plan::chosen).orElse(null);
    }

    /** Returns the listed queues other than the chosen one. */
    public List<Candidate> getOthers() {
        return plan.stream()
                .flatMap(made -> made.candidates().stream().skip(made.chosen().isPresent() ? 1 : 0))
                .toList();
    }

    /** Returns the queues that are too many to list, grouped by their verdict. */
    public List<Shortlist.Group> getRest() {
        return rest;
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

    public String getSavedTemplateId() {
        return savedTemplateId;
    }
}
