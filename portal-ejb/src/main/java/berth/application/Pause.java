package berth.application;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;

/** An admin's order that no new job is to go to a queue, with the message that users see in their plans. */
@Entity
@Table(name = "queue_pause")
public class Pause {
    @Id
    private String queueId;

    private String message;
    private Instant pausedAt;

    protected Pause() {}

    public Pause(String queueId, String message, Instant pausedAt) {
        this.queueId = queueId;
        this.message = message;
        this.pausedAt = pausedAt;
    }

    public String queueId() {
        return queueId;
    }

    public String message() {
        return message;
    }

    public Instant pausedAt() {
        return pausedAt;
    }
}
