package berth.wire.users;

import java.util.List;

public record ProjectsJson(List<ProjectJson> projects) {}
