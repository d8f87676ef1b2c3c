package berth.ldap;

import org.apache.directory.api.ldap.model.name.Dn;
import org.apache.directory.api.ldap.model.name.DnFactory;

/** Leaves the DNs in a server's answers as text. Parsing them is most of the library's work on a search, and one that it refuses would end it. */
final class UnparsedDns implements DnFactory {
    @Override
    public Dn create(String... parts) {
        return create(String.join(",", parts));
    }

    @Override
    public Dn create(String text) {
        return new Dn() {
            @Override
            public String getName() {
                return text;
            }
        };
    }
}
