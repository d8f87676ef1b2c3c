package berth.ldap;

import berth.settings.Settings;
import berth.text.Causes;
import berth.text.Times;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.directory.api.ldap.model.cursor.CursorException;
import org.apache.directory.api.ldap.model.cursor.SearchCursor;
import org.apache.directory.api.ldap.model.exception.LdapAuthenticationException;
import org.apache.directory.api.ldap.model.exception.LdapException;
import org.apache.directory.api.ldap.model.message.ResultCodeEnum;
import org.apache.directory.api.ldap.model.message.SearchRequest;
import org.apache.directory.api.ldap.model.message.SearchRequestImpl;
import org.apache.directory.api.ldap.model.message.SearchResultDone;
import org.apache.directory.api.ldap.model.message.SearchScope;
import org.apache.directory.api.ldap.model.message.controls.PagedResults;
import org.apache.directory.api.ldap.model.message.controls.PagedResultsImpl;
import org.apache.directory.api.ldap.model.name.Dn;
import org.apache.directory.ldap.client.api.LdapConnection;
import org.apache.directory.ldap.client.api.LdapConnectionConfig;
import org.apache.directory.ldap.client.api.LdapNetworkConnection;

/** Fetches the computing entries under an {@code ldap://host:port/base}, page by page. */
final class LdapSearch {
    private static final Duration PATIENCE = Duration.ofSeconds(20);
    private static final Duration LONGEST = Duration.ofMinutes(5);
    private static final int PAGE = 500;
    private static final String FILTER = Stream.of(Glue2.CLASSES, Glue1.CLASSES, NorduGrid.CLASSES)
            .flatMap(List::stream)
            .map(name -> "(objectClass=" + name + ")")
            .collect(Collectors.joining("", "(|", ")"));

    private LdapSearch() {}

    /** @throws IOException with what went wrong at each address, if none gives a whole answer */
    static List<Entry> entries(Settings.Directory source) throws IOException {
        List<String> failures = new ArrayList<>();
        for (URI url : source.urls()) {
            try {
                return entries(source, url);
            } catch (LdapAuthenticationException e) {
                failures.add(url.getAuthority() + ": the bindDn or its password was refused");
            } catch (IOException | LdapException | CursorException e) {
                failures.add(url.getAuthority() + ": " + Causes.of(e));
            }
        }
        throw new IOException(String.join("; ", failures));
    }

    /** Part of a directory is never taken for the whole. */
    private static List<Entry> entries(Settings.Directory source, URI url)
            throws IOException, LdapException, CursorException {
        Instant deadline = Instant.now().plus(LONGEST);
        List<Entry> entries = new ArrayList<>();
        try (LdapConnection connection = new LdapNetworkConnection(configuration(source, url))) {
            if (source.bind().isPresent()) {
                connection.bind(
                        source.bind().get().dn(),
                        Files.readString(source.bind().get().passwordFile()).strip());
            } else {
                connection.anonymousBind();
            }
            byte[] cookie = {};
            do {
                cookie = page(connection, new Dn(url.getPath().substring(1)), cookie, entries, deadline);
            } while (cookie.length > 0);
            return entries;
        }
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

    private static byte[] page(LdapConnection connection, Dn base, byte[] cookie, List<Entry> entries, Instant deadline)
            throws LdapException, CursorException, IOException {
        PagedResults paging = new PagedResultsImpl();
        paging.setSize(PAGE);
        paging.setCookie(cookie);
        SearchRequest request = new SearchRequestImpl()
                .setBase(base)
                .setScope(SearchScope.SUBTREE)
                .setFilter(FILTER)
                .addAttributes("*")
                .addControl(paging);
        try (SearchCursor cursor = connection.search(request)) {
            while (cursor.next()) {
                if (Instant.now().isAfter(deadline)) {
                    throw new IOException("the search took more than " + Times.format(LONGEST));
                }
                if (cursor.isEntry()) {
                    entries.add(Entry.of(cursor.getEntry().getDn().getName(), cursor.getEntry()));
                }
            }
            SearchResultDone done = cursor.getSearchResultDone();
            if (done == null || done.getLdapResult().getResultCode() != ResultCodeEnum.SUCCESS) {
                throw new IOException("the search ended with "
                        + (done == null
                                ? "no result"
                                : done.getLdapResult().getResultCode().getMessage()));
            }
            return done.getControl(PagedResults.OID) instanceof PagedResults next && next.getCookie() != null
                    ? next.getCookie()
                    : new byte[0];
        }
    }
}
