package berth.arc;

import berth.connector.Connector;
import berth.connector.Link;
import berth.connector.Surroundings;
import berth.settings.Home;
import berth.settings.LoginMethod;
import berth.settings.Reach;
import berth.settings.Settings;
import berth.text.Fields;
import java.util.List;
import java.util.Optional;

/** {@code scheduler: arc}. */
public final class ArcConnector implements Connector {
    @Override
    public String name() {
        return "arc";
    }

    @Override
    public List<LoginMethod> logins() {
        return List.of(LoginMethod.SHARED, LoginMethod.CREDENTIAL);
    }

    @Override
    public List<String> keys() {
        return List.of("arc", "launcher", "preamble");
    }

    @Override
    public Optional<Reach> read(Fields cluster, Home home, Optional<LoginMethod> login) {
        cluster.require("arc");
        boolean needsCredential = login.equals(Optional.of(LoginMethod.SHARED)) || !cluster.has("source");
        return cluster.value(
                "arc", node -> ArcSettings.read(cluster.nested("arc", node, ArcSettings.KEYS), home, needsCredential));
    }

    @Override
    public Link connect(Settings.Cluster cluster, Surroundings surroundings) {
        return new ArcLink(cluster, (ArcSettings) cluster.reach(), surroundings);
    }
}
