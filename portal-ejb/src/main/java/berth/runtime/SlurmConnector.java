package berth.runtime;

import berth.catalogue.Catalogue;
import berth.catalogue.Queue;
import berth.connector.Checklist;
import berth.connector.SshConnector;
import berth.connector.Survey;
import berth.description.JobDescription;
import berth.placement.Plan;
import berth.placement.Planner;
import berth.placement.Situation;
import berth.placement.Standing;
import berth.scheduler.Launch;
import berth.scheduler.Scheduler;
import berth.settings.Settings;
import berth.shell.BatchSystem;
import berth.shell.Shell;
import berth.slurm.Associations;
import berth.slurm.Rehearsal;
import berth.slurm.Slurm;
import berth.text.Message;
import java.io.IOException;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** {@code scheduler: slurm}. */
public final class SlurmConnector extends SshConnector {
    @Override
    public String name() {
        return "slurm";
    }

    @Override
    protected BatchSystem batchSystem(Settings.Cluster cluster, Shell shell) {
        return new Slurm(shell, cluster.batch());
    }

    @Override
    protected Survey survey(Shell shell) {
        return new SlurmSurvey(shell);
    }

    @Override
    protected String prologue(Settings.Cluster cluster) {
        return Slurm.prologue(cluster.batch());
    }

    @Override
    protected Standing standing(Settings.Cluster cluster, Shell shell) throws IOException {
        Standing standing = Associations.ask(shell);
        return cluster.batch().option("account").map(standing::charging).orElse(standing);
    }

    @Override
    protected void check(
            Checklist list, Settings.Cluster cluster, Shell shell, Scheduler scheduler, List<Queue> queues) {
        String name = cluster.name();
        Rehearsal rehearsal = new Rehearsal(shell);
        if (!list.attempt(name, "login", "mend.login", rehearsal::login)) {
            return;
        }
        list.attempt(
                name,
                "workDir",
                "mend.work-dir",
                () -> rehearsal.workingArea(cluster.workDirOf(cluster.ssh().user())));
        if (!list.attempt(name, "scheduler", "mend.scheduler", rehearsal::scheduler)) {
            return;
        }

        Set<List<String>> environments = new LinkedHashSet<>();
        for (Queue queue : queues) {
            Planner planner = new Planner(new Catalogue(List.of(queue)), Situation.offline(Instant.now()));
            JobDescription job = JobDescription.of(Map.of("script", "true", "queue", queue.id()));
            list.attempt(
                    queue.id(),
                    "trial",
                    "mend.trial",
                    () -> rehearsal.submission(script(planner.plan(job), scheduler)));
            planner.plan(job.with(Map.of("jobType", "mpi", "count", 1))).candidates().stream()
                    .map(place -> place.software().softenvs().stream()
                            .flatMap(softenv -> softenv.module().stream())
                            .toList())
                    .filter(modules -> !modules.isEmpty())
                    .forEach(environments::add);
        }
        environments.forEach(
                modules -> list.attempt(name, "software", "mend.software", () -> rehearsal.modules(modules)));
    }

    private static String script(Plan plan, Scheduler scheduler) throws IOException {
        if (plan.chosen().isEmpty()) {
            throw new IOException(Message.of("refusal.nothing-fits").text());
        }
        return scheduler.script(Launch.of(plan, scheduler.area(), "check", "check"));
    }
}
