package berth.runtime;

import berth.ldap.Sources;
import berth.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * Where one part of the catalogue comes from.
 *
 * @param address where it is, for admins; a supply that moves starts afresh
 * @param period the time between two readings
 */
record Supply(String name, String address, Duration period, Reader reader) {
    static final Duration USUAL_PERIOD = Duration.ofSeconds(30);

    interface Reader {
        /** @param thorough an admin has asked, so nothing is to be taken from an earlier reading */
        Sources.Reading read(Instant now, boolean thorough) throws IOException;
    }

    static Supply of(Settings.Source source) {
        if (source instanceof Settings.LdifFile file) {
            return new Supply(file.name(), file.file().toString(), USUAL_PERIOD, new FileReader(file));
        }
        return new Supply(
                source.name(),
                ((Settings.Directory) source).urls().get(0).toString(),
                USUAL_PERIOD,
                (now, thorough) -> Sources.read(source, now));
    }

    /** Reads a file again only once it has changed. */
    private static final class FileReader implements Reader {
        private final Settings.LdifFile source;
        private Map<List<Object>, Sources.Reading> last = Map.of();

        FileReader(Settings.LdifFile source) {
            this.source = source;
        }

        @Override
        public Sources.Reading read(Instant now, boolean thorough) throws IOException {
            List<Object> version = List.of(Files.getLastModifiedTime(source.file()), Files.size(source.file()));
            Sources.Reading known = last.get(version);
            Sources.Reading reading = known == null || thorough ? Sources.read(source, now) : known;
            last = Map.of(version, reading);
            return reading;
        }
    }
}
