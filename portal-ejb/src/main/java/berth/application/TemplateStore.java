package berth.application;

import java.util.List;

public interface TemplateStore {
    /** The user's own, and the shared ones. */
    List<SavedTemplate> visibleTo(String userId);

    void put(SavedTemplate template);

    void remove(String id);
}
