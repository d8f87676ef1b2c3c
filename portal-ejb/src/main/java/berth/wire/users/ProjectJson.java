package berth.wire.users;

import jakarta.json.bind.annotation.JsonbPropertyOrder;
import java.util.List;

/** A project, with users by their names. The owner is one of the members. */
@JsonbPropertyOrder({"name", "owner", "members"})
public record ProjectJson(String name, String owner, List<String> members) {}
