package berth.web.pages.submit;

import berth.application.clusters.ClusterFiles;
import berth.application.files.Upload;
import berth.application.jobs.Jobs;
import berth.application.jobs.Reports;
import berth.application.submit.Repeat;
import berth.application.submit.Repeats;
import berth.application.submit.Templates;
import berth.description.JobDescription;
import berth.description.JobType;
import berth.description.reading.Template;
import berth.importing.ImportedJob;
import berth.job.HistoryEntry;
import berth.text.TextDecoder;
import berth.web.pages.Query;
import jakarta.enterprise.context.RequestScoped;
import jakarta.faces.context.ExternalContext;
import jakarta.inject.Inject;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Fills a new job form with what its address asks for: an example, a template, a script on a cluster, or an earlier job. */
@RequestScoped
public class Prefill {
    /** The earlier job that the form repeats, retries or continues. */
    public record Earlier(String id, String name, Repeat how, boolean inSweep, boolean lacksFiles) {}

    @Inject
    ExternalContext external;

    @Inject
    Templates templates;

    @Inject
    Repeats repeats;

    @Inject
    Reports reports;

    @Inject
    Jobs jobs;

    @Inject
    ClusterFiles clusterFiles;

    /** Returns the script on a cluster that the address names, as a job. */
    Optional<ImportedJob> script() {
        Query query = new Query(external);
        return Optional.of(query.exact("script"))
                .filter(path -> !path.isEmpty())
                .map(path -> clusterFiles.importScript(query.text("cluster"), path));
    }

    /** @param upload receives the earlier job's files, and is empty if the form has its files already */
    Optional<Earlier> fill(JobForm form, Optional<Upload> upload) {
        Query query = new Query(external);
        form.change(Map.of(
                "softenv",
                query.text("softenv"),
                "after",
                query.text("after"),
                "workIn",
                query.text("workIn"),
                "queue",
                query.text("queue")));
        Stream.of(JobType.values())
                .map(JobType::toString)
                .filter(query.text("example")::equals)
                .forEach(type -> form.load(example(type)));
        if (!query.text("template").isEmpty()) {
            Template template = templates.find(query.text("template")).template();
            form.load(template.fill(TemplatePage.given(template, query)));
        }
        if (query.text("job").isEmpty()) {
            return Optional.empty();
        }
        HistoryEntry job = jobs.find(query.jobId("job"));
        Repeat how = Repeat.parse(query.text("how"));
        JobDescription before = repeats.description(job.jobId(), how);
        form.load(
                query.text("advice").isEmpty()
                        ? before
                        : before.with(reports.advice(job.jobId(), query.text("advice"))
                                .change()));
        upload.ifPresent(files -> repeats.adoptFiles(job.jobId(), how, files));
        return Optional.of(new Earlier(
                job.id(), job.name(), how, how != Repeat.AGAIN && job.belongsToSweep(), job.filesDeleted()));
    }

    private static JobDescription example(String type) {
        try (InputStream file =
                Objects.requireNonNull(Prefill.class.getResourceAsStream("/examples/" + type + ".yaml"))) {
            return JobDescription.parse(TextDecoder.decode(file.readAllBytes()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
