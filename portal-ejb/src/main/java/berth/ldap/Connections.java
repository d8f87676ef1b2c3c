package berth.ldap;

import berth.settings.Settings;
import berth.text.Causes;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.directory.api.ldap.codec.api.LdapApiServiceFactory;
import org.apache.directory.api.ldap.model.cursor.CursorException;
import org.apache.directory.api.ldap.model.exception.LdapAuthenticationException;
import org.apache.directory.api.ldap.model.exception.LdapException;
import org.apache.directory.ldap.client.api.LdapConnection;
import org.apache.directory.ldap.client.api.LdapConnectionConfig;
import org.apache.directory.ldap.client.api.LdapNetworkConnection;

/** Connects and binds to a source's addresses in turn, until the work succeeds on one. */
final class Connections {
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    interface Work<T> {
        T on(LdapConnection connection, String base) throws IOException, LdapException, CursorException;
    }

    static {
        LdapApiServiceFactory.getSingleton().setDnfactory(new UnparsedDns());
    }

    private Connections() {}

    /** @throws IOException with what went wrong at each address */
    static <T> T use(Settings.Directory source, Work<T> work) throws IOException {
        List<String> failures = new ArrayList<>();
        for (URI url : source.urls()) {
            try (LdapConnection connection = new LdapNetworkConnection(configuration(source, url))) {
                if (source.bind().isPresent()) {
                    connection.bind(
                            source.bind().get().dn(),
                            Files.readString(source.bind().get().passwordFile()).strip());
                } else {
                    connection.anonymousBind();
                }
                return work.on(connection, url.getPath().substring(1));
            } catch (LdapAuthenticationException e) {
                failures.add(url.getAuthority() + ": the bindDn or its password was refused");
            } catch (IOException | LdapException | CursorException e) {
                failures.add(url.getAuthority() + ": "
                        + Causes.of(e)
                                .replaceFirst("^ERR_\\w*(RESPONSE_QUEUE_EMPTIED|TIMEOUT).*", "no answer")
                                .replaceAll("\\bERR_\\d+\\w* ", ""));
            }
        }
        throw new IOException(String.join("; ", failures));
    }

    private static LdapConnectionConfig configuration(Settings.Directory source, URI url) throws IOException {
        boolean ldaps = url.getScheme().equalsIgnoreCase("ldaps");
        LdapConnectionConfig config = new LdapConnectionConfig();
        config.setLdapHost(url.getHost());
        config.setLdapPort(
                url.getPort() >= 0
                        ? url.getPort()
                        : ldaps ? LdapConnectionConfig.DEFAULT_LDAPS_PORT : LdapConnectionConfig.DEFAULT_LDAP_PORT);
        config.setTimeout(PATIENCE.toMillis());
        config.setUseSsl(ldaps);
        config.setUseTls(source.startTls() && !ldaps);
        if (ldaps || source.startTls()) {
            config.setTrustManagers(Trust.in(source.caFile(), url.getHost()));
        }
        return config;
    }
}
