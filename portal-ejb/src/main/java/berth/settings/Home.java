package berth.settings;

import berth.text.Fields;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;
import java.util.function.Supplier;

/** The directory that holds all of a portal's state. */
public record Home(Path directory) {
    public static Home fromEnvironment() {
        String named = System.getenv("BERTH_HOME");
        Path directory = named == null || named.isEmpty() ? userHome().resolve(".berth") : Path.of(named);
        return new Home(directory.toAbsolutePath().normalize());
    }

    public static Path userHome() {
        return Path.of(Objects.requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home")));
    }

    /** A path from the settings: relative ones start here, and {@code ~/} is the portal account's home. */
    public Path resolve(String typed) {
        String path = Fields.oneLine(typed);
        return path.startsWith("~/") ? userHome().resolve(path.substring(2)) : directory.resolve(path);
    }

    /** Makes it, for the portal's account alone, if it is not there. */
    public void create() throws IOException {
        if (!Files.isDirectory(directory)) {
            Files.setPosixFilePermissions(
                    Files.createDirectories(directory), PosixFilePermissions.fromString("rwx------"));
        }
    }

    public Path settingsFile() {
        return directory.resolve("berth.yaml");
    }

    public Path adminToken() {
        return directory.resolve("admin.token");
    }

    /** Holds a newly generated password until {@code berth serve} has printed it. */
    public Path newAdminPassword() {
        return directory.resolve("admin.password");
    }

    /** A copy of the certificate that the running portal shows, which the one in the settings may have replaced. */
    public Path servedCertificate() {
        return directory.resolve("server/certificate.pem");
    }

    public Path receipts() {
        return directory.resolve("receipts");
    }

    public Path sources() {
        return directory.resolve("sources");
    }

    /** The working area and the queue of the cluster {@code local}. */
    public Path local() {
        return directory.resolve("local");
    }

    /** The text of a file that the first to ask for it makes. It appears by a link, so that nodes which ask together agree. */
    public static String agreedOn(Path file, Supplier<String> content) throws IOException {
        if (!Files.exists(file)) {
            Path own = Files.createTempFile(Files.createDirectories(file.resolveSibling("")), ".new", "");
            try {
                Files.createLink(
                        file, Files.writeString(own, content.get(), StandardOpenOption.SYNC, StandardOpenOption.WRITE));
            } catch (FileAlreadyExistsException e) {
                return agreedOn(file, content);
            } finally {
                Files.delete(own);
            }
        }
        return Files.readString(file).strip();
    }

    /** Writes a file that only the portal's account can read, whole or not at all. */
    public static void writeSecret(Path file, String content) throws IOException {
        Path partial = Files.createTempFile(file.getParent(), ".secret", "");
        Files.writeString(partial, content + "\n");
        Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
    }
}
