package berth.application.submit;

import java.util.List;

/** Stores users' templates. */
public interface TemplateStore {
    /** Returns the user's own templates, those of their projects, and the shared ones. */
    List<SavedTemplate> visibleTo(String userId);

    /** Returns the templates that other users have offered for sharing. */
    List<SavedTemplate> offeredByOthers(String userId);

    void put(SavedTemplate template);

    void remove(String id);
}
