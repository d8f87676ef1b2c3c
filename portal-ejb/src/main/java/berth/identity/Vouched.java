package berth.identity;

import berth.settings.SignIn;
import java.util.Collection;
import java.util.Map;

/**
 * What a directory or a provider says of a person.
 *
 * @param subject never shared with another person there, unlike the name
 * @param attributes by their names in the settings
 */
public record Vouched(
        User.Authority authority,
        String subject,
        String name,
        boolean admitted,
        boolean admin,
        Map<String, String> attributes) {
    public static Vouched of(
            User.Authority authority,
            String subject,
            String name,
            SignIn.Groups rule,
            Collection<String> groups,
            Map<String, String> attributes) {
        boolean admin = rule.admins().stream().anyMatch(groups::contains);
        return new Vouched(
                authority,
                subject,
                name,
                admin || rule.anyone() || rule.users().stream().anyMatch(groups::contains),
                admin,
                attributes);
    }
}
