package berth.cli.submit;

import berth.cli.Failure;
import berth.cli.Subcommand;
import berth.cli.Texts;
import berth.cli.client.ApiClient;
import berth.cli.client.JobPoller;
import berth.cli.client.JobSender;
import berth.cli.client.LocalJob;
import berth.cli.client.Reply;
import berth.cli.print.JobText;
import berth.wire.jobs.JobDetailsJson;
import berth.wire.jobs.JobJson;
import berth.wire.plans.PlanJson;
import berth.wire.plans.WarningJson;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;

/** The base of the commands that make a job and print its id. */
abstract class SubmittingCommand extends Subcommand {
    @CommandLine.Option(names = "--wait")
    boolean wait;

    int submit(LocalJob local) throws IOException, InterruptedException {
        Map<String, Path> files = local.filesToSend();
        ApiClient api = connect();
        return printAccepted(api, send(api, local, files));
    }

    Reply send(ApiClient api, LocalJob local, Map<String, Path> files) throws IOException, InterruptedException {
        try {
            // Planning first refuses a job that cannot run before its large files are sent.
            if (JobSender.isLarge(files)) {
                Reply plan = api.post("/plans", local.text());
                if (plan.as(PlanJson.class).chosen().isEmpty()) {
                    throw Failure.nothingFits(plan);
                }
            }
            return new JobSender(api, this::progress).send("/jobs", local.text(), files);
        } catch (Failure e) {
            throw local.withLocalLines(e);
        }
    }

    int printAccepted(ApiClient api, Reply accepted) throws IOException, InterruptedException {
        JobJson job = accepted.as(JobJson.class);
        reportAccepted(job, accepted.as(JobDetailsJson.class).warnings());
        Reply last = wait ? new JobPoller(api, job.id(), this::progress).untilDone() : accepted;
        print(last, job::id);
        return wait && last.as(JobJson.class).endedWithoutSuccess() ? Failure.UNSUCCESSFUL : 0;
    }

    void reportAccepted(JobJson job, List<WarningJson> warnings) {
        progress(JobText.accepted(job));
        warnings.forEach(warning -> progress(Texts.of("said.warning", warning.text())));
    }
}
