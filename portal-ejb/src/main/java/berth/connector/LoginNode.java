package berth.connector;

import berth.cluster.Reply;
import berth.shell.Bash;
import berth.text.DataSize;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * What the account's own shell says, whatever the scheduler.
 *
 * @param freeDisk in the working area, or in the nearest directory above it that exists
 */
public record LoginNode(String host, String architecture, Optional<DataSize> freeDisk, List<String> groups) {
    private static final String SCRIPT = """
            until [ -d "$area" ] || [ "$area" = / ]; do area=$(dirname "$area"); done
            say "${HOSTNAME%%.*}" "$(uname -m)" "$(timeout 20 df --block-size=1M --output=avail "$area" 2>/dev/null | tail -n 1)" "$(id -Gn 2>/dev/null)"
            """;

    /** Returns the commands whose answer {@link #read} takes. */
    public static String script(String area) {
        return "area=" + Bash.path(area) + "\n" + SCRIPT;
    }

    public static LoginNode read(Reply reply) throws IOException {
        return new LoginNode(
                reply.next(),
                reply.next(),
                Optional.of(reply.next().strip())
                        .filter(size -> size.matches("\\d{1,12}"))
                        .map(size -> DataSize.gibibytes(Long.parseLong(size) / 1024)),
                List.of(reply.next().strip().split(" +")));
    }
}
