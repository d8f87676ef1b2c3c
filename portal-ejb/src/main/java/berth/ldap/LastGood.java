package berth.ldap;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.catalogue.Catalogue;
import berth.settings.Settings;
import berth.text.Secrets;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.Optional;
import java.util.zip.GZIPOutputStream;

/** A copy of what each source last published, kept so that a source that is down does not empty the catalogue at a restart. */
public record LastGood(Path directory) {
    public void keep(Settings.Source source, Sources.Reading reading) throws IOException {
        Path partial = Files.createTempFile(Files.createDirectories(directory), ".partial", "");
        try {
            try (OutputStream out = new BufferedOutputStream(new GZIPOutputStream(Files.newOutputStream(partial)))) {
                for (Entry entry : reading.entries()) {
                    out.write(entry.toLdif().getBytes(UTF_8));
                }
            }
            Files.move(partial, file(source), StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    /** Empty if there is no copy that can be read. */
    public Optional<Catalogue> recall(Settings.Source source, Instant now) {
        try {
            return Optional.of(Sources.read(new Settings.LdifFile(source.name(), file(source)), now)
                    .catalogue());
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    /** Named after where the source is, so that one which is pointed elsewhere starts afresh. */
    private Path file(Settings.Source source) {
        Object place = source instanceof Settings.Directory server
                ? server.urls().get(0)
                : ((Settings.LdifFile) source).file();
        return directory.resolve(
                source.name() + "-" + Secrets.sha256(place.toString()).substring(0, 12) + ".ldif.gz");
    }
}
