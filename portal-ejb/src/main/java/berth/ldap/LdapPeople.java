package berth.ldap;

import berth.identity.PeopleDirectory;
import berth.identity.User;
import berth.identity.Vouched;
import berth.settings.SignIn;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.directory.api.ldap.model.cursor.CursorException;
import org.apache.directory.api.ldap.model.cursor.SearchCursor;
import org.apache.directory.api.ldap.model.exception.LdapException;
import org.apache.directory.api.ldap.model.filter.FilterEncoder;
import org.apache.directory.api.ldap.model.message.AliasDerefMode;
import org.apache.directory.api.ldap.model.message.BindRequestImpl;
import org.apache.directory.api.ldap.model.message.ResultCodeEnum;
import org.apache.directory.api.ldap.model.message.SearchRequest;
import org.apache.directory.api.ldap.model.message.SearchRequestImpl;
import org.apache.directory.api.ldap.model.message.SearchScope;
import org.apache.directory.api.ldap.model.name.Dn;
import org.apache.directory.ldap.client.api.LdapConnection;

/**
 * Finds a person in the site's directory, and checks their password by binding as them.
 *
 * @param attributes those that are wanted of each person
 */
public record LdapPeople(SignIn.Ldap settings, List<String> attributes) implements PeopleDirectory {
    private static final Pattern NAME = Pattern.compile("[^\\p{C}\\p{Z}]{1,200}");

    private record Found(String dn, Map<String, List<String>> values) {}

    @Override
    public Optional<Vouched> signIn(String name, String password) throws IOException {
        // LDAP takes a bind with no password for an anonymous one, and lets it succeed.
        return password.isBlank() || password.indexOf(0) >= 0 ? Optional.empty() : look(name, Optional.of(password));
    }

    @Override
    public Optional<Vouched> find(String name) throws IOException {
        return look(name, Optional.empty());
    }

    private Optional<Vouched> look(String name, Optional<String> password) throws IOException {
        if (!NAME.matcher(name).matches()) {
            return Optional.empty();
        }
        return Connections.use(settings.server(), (connection, base) -> {
            String key = settings.userAttribute();
            List<Found> people = search(
                            connection,
                            base,
                            SearchScope.SUBTREE,
                            "(" + key + "=" + FilterEncoder.encodeFilterValue(name) + ")")
                    .orElseThrow(() -> new IOException("the base " + base + " does not exist"));
            // A server also matches other spellings, each of which would get guesses of its own.
            Optional<String> spelled = people.size() == 1
                    ? people.get(0).values().getOrDefault(key, List.of()).stream()
                            .filter(value -> value.toLowerCase(Locale.ROOT).equals(name))
                            .findFirst()
                    : Optional.empty();
            if (spelled.isEmpty()) {
                return Optional.empty();
            }
            Found person = people.get(0);
            List<String> groups = groupsOf(connection, person.dn(), spelled.get());
            if (password.isPresent() && !binds(connection, person.dn(), password.get())) {
                return Optional.empty();
            }
            Map<String, String> single = new HashMap<>();
            person.values()
                    .forEach((attribute, values) -> values.stream()
                            .filter(any -> values.size() == 1)
                            .forEach(value -> single.put(attribute, value)));
            return Optional.of(Vouched.of(User.Authority.LDAP, name, name, settings.groups(), groups, single));
        });
    }

    private List<String> groupsOf(LdapConnection connection, String dn, String name)
            throws LdapException, CursorException, IOException {
        String filter = "(|(member=%1$s)(uniqueMember=%1$s)(memberUid=%2$s))"
                .formatted(FilterEncoder.encodeFilterValue(dn), FilterEncoder.encodeFilterValue(name));
        List<String> groups = new ArrayList<>();
        for (String group : settings.groups().all()) {
            if (!search(connection, group, SearchScope.OBJECT, filter)
                    .orElse(List.of())
                    .isEmpty()) {
                groups.add(group);
            }
        }
        return groups;
    }

    private static boolean binds(LdapConnection connection, String dn, String password) throws LdapException {
        return connection
                        .bind(new BindRequestImpl().setName(dn).setCredentials(password))
                        .getLdapResult()
                        .getResultCode()
                == ResultCodeEnum.SUCCESS;
    }

    /** Says what it found, or throws if the base or a group cannot be read. */
    public String check() throws IOException {
        return Connections.use(settings.server(), (connection, base) -> {
            for (String dn : Stream.concat(Stream.of(base), settings.groups().all().stream())
                    .toList()) {
                if (search(connection, dn, SearchScope.OBJECT, "(objectClass=*)")
                        .orElse(List.of())
                        .isEmpty()) {
                    throw new IOException(dn + " does not exist, or may not be read");
                }
            }
            return base;
        });
    }

    /** Empty if the base does not exist. */
    private Optional<List<Found>> search(LdapConnection connection, String base, SearchScope scope, String filter)
            throws LdapException, CursorException, IOException {
        List<String> wanted = Stream.concat(Stream.of(settings.userAttribute()), attributes.stream())
                .distinct()
                .toList();
        SearchRequest request = new SearchRequestImpl()
                .setBase(new Dn(base))
                .setScope(scope)
                .setDerefAliases(AliasDerefMode.NEVER_DEREF_ALIASES)
                .setFilter(filter)
                .addAttributes(wanted.toArray(String[]::new));
        try (SearchCursor cursor = connection.search(request)) {
            List<Found> found = new ArrayList<>();
            while (cursor.next()) {
                if (cursor.isEntry()) {
                    Map<String, List<String>> values = new HashMap<>();
                    for (String name : wanted) {
                        Optional.ofNullable(cursor.getEntry().get(name))
                                .ifPresent(attribute -> attribute.forEach(
                                        value -> values.computeIfAbsent(name, any -> new ArrayList<>())
                                                .add(value.getString())));
                    }
                    found.add(new Found(cursor.getEntry().getDn().getName(), values));
                }
            }
            return LdapSearch.baseExists(cursor.getSearchResultDone()) ? Optional.of(found) : Optional.empty();
        }
    }
}
