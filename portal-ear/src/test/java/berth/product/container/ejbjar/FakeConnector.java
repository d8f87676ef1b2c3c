package berth.product.container.ejbjar;

import berth.connector.ClusterAdapter;
import berth.connector.Connector;
import berth.connector.ConnectorContext;
import berth.settings.Home;
import berth.settings.Settings;
import berth.settings.cluster.ConnectionSettings;
import berth.settings.cluster.LoginMethod;
import berth.text.format.FieldReader;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Adds {@code scheduler: fake}, whose clusters are in memory. */
public final class FakeConnector implements Connector {
    private record Nowhere(String host, String user, String address, List<Path> namedFiles)
            implements ConnectionSettings {}

    @Override
    public String name() {
        return "fake";
    }

    @Override
    public List<LoginMethod> logins() {
        return List.of(LoginMethod.SHARED);
    }

    @Override
    public List<String> keys() {
        return List.of();
    }

    @Override
    public Optional<ConnectionSettings> read(FieldReader cluster, Home home, Optional<LoginMethod> login) {
        return Optional.of(new Nowhere("fake", "tester", "fake", List.of()));
    }

    @Override
    public ClusterAdapter connect(Settings.Cluster cluster, ConnectorContext surroundings) {
        return new FakeCluster();
    }
}
