package berth.web.pages;

import berth.application.Jobs;
import berth.application.Repeat;
import berth.application.Repeats;
import berth.application.Reports;
import berth.application.Templates;
import berth.application.Upload;
import berth.description.JobDescription;
import berth.description.JobType;
import berth.description.Template;
import berth.dispatch.Job;
import berth.text.Yaml;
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

/** Fills a new job form with what its address asks for: an example, a template, or an earlier job. */
@RequestScoped
public class Prefill {
    /** The job that a form makes a new one from. */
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

    /** @param upload gets the earlier job's files. Empty if the form has its files already */
    Optional<Earlier> fill(JobForm form, Optional<Upload> upload) {
        Query query = new Query(external);
        form.change(Map.of("softenv", query.text("softenv"), "after", query.text("after")));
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
        Job job = jobs.own(query.text("job"));
        Repeat how = Repeat.parse(query.text("how"));
        JobDescription before = repeats.description(job.id(), how);
        form.load(
                query.text("advice").isEmpty()
                        ? before
                        : before.with(
                                reports.advice(job.id(), query.text("advice")).change()));
        upload.ifPresent(files -> repeats.bringFiles(job.id(), how, files));
        return Optional.of(new Earlier(
                job.id(),
                job.name(),
                how,
                how != Repeat.AGAIN && (job.isSweep() || job.parentId().isPresent()),
                job.filesDeleted()));
    }

    private static JobDescription example(String type) {
        try (InputStream file =
                Objects.requireNonNull(Prefill.class.getResourceAsStream("/examples/" + type + ".yaml"))) {
            return JobDescription.parse(Yaml.decode(file.readAllBytes()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
