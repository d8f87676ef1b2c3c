package berth.runtime;

import berth.ldap.Sources;
import berth.settings.Settings;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;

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
        Object address = source instanceof Settings.Directory server
                ? server.urls().get(0)
                : ((Settings.LdifFile) source).file();
        return new Supply(
                source.name(), address.toString(), USUAL_PERIOD, (now, thorough) -> Sources.read(source, now));
    }
}
