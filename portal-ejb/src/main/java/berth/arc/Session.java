package berth.arc;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.scheduler.Ticket;
import berth.text.Message;
import berth.text.Xml;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A job's session directory on the compute element, which is also its home. Beside the script it holds the working directory and the control
 * directory, as the working area of any other cluster does.
 */
record Session(Line line, String id) {
    static final String SCRIPT = "batch.sh";
    /** The one input that the compute element waits for. */
    static final String GATE = "go";

    static final String SEAL = "sealed";
    /** What the compute element's own wrapper prints. */
    static final String WRAPPER_LOG = "wrapper.txt";

    /** @param size zero for a directory */
    record Item(String name, boolean isDirectory, long size) {}

    /** A file is not as its listing said. */
    static final class Changed extends IOException {
        Changed(String file) {
            super(Message.of("arc.changed", file).text());
        }
    }

    /** Gives exactly these bytes of a file. */
    interface Source {
        byte[] read(long offset, int length) throws IOException;
    }

    static String work(Ticket ticket) {
        return "jobs/" + ticket.jobId();
    }

    static String control(Ticket ticket) {
        return "control/" + ticket.token();
    }

    /** Its files and directories by name, without links. None if it is not there. */
    List<Item> list(String directory) throws IOException {
        Line.Reply reply = line.get(route(directory));
        if (reply.status == 404) {
            return List.of();
        }
        List<Item> items = new ArrayList<>();
        for (Xml item : Xml.parse(reply.ok().text()).children()) {
            String name = item.text();
            String size = item.attribute("size").orElse("0");
            if (name.matches("\\.{0,2}") || name.contains("/") || !size.matches("\\d{1,18}")) {
                throw ComputeElement.unexpected();
            }
            items.add(new Item(name, item.name().equals("dir"), Long.parseLong(size)));
        }
        items.sort(Comparator.comparing(Item::name));
        return items;
    }

    boolean has(String file) throws IOException {
        return read(file, 0, 1).isPresent();
    }

    /** The start of a file, or empty text. */
    String text(String file) throws IOException {
        return read(file, 0, 64 << 10).map(bytes -> new String(bytes, UTF_8)).orElse("");
    }

    /** At most {@code length} bytes, which must be more than none. Empty if there is no such file. */
    Optional<byte[]> read(String file, long offset, int length) throws IOException {
        Line.Reply reply = line.get(route(file), "Range", "bytes=" + offset + "-" + (offset + length - 1));
        if (reply.status == 404) {
            return Optional.empty();
        } else if (reply.status == 416) {
            return Optional.of(new byte[0]);
        }
        byte[] body = reply.ok().body;
        // Any answer but 206 is the whole file.
        int from = reply.status == 206 ? 0 : (int) Math.min(offset, body.length);
        return Optional.of(Arrays.copyOfRange(body, from, from + Math.min(length, body.length - from)));
    }

    Source source(String file) {
        return (offset, length) -> read(file, offset, length)
                .filter(bytes -> bytes.length == length)
                .orElseThrow(() -> new Changed(file));
    }

    void write(String file, String text) throws IOException {
        line.send("PUT", route(file), text.getBytes(UTF_8)).ok();
    }

    /** Makes the directories above it. There must be no longer file of that name. */
    void write(String file, long size, Source source) throws IOException {
        if (size == 0) {
            write(file, "");
        }
        for (long offset = 0; offset < size; offset += Line.PIECE) {
            int length = (int) Math.min(Line.PIECE, size - offset);
            line.send(
                            "PUT",
                            route(file),
                            source.read(offset, length),
                            "Content-Range",
                            "bytes " + offset + "-" + (offset + length - 1) + "/" + size)
                    .ok();
        }
    }

    void replace(String file, long size, Source source) throws IOException {
        String parent = file.substring(0, file.lastIndexOf('/'));
        if (list(parent).stream().anyMatch(item -> !item.isDirectory() && file.equals(parent + "/" + item.name()))) {
            line.send("DELETE", route(file), new byte[0]).ok();
        }
        write(file, size, source);
    }

    private String route(String path) {
        return Stream.of(path.split("/"))
                .map(part -> URLEncoder.encode(part, UTF_8).replace("+", "%20"))
                .collect(Collectors.joining("/", "/jobs/" + id + "/session/", ""));
    }
}
