package berth.cli;

import berth.identity.Preferences;
import berth.text.Json;
import jakarta.json.JsonObject;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Optional;

/** Shows times in the zone that the user has chosen on the portal, or else in this machine's. */
record UserClock(ZoneId zone) {
    static UserClock of(Api api) throws InterruptedException {
        return new UserClock(Optional.ofNullable(api.get("/me").getJsonObject("preferences"))
                .flatMap(preferences -> Json.string(preferences, "zone"))
                .flatMap(Preferences::zoneNamed)
                .orElse(ZoneId.systemDefault()));
    }

    String time(JsonObject parent, String name) {
        return DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss")
                .withZone(zone)
                .format(Instant.parse(parent.getString(name)));
    }

    /** The portal knows zones only by their names, which this machine's may lack. */
    String query() {
        return "zone="
                + Api.encoded(
                        Preferences.zoneNamed(zone.getId()).map(ZoneId::getId).orElse(""));
    }
}
