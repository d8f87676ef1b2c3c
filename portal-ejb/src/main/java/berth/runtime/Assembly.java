package berth.runtime;

import berth.catalogue.Queue;
import berth.connector.Connector;
import berth.connector.Keyring;
import berth.connector.Link;
import berth.connector.Surroundings;
import berth.ldap.EmbeddedDirectory;
import berth.ldap.LdapPeople;
import berth.ldap.Sources;
import berth.local.LocalMachine;
import berth.oidc.OidcProvider;
import berth.scheduler.Gateway;
import berth.settings.Home;
import berth.settings.Settings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The adapters that the settings ask for. Making them connects to nothing. */
final class Assembly implements AutoCloseable {
    final List<Supply> supplies = new ArrayList<>();
    final List<Sources.Claim> claims = new ArrayList<>();
    final Map<String, Link> links = new HashMap<>();
    final Map<String, Gateway> gateways = new HashMap<>();
    final Optional<LdapPeople> people;
    final Optional<OidcProvider> provider;

    private Optional<EmbeddedDirectory> directory = Optional.empty();

    /** With no users' logins. */
    Assembly(Home home, Settings settings, boolean publishing) throws IOException {
        this(home, settings, publishing, Optional.empty());
    }

    /** @param publishing whether what is discovered is also written where {@code publishTo} says */
    Assembly(Home home, Settings settings, boolean publishing, Optional<Keyring> keyring) throws IOException {
        people = settings.signIn()
                .ldap()
                .map(ldap -> new LdapPeople(
                        ldap,
                        settings.clusters().stream()
                                .flatMap(cluster -> cluster.accountAttribute().stream())
                                .toList()));
        provider = settings.signIn().oidc().map(oidc -> new OidcProvider(oidc, settings.publicAddress()));
        settings.sources().forEach(source -> supplies.add(Supply.of(source)));
        for (Settings.Cluster cluster : settings.clusters()) {
            add(cluster, publishing, new Surroundings(keyring, settings.retention()));
        }
        if (settings.local()) {
            add(LocalMachine.inspect(home.local()));
        }
    }

    private void add(Settings.Cluster cluster, boolean publishing, Surroundings surroundings) throws IOException {
        Link link = Connector.of(cluster).connect(cluster, surroundings);
        links.put(cluster.name(), link);
        gateways.put(cluster.name(), link);
        // Discovery applies the overrides itself, so that they are part of what it publishes.
        claims.add(new Sources.Claim(
                cluster.name(),
                cluster.source(),
                cluster.service(),
                cluster.overrides().filter(any -> !cluster.isDiscovered())));
        if (cluster.isDiscovered()) {
            supplies.add(new Supply(
                    cluster.source(),
                    cluster.reach().address(),
                    Discovery.PERIOD,
                    new Discovery(
                            cluster,
                            link.survey(),
                            directory(),
                            cluster.publishTo().filter(any -> publishing))));
        }
    }

    /** It opens a port, so it is started only if something is to be published. */
    private EmbeddedDirectory directory() throws IOException {
        if (directory.isEmpty()) {
            directory = Optional.of(new EmbeddedDirectory());
        }
        return directory.get();
    }

    private void add(LocalMachine machine) throws IOException {
        EmbeddedDirectory embedded = directory();
        gateways.put(Settings.LOCAL, new LocalGateway(machine.scheduler()));
        claims.add(new Sources.Claim(Settings.LOCAL, Settings.LOCAL, LocalMachine.SERVICE, Optional.empty()));
        supplies.add(new Supply(Settings.LOCAL, machine.area().toString(), Supply.USUAL_PERIOD, (now, thorough) -> {
            Queue queue = machine.queue();
            return Sources.read(
                    new Settings.Directory(Settings.LOCAL, embedded.publish(queue.cluster(), List.of(queue))), now);
        }));
    }

    @Override
    public void close() {
        gateways.values().forEach(Gateway::close);
        directory.ifPresent(EmbeddedDirectory::close);
    }
}
