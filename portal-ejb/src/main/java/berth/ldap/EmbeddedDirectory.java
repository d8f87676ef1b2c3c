package berth.ldap;

import berth.catalogue.Queue;
import com.unboundid.ldap.listener.InMemoryDirectoryServer;
import com.unboundid.ldap.listener.InMemoryDirectoryServerConfig;
import com.unboundid.ldap.listener.InMemoryListenerConfig;
import com.unboundid.ldap.sdk.Attribute;
import com.unboundid.ldap.sdk.LDAPException;
import com.unboundid.ldap.sdk.OperationType;
import com.unboundid.ldap.sdk.RDN;
import com.unboundid.ldif.LDIFReader;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.StringReader;
import java.net.InetAddress;
import java.net.URI;
import java.util.List;

/** An LDAP server inside the portal, on a free loopback port. Clients can only search it. */
public final class EmbeddedDirectory implements AutoCloseable {
    private static final String BASE = "o=glue";

    private final InMemoryDirectoryServer server;

    public EmbeddedDirectory() throws IOException {
        try {
            InMemoryDirectoryServerConfig config = new InMemoryDirectoryServerConfig(BASE);
            config.setSchema(null);
            config.setAllowedOperationTypes(OperationType.BIND, OperationType.SEARCH);
            config.setListenerConfigs(
                    InMemoryListenerConfig.createLDAPConfig("loopback", InetAddress.getLoopbackAddress(), 0, null));
            server = new InMemoryDirectoryServer(config);
            server.startListening();
        } catch (LDAPException e) {
            throw new IOException(e);
        }
    }

    public URI url() {
        return URI.create("ldap://127.0.0.1:" + server.getListenPort() + "/" + BASE);
    }

    /** Replaces all that it holds with the queues of one cluster, as GLUE 2.0. */
    public void publish(List<Queue> queues) throws IOException {
        StringBuilder ldif = new StringBuilder("dn: " + BASE + "\nobjectClass: organization\no: glue\n\n");
        for (Glue2Writer.Draft draft : Glue2Writer.records(queues)) {
            List<Attribute> attributes = draft.attributes().entrySet().stream()
                    .map(each -> new Attribute(each.getKey(), each.getValue()))
                    .toList();
            ldif.append(new com.unboundid.ldap.sdk.Entry(new RDN(draft.key(), draft.id()) + "," + BASE, attributes)
                            .toLDIFString())
                    .append('\n');
        }
        // An import is the one kind of write that the server lets past its own restrictions.
        try (LDIFReader reader = new LDIFReader(new BufferedReader(new StringReader(ldif.toString())))) {
            server.importFromLDIF(true, reader);
        } catch (LDAPException e) {
            throw new IOException(e);
        }
    }

    @Override
    public void close() {
        server.close();
    }
}
