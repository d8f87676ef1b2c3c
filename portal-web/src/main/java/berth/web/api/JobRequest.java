package berth.web.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.application.Refusal;
import berth.application.files.Upload;
import berth.settings.Limits;
import berth.text.Causes;
import berth.text.InvalidInput;
import berth.text.TextDecoder;
import berth.text.format.Yaml;
import berth.text.format.YamlNode;
import berth.wire.jobs.BatchJson;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.Part;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads a job description, or a patch on one, from a request. A multipart request also brings the job's files. */
public record JobRequest(Limits limits) {
    private static final Pattern EXTENDED_NAME = Pattern.compile("(?i);\\s*filename\\*=UTF-8'[^']*'([^;\\s]+)");
    private static final Pattern EXECUTABLE = Pattern.compile("(?i);\\s*executable=true\\b");
    private static final Pattern MODIFIED = Pattern.compile("(?i);\\s*modified=([^;\\s]*)");
    private static final Pattern PLAIN_NAME =
            Pattern.compile("(?i);\\s*filename=(?:\"((?:\\\\\"|[^\"])*+)\"|([^;\\s]+))");

    private YamlNode readDescription(InputStream body) throws IOException {
        return Yaml.parse(text(body), limits.yaml());
    }

    public String text(InputStream body) throws IOException {
        return TextDecoder.read(body, limits.description()).orElseThrow(() -> Refusal.ofDescription(limits));
    }

    /** Returns the description, and puts the request's files into {@code upload}. */
    public YamlNode read(HttpServletRequest request, Upload upload) throws IOException {
        return isMultipart(request) ? read(parts(request), "file", upload) : readDescription(request.getInputStream());
    }

    private static boolean isMultipart(HttpServletRequest request) {
        return Objects.requireNonNullElse(request.getContentType(), "")
                .toLowerCase(Locale.ROOT)
                .startsWith("multipart/");
    }

    /**
     * Splits the parts of a batch into its jobs. A file's part is named after the number of its job, because the container
     * keeps the order only among parts of the same name.
     */
    public List<List<Part>> partsByJob(HttpServletRequest request) {
        Map<String, List<Part>> byName = (isMultipart(request) ? parts(request) : List.<Part>of())
                .stream().collect(Collectors.groupingBy(Part::getName));
        List<List<Part>> jobs = new ArrayList<>();
        for (Part job : byName.getOrDefault("job", List.of())) {
            List<Part> files = Objects.requireNonNullElse(byName.remove(BatchJson.filePart(jobs.size())), List.of());
            jobs.add(Stream.concat(Stream.of(job), files.stream()).toList());
        }
        if (!byName.keySet().equals(Set.of("job")) || jobs.size() > BatchJson.MAX_JOBS) {
            throw InvalidInput.of("job", "request.batch", BatchJson.MAX_JOBS);
        }
        return jobs;
    }

    /** Returns the description among these parts, and puts their files into {@code upload}. */
    public YamlNode read(Collection<Part> parts, String filePart, Upload upload) throws IOException {
        Optional<YamlNode> job = Optional.empty();
        for (Part part : parts) {
            try (InputStream content = part.getInputStream()) {
                if (part.getName().equals("job") && job.isEmpty()) {
                    job = Optional.of(readDescription(content));
                } else if (part.getName().equals(filePart)) {
                    add(upload, part.getHeader("Content-Disposition"), content);
                } else {
                    throw InvalidInput.of(part.getName(), "request.part");
                }
            }
        }
        return job.orElseThrow(() -> InvalidInput.of("job", "key.missing"));
    }

    private static void add(Upload upload, String disposition, InputStream content) {
        String name = fileName(disposition);
        if (upload.has(name)) {
            throw InvalidInput.of("file", "key.repeated", name);
        }
        upload.add(name, content);
        // A quoted file name may hold text that looks like a parameter.
        String parameters = PLAIN_NAME.matcher(disposition).replaceAll("");
        Matcher modified = MODIFIED.matcher(parameters);
        upload.setAttributes(
                name,
                EXECUTABLE.matcher(parameters).find(),
                QueryParameters.modified(modified.find() ? modified.group(1) : null));
    }

    private Collection<Part> parts(HttpServletRequest request) {
        Refusal tooLarge = new Refusal(Refusal.Kind.TOO_LARGE, "refusal.upload-too-large", limits.upload());
        if (request.getContentLengthLong() > limits.largestRequest()) {
            throw tooLarge;
        }
        try {
            return request.getParts();
        } catch (IOException | ServletException | RuntimeException e) {
            // The servlet API has no exception of its own for a body that is too large.
            if (Causes.of(e).contains("number of parameters")) {
                throw new Refusal(Refusal.Kind.TOO_LARGE, "refusal.too-many-files", limits.files());
            }
            if (Causes.of(e).matches("(?i).*(larger than|exceeded).*")) {
                throw tooLarge;
            }
            if (Causes.of(e).matches("(?i).*(no space left|quota exceeded).*")) {
                throw new Refusal(Refusal.Kind.UNAVAILABLE, "refusal.storage", Causes.of(e));
            }
            throw InvalidInput.of("", "request.multipart", Causes.of(e));
        }
    }

    /** Reads a part's file name with its directories. Browsers and curl escape a quote as %22, and other clients with a backslash. */
    static String fileName(String disposition) {
        Matcher extended = EXTENDED_NAME.matcher(disposition);
        Matcher plain = PLAIN_NAME.matcher(disposition);
        try {
            if (extended.find()) {
                return URLDecoder.decode(extended.group(1).replace("+", "%2B"), UTF_8);
            } else if (plain.find()) {
                return Objects.requireNonNullElse(plain.group(1), plain.group(2))
                        .replace("\\\"", "\"")
                        .replace("%22", "\"");
            }
        } catch (IllegalArgumentException e) {
            throw InvalidInput.of("file", "request.multipart", Causes.of(e));
        }
        throw InvalidInput.of("file", "request.file-name");
    }
}
