package berth.web.pages;

import berth.application.Refusal;
import berth.application.Submissions;
import berth.application.Upload;
import berth.text.DataSize;
import berth.text.Node;
import berth.text.Secrets;
import jakarta.servlet.http.HttpSession;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;

/** The files of one open job form. */
public final class Attachments {
    /** A file, or a folder with all that is in it. */
    public record Attached(String name, long files, DataSize size, boolean editable) {}

    private final Submissions submissions;
    private final HttpSession session;
    private final Upload upload;

    /** Makes a double click one job, and names this form to {@link AttachServlet}. */
    private final String key;

    private boolean kept;

    /** @param earlierKey that of a form whose session has ended. Its files are taken over if they are still there */
    Attachments(Submissions submissions, HttpSession session, String earlierKey) {
        this.submissions = submissions;
        this.session = session;
        Optional<Upload> earlier = earlier(submissions, earlierKey);
        kept = earlier.isPresent();
        upload = earlier.orElseGet(submissions::newUpload);
        key = kept ? earlierKey : Secrets.random(26);
        session.setAttribute(AttachServlet.sessionKey(key), upload);
    }

    private static Optional<Upload> earlier(Submissions submissions, String key) {
        try {
            return Optional.of(submissions.upload(key)).filter(found -> !found.isClosed());
        } catch (Refusal e) {
            return Optional.empty();
        }
    }

    Upload upload() {
        return upload;
    }

    public String getKey() {
        return key;
    }

    boolean isResumed(String earlierKey) {
        return key.equals(earlierKey);
    }

    /** Lets the files outlast the session. */
    void keep() {
        if (!kept) {
            submissions.keep(key, upload);
            kept = true;
        }
    }

    void close() {
        if (kept) {
            return;
        }
        upload.close();
        try {
            session.removeAttribute(AttachServlet.sessionKey(key));
        } catch (IllegalStateException e) {
            // The session has ended, and has taken the upload with it.
        }
    }

    /** Makes each file that nothing in {@code fields} names an input under its own name. */
    void addTo(Map<String, Object> fields) {
        List<Node> lines = Optional.ofNullable(fields.get("input"))
                .map(Node::of)
                .map(Node::items)
                .orElse(List.of());
        List<String> named = Stream.concat(
                        lines.stream(),
                        Stream.ofNullable(fields.get("parameters"))
                                .filter(String.class::isInstance)
                                .map(Node::of))
                .flatMap(line -> line instanceof Node.Mapping ends
                        ? ends.pairs().stream().map(Node.Pair::value)
                        : Stream.of(line))
                .map(end -> end.plain().toString().replaceFirst("^(\\./)+", "").replaceFirst("/$", ""))
                .toList();
        Set<String> plain = Set.copyOf(named);
        List<String> patterns = named.stream()
                .filter(name -> name.contains("{{"))
                .map(name -> name.replaceAll("\\{\\{[^{}]*}}", "*"))
                .toList();
        Predicate<String> free = name -> !plain.contains(name)
                && patterns.stream().noneMatch(pattern -> FilenameUtils.wildcardMatch(name, pattern));
        List<Object> inputs = Stream.concat(
                        lines.stream().map(Node::plain),
                        upload.sizes().keySet().stream()
                                .filter(free)
                                .map(Attachments::top)
                                .filter(free)
                                .distinct())
                .toList();
        if (!inputs.isEmpty()) {
            fields.put("input", inputs);
        }
    }

    void remove(String name) throws IOException {
        for (String each : upload.sizes().keySet()) {
            if (top(each).equals(name)) {
                upload.remove(each);
            }
        }
    }

    public List<Attached> getAll() {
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
}
