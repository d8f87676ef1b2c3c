package berth.support;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** Skips a test whose real counterpart is not on this machine. In CI it fails instead. */
public final class Requires {
    public static final Path CHECKOUT = Path.of("").toAbsolutePath().getParent();

    private Requires() {}

    public static void that(boolean present, String what) {
        if (!present) {
            String test = StackWalker.getInstance()
                    .walk(frames -> frames.map(StackWalker.StackFrame::getClassName)
                            .filter(name -> name.matches(".*(Test|IT)"))
                            .findFirst())
                    .orElse("a test");
            if (System.getenv("CI") != null) {
                throw new AssertionError(test + " needs " + what + ", and CI skips nothing");
            }
            System.out.println("Skipped: tests in " + test + " that need " + what);
        }
        Assumptions.assumeTrue(present, what);
    }

    public static Path program(String name) {
        Optional<Path> found = find(name);
        that(found.isPresent(), "the program " + name);
        return found.orElseThrow();
    }

    public static Optional<Path> find(String name) {
        return Stream.of(System.getenv("PATH").split(":", -1))
                .map(directory -> Path.of(directory).resolve(name))
                .filter(Files::isExecutable)
                .findFirst();
    }

    public static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
