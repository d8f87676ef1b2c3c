package berth.ldap;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.settings.Settings;
import berth.text.Secrets;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.zip.GZIPOutputStream;

/** A copy of what one source last published, kept so that a source that is down does not empty the catalogue at a restart. */
public record LastGood(String source, Path file) {
    /** Named after where the source is, so that one which is pointed elsewhere starts afresh. */
    public static LastGood in(Path directory, String source, String address) {
        return new LastGood(
                source,
                directory.resolve(
                        source.replace(':', '-') + "-" + Secrets.sha256(address).substring(0, 12) + ".ldif.gz"));
    }

    /** The file's time is that of the reading, for the schemas that publish none. */
    public void keep(List<Entry> entries, boolean changed) throws IOException {
        if (!changed && Files.exists(file)) {
            Files.setLastModifiedTime(file, FileTime.from(Instant.now()));
            return;
        }
        Path partial = Files.createTempFile(Files.createDirectories(file.resolveSibling("")), ".partial", "");
        try {
            try (OutputStream out = new BufferedOutputStream(new GZIPOutputStream(Files.newOutputStream(partial)))) {
                for (Entry entry : entries) {
                    out.write(entry.toLdif().getBytes(UTF_8));
                }
            }
            Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    /** Empty if there is no copy that can be read. */
    public Optional<Sources.Reading> recall(Instant now) {
        try {
            return Optional.of(Sources.read(new Settings.LdifFile(source, file), now));
        } catch (IOException e) {
            return Optional.empty();
        }
    }
}
