package berth.ldap;

import berth.catalogue.Cluster;
import berth.catalogue.Queue;
import com.unboundid.ldap.listener.InMemoryDirectoryServer;
import com.unboundid.ldap.listener.InMemoryDirectoryServerConfig;
import com.unboundid.ldap.listener.InMemoryListenerConfig;
import com.unboundid.ldap.sdk.LDAPException;
import com.unboundid.ldap.sdk.OperationType;
import com.unboundid.ldif.LDIFReader;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.StringReader;
import java.net.InetAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.stream.Collectors;

/** An LDAP server inside the portal, on a free loopback port. Clients can only search it. */
public final class EmbeddedDirectory implements AutoCloseable {
    private static final String BASE = "o=glue";

    private final InMemoryDirectoryServer server;

    public EmbeddedDirectory() throws IOException {
        try {
            InMemoryDirectoryServerConfig config = new InMemoryDirectoryServerConfig(BASE);
            config.setSchema(null);
            config.setGenerateOperationalAttributes(false);
            config.setAllowedOperationTypes(OperationType.BIND, OperationType.SEARCH);
            config.setListenerConfigs(
                    InMemoryListenerConfig.createLDAPConfig("loopback", InetAddress.getLoopbackAddress(), 0, null));
            server = new InMemoryDirectoryServer(config);
            server.startListening();
            load("dn: " + BASE + "\nobjectClass: organization\no: glue\n");
        } catch (LDAPException e) {
            throw new IOException(e);
        }
    }

    /** Replaces what it holds of one cluster, and returns the address at which to read that. */
    public URI publish(Cluster cluster, List<Queue> queues) throws IOException {
        List<Entry> entries = Glue2Writer.entries(cluster, queues, BASE);
        String service = entries.get(0).dn();
        try {
            if (server.entryExists(service)) {
                server.deleteSubtree(service);
            }
            load(entries.stream().map(Entry::toLdif).collect(Collectors.joining()));
            return new URI("ldap", null, "127.0.0.1", server.getListenPort(), "/" + service, null, null);
        } catch (LDAPException | URISyntaxException e) {
            throw new IOException(e);
        }
    }

    /** An import is the one way to add that the server lets past its own restrictions. */
    private void load(String ldif) throws IOException, LDAPException {
        try (LDIFReader reader = new LDIFReader(new BufferedReader(new StringReader(ldif)))) {
            server.importFromLDIF(false, reader);
        }
    }

    @Override
    public void close() {
        server.close();
    }
}
