package berth.job.attempt;

import berth.catalogue.Queue;
import berth.cluster.ClusterLogin;
import berth.placement.Reservation;
import berth.scheduler.Launch;
import berth.text.format.Json;
import jakarta.json.JsonObject;
import jakarta.persistence.Column;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Transient;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The queue that a plan chose, the login that reaches it, and what is reserved there. */
@Embeddable
public class Destination {
    @Column(name = "cluster")
    private String cluster;

    @Column(name = "queue")
    private String queue;

    @Column(name = "cluster_account")
    private String account;

    @Column(name = "personal")
    private boolean personal;

    /** The scheduler account that is charged. It is null if Berth does not know it. */
    @Column(name = "charged_account")
    private @Nullable String chargedAccount;

    @Column(name = "reservation")
    private String reservationJson;

    @Transient
    private @Nullable Reservation reservation;

    protected Destination() {}

    /** @param personal whether the account is the owner's own, and not the portal's */
    public Destination(Launch launch, String account, boolean personal) {
        Queue chosen = launch.place().queue();
        this.cluster = chosen.cluster().name();
        this.queue = chosen.name();
        this.account = account;
        this.personal = personal;
        this.chargedAccount = launch.place().chargedAccount().orElse(null);
        this.reservationJson = launch.remoteJob().reservation().toJson().toString();
    }

    JsonObject toJson() {
        return Json.object(
                "cluster",
                cluster,
                "queue",
                queue,
                "account",
                account,
                "personal",
                personal,
                "chargedAccount",
                Optional.ofNullable(chargedAccount),
                "reservation",
                reservationJson);
    }

    static Destination fromJson(JsonObject json) {
        Destination read = new Destination();
        read.cluster = json.getString("cluster");
        read.queue = json.getString("queue");
        read.account = json.getString("account");
        read.personal = json.getBoolean("personal");
        read.chargedAccount = json.isNull("chargedAccount") ? null : json.getString("chargedAccount");
        read.reservationJson = json.getString("reservation");
        return read;
    }

    public String cluster() {
        return cluster;
    }

    public String queueId() {
        return cluster + "/" + queue;
    }

    public String account() {
        return account;
    }

    public ClusterLogin login(String ownerId) {
        return personal ? ClusterLogin.of(cluster, ownerId, account) : ClusterLogin.shared(cluster);
    }

    public Reservation reservation() {
        if (reservation == null) {
            reservation = Reservation.fromJson(Json.parse(reservationJson).asJsonObject());
        }
        return reservation;
    }
}
