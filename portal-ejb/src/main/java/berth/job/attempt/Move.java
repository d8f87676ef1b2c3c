package berth.job.attempt;

import berth.scheduler.RemoteJob;
import berth.text.format.Json;
import jakarta.json.JsonObject;
import java.util.Optional;

/**
 * The next attempt of a job that is to move. It is stored before the old attempt is sealed, so that any node can finish the move after a crash.
 *
 * @param script the batch script, which names the token
 */
public record Move(Destination destination, String area, String token, String script) {
    /** Do not rename a member: moves that are under way during an upgrade have it. */
    public String toJson() {
        return Json.object("destination", destination.toJson(), "area", area, "token", token, "script", script)
                .toString();
    }

    public static Move fromJson(String text) {
        JsonObject json = Json.parse(text).asJsonObject();
        return new Move(
                Destination.fromJson(json.getJsonObject("destination")),
                json.getString("area"),
                json.getString("token"),
                json.getString("script"));
    }

    public NextAttempt after(RemoteJob old, Closed proof) {
        return new NextAttempt(
                proof,
                new RemoteJob(
                        old.jobId(),
                        token,
                        area,
                        Optional.empty(),
                        destination.reservation(),
                        old.restartable(),
                        old.workIn(),
                        old.leg()),
                destination,
                script);
    }
}
