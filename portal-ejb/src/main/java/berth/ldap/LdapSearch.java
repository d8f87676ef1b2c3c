package berth.ldap;

import berth.text.Causes;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.directory.api.ldap.model.cursor.CursorException;
import org.apache.directory.api.ldap.model.cursor.SearchCursor;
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

/** Fetches the computing entries under an {@code ldap://host:port/base}, anonymously and page by page. */
final class LdapSearch {
    private static final Duration PATIENCE = Duration.ofSeconds(20);
    private static final int PAGE = 500;
    private static final String FILTER = Stream.of(Glue2.CLASSES, Glue1.CLASSES, NorduGrid.CLASSES)
            .flatMap(List::stream)
            .map(name -> "(objectClass=" + name + ")")
            .collect(Collectors.joining("", "(|", ")"));

    private LdapSearch() {}

    /** @throws IOException also if the server cuts the answer short: part of a directory is never taken for the whole */
    static List<Entry> entries(URI url) throws IOException {
        LdapConnectionConfig config = new LdapConnectionConfig();
        config.setLdapHost(url.getHost());
        config.setLdapPort(url.getPort() < 0 ? LdapConnectionConfig.DEFAULT_LDAP_PORT : url.getPort());
        config.setTimeout(PATIENCE.toMillis());
        List<Entry> entries = new ArrayList<>();
        try (LdapConnection connection = new LdapNetworkConnection(config)) {
            connection.anonymousBind();
            byte[] cookie = {};
            do {
                cookie = page(connection, new Dn(url.getPath().substring(1)), cookie, entries);
            } while (cookie.length > 0);
            return entries;
        } catch (LdapException | CursorException e) {
            throw new IOException(Causes.of(e), e);
        }
    }

    private static byte[] page(LdapConnection connection, Dn base, byte[] cookie, List<Entry> entries)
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
