package berth.application;

import java.util.Map;

public interface PauseStore {
    /** By queue id. */
    Map<String, Pause> all();

    void put(Pause pause);

    void remove(String queueId);
}
