package berth.placement;

import berth.catalogue.Queue;
import berth.text.Json;
import jakarta.json.JsonObject;
import java.util.List;
import java.util.Optional;

/**
 * What a cluster says of one Unix account.
 *
 * @param associations the scheduler accounts that it may charge; empty if the cluster does not check them, or does not say
 */
public record Standing(List<String> groups, Optional<List<Association>> associations, Optional<String> defaultAccount) {
    /**
     * @param parents the accounts above it, whose grants it shares
     * @param queue the only one that it is for, or empty text
     */
    public record Association(String account, List<String> parents, String queue) {}

    public static final Standing UNKNOWN = new Standing(List.of(), Optional.empty(), Optional.empty());

    /** As it is for jobs that get this account unless they name another. */
    public Standing charging(String account) {
        return new Standing(groups, associations, Optional.of(account));
    }

    public List<String> accounts() {
        return associations.stream()
                .flatMap(List::stream)
                .map(Association::account)
                .distinct()
                .toList();
    }

    /** Those that this queue takes, if they are known. */
    Optional<List<String>> accountsFor(Queue queue) {
        return associations.map(all -> all.stream()
                .filter(each -> (each.queue().isEmpty() || each.queue().equals(queue.name()))
                        && queue.access().admitsAccount(each.account(), each.parents()))
                .map(Association::account)
                .distinct()
                .toList());
    }

    public JsonObject toJson() {
        return Json.object(
                "groups",
                groups,
                "defaultAccount",
                defaultAccount,
                "associations",
                associations.map(all -> all.stream()
                        .map(each -> Json.object(
                                "account", each.account(), "parents", each.parents(), "queue", each.queue()))
                        .toList()));
    }

    public static Standing fromJson(JsonObject json) {
        List<Association> associations = Json.objects(json, "associations").stream()
                .map(each -> new Association(
                        each.getString("account"), Json.strings(each, "parents"), each.getString("queue")))
                .toList();
        return new Standing(
                Json.strings(json, "groups"),
                json.isNull("associations") ? Optional.empty() : Optional.of(associations),
                Json.string(json, "defaultAccount"));
    }
}
