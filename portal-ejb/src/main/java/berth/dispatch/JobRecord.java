package berth.dispatch;

import berth.description.JobDescription;
import berth.placement.Plan;
import berth.scheduler.Launch;
import berth.text.Json;
import berth.text.Yaml;
import jakarta.json.JsonObject;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.util.List;

/** What was asked, planned and sent. It never changes, and is kept apart from {@link Job} so that lists and status rounds stay small. */
@Entity
public class JobRecord {
    @Id
    private String jobId;

    private String description;
    private String plan;
    private String script;

    protected JobRecord() {}

    public JobRecord(String jobId, Plan plan, String script) {
        this.jobId = jobId;
        this.description = Yaml.write(plan.job().fields());
        this.plan = new Plan(
                        plan.job(),
                        plan.chosen(),
                        plan.candidates().stream().limit(20).toList(),
                        plan.warnings(),
                        List.of())
                .toJson()
                .toString();
        this.script = script;
    }

    /** Of a run, whose sweep has the plan. */
    public JobRecord(Launch run, String script) {
        this.jobId = run.ticket().jobId();
        this.description = Yaml.write(run.job().fields());
        this.plan = "{}";
        this.script = script;
    }

    public String jobId() {
        return jobId;
    }

    public JobDescription job() {
        return JobDescription.parse(description);
    }

    /** As YAML. */
    public String description() {
        return description;
    }

    /** As it stood when the job was accepted, with its best candidates. */
    public JsonObject plan() {
        return Json.parse(plan).asJsonObject();
    }

    public String script() {
        return script;
    }
}
