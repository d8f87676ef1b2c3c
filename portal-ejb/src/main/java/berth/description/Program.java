package berth.description;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The executable or script that a job runs, with its standard input and environment variables. */
public record Program(
        Command command,
        Optional<String> stdin,
        Map<String, String> environment,
        Optional<UserEnvironment> runsIn,
        Optional<SessionKind> session,
        Optional<Checkpoint> checkpoint) {
    public Optional<ClusterPath> container() {
        return runsIn.filter(each -> each.kind() == UserEnvironment.Kind.CONTAINER)
                .map(UserEnvironment::place);
    }

    public sealed interface Command {}

    public record Executable(String path, List<String> arguments) implements Command {}

    public record Script(String text, List<String> arguments) implements Command {}
}
