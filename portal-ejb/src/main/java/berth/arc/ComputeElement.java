package berth.arc;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.description.WorkPath;
import berth.text.Message;
import berth.text.Xml;
import java.io.IOException;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The requests of ARC's REST interface, version 1.0, that are not about one job's files. */
record ComputeElement(Line line) {
    private static final Pattern ID = Pattern.compile("[A-Za-z0-9_-]{1,200}");
    private static final int AT_ONCE = 500;
    private static final String[] XML = {"Content-Type", "application/xml"};

    /** The compute element has read the description, and made no job. */
    static final class Declined extends IOException {
        Declined(String reason) {
            super(reason);
        }
    }

    Xml information() throws IOException {
        return Xml.parse(line.get("/info?schema=glue2").ok().text());
    }

    /** Returns if it answers, and lets this caller in. */
    void ping() throws IOException {
        line.get("/delegations").ok();
    }

    /** @return the id of a job that waits for its files */
    String create(String description) throws IOException {
        Line.Reply reply = line.send("POST", "/jobs?action=new", description.getBytes(UTF_8), XML)
                .ok();
        Xml job = jobsIn(reply).stream().findFirst().orElseThrow(ComputeElement::unexpected);
        if (!succeeded(job)) {
            throw new Declined(job.textOf("reason").orElse(""));
        }
        return checked(job.textOf("id").orElse(""));
    }

    /** Every job of this caller, as it is now. The answers to "status" and "info" may be minutes old. */
    Map<String, Stage> stages() throws IOException {
        Map<String, Stage> stages = new HashMap<>();
        for (Xml job : jobsIn(line.get("/jobs?state=" + Stage.everyState()).ok())) {
            String id = checked(job.textOf("id").orElse(""));
            job.textOf("state").flatMap(Stage::of).ifPresent(stage -> stages.put(id, stage));
        }
        return stages;
    }

    /**
     * Does one thing to many jobs.
     *
     * @return by id, the answer for each job that the compute element knows
     */
    Map<String, Xml> act(String action, Collection<String> ids) throws IOException {
        List<String> all = List.copyOf(ids);
        Map<String, Xml> answers = new HashMap<>();
        for (int from = 0; from < all.size(); from += AT_ONCE) {
            List<String> some = all.subList(from, Math.min(all.size(), from + AT_ONCE));
            String body = some.stream()
                    .map(id -> "<job>" + Xml.element("id", id) + "</job>")
                    .collect(Collectors.joining("", "<jobs>", "</jobs>"));
            List<Xml> jobs = jobsIn(line.send("POST", "/jobs?action=" + action, body.getBytes(UTF_8), XML)
                    .ok());
            if (jobs.size() != some.size()) {
                throw unexpected();
            }
            for (Xml job : jobs) {
                if (succeeded(job)) {
                    answers.put(job.textOf("id").orElse(""), job);
                } else if (!job.textOf("status-code").equals(Optional.of("404"))) {
                    throw new IOException(job.textOf("reason").orElse(action));
                }
            }
        }
        return answers;
    }

    /** By id, the GLUE 2.0 activity of each job that it knows. */
    Map<String, Xml> activities(Collection<String> ids) throws IOException {
        Map<String, Xml> activities = new HashMap<>();
        act("info", ids)
                .forEach((id, job) -> job.find("ComputingActivity").forEach(activity -> activities.put(id, activity)));
        return activities;
    }

    /** One of its own records of a job, or empty text. */
    String record(String id, String name) throws IOException {
        Line.Reply reply =
                line.get("/jobs/" + checked(id) + "/diagnose/" + name, "Range", "bytes=0-" + (Line.PIECE - 1));
        return reply.status == 404 || reply.status == 416 ? "" : reply.ok().text();
    }

    Session session(String id) throws IOException {
        return new Session(line, checked(id));
    }

    /** @return the id of a new delegation */
    String delegate(Proxy proxy) throws IOException {
        Line.Reply request =
                line.send("POST", "/delegations?action=new", new byte[0]).ok();
        String id = checked(WorkPath.baseName(request.location.orElse("")));
        complete(id, proxy, request);
        return id;
    }

    void renew(String delegation, Proxy proxy) throws IOException {
        complete(
                delegation,
                proxy,
                line.send("POST", "/delegations/" + checked(delegation) + "?action=renew", new byte[0])
                        .ok());
    }

    private void complete(String delegation, Proxy proxy, Line.Reply request) throws IOException {
        line.send(
                        "PUT",
                        "/delegations/" + delegation,
                        proxy.delegate(request.text(), Instant.now()).getBytes(UTF_8),
                        "Content-Type",
                        "application/x-pem-file")
                .ok();
    }

    private static List<Xml> jobsIn(Line.Reply reply) throws IOException {
        Xml jobs = Xml.parse(reply.text());
        // Another server's page must not pass for a list of no jobs.
        if (!jobs.name().equals("jobs")) {
            throw unexpected();
        }
        return jobs.children("job");
    }

    private static boolean succeeded(Xml job) {
        return job.textOf("status-code").filter(code -> code.startsWith("2")).isPresent();
    }

    /** Ids become parts of URLs. */
    private static String checked(String id) throws IOException {
        if (!ID.matcher(id).matches()) {
            throw unexpected();
        }
        return id;
    }

    static IOException unexpected() {
        return new IOException(Message.of("arc.unexpected").text());
    }
}
