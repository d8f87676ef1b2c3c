package berth.catalogue;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Who may use a queue. A rule is {@code vo:name}, {@code voms:/vo/role}, {@code dn:name}, {@code group:name}, {@code account:name},
 * {@code qos:name} or {@code all}, and a denial outranks any grant. No rule at all excludes nobody.
 */
public record Access(List<String> grants, List<String> denials) {
    public static final Access OPEN = new Access(List.of(), List.of());

    private static final String DENY = "deny:";
    private static final String QOS = "qos:";
    private static final Pattern KIND = Pattern.compile("(?i)(vo|voms|fqan|dn|group|account|qos):\\s*(.+)");

    /** From rules as any of the schemas writes them. */
    public static Access of(Collection<String> published) {
        Set<String> grants = new TreeSet<>();
        Set<String> denials = new TreeSet<>();
        for (String rule : published) {
            if (rule.regionMatches(true, 0, DENY, 0, DENY.length())) {
                denials.add(normal(rule.substring(DENY.length()).strip()));
            } else {
                grants.add(normal(rule));
            }
        }
        return published.isEmpty() ? OPEN : new Access(List.copyOf(grants), List.copyOf(denials));
    }

    private static String normal(String rule) {
        Matcher kind = KIND.matcher(rule);
        if (kind.matches()) {
            return kind.group(1).toLowerCase(Locale.ROOT).replace("fqan", "voms") + ":" + kind.group(2);
        } else if (rule.equalsIgnoreCase("all")) {
            return "all";
        }
        // Without a prefix, "/DC=org/CN=x" is a certificate, "/atlas/Role=x" a role and "atlas" a VO.
        return (rule.matches("/[^/]*=.*") ? "dn:" : rule.startsWith("/") ? "voms:" : "vo:") + rule;
    }

    /** As they would be published. */
    public List<String> rules() {
        return Stream.concat(grants.stream(), denials.stream().map(rule -> DENY + rule))
                .toList();
    }

    /** @param vos names of VOs, and roles such as {@code /atlas/Role=production} */
    public boolean admitsMemberOf(Collection<String> vos) {
        return admits(
                rule -> !rule.startsWith("group:") && !rule.startsWith("account:") && !rule.startsWith(QOS),
                rule -> rule.equals("all") || vos.stream().anyMatch(vo -> covers(rule, vo)));
    }

    /** @param parents the accounts above it. From Slurm 23.02 on, a grant to one of them covers it */
    public boolean admitsAccount(String account, List<String> parents) {
        String own = "account:" + account;
        return admits(
                rule -> rule.startsWith("account:"),
                rule -> rule.equalsIgnoreCase(own)
                        || (grants.contains(rule)
                                && parents.stream().anyMatch(parent -> rule.equalsIgnoreCase("account:" + parent))));
    }

    public boolean admitsQos(String qos) {
        return admits(rule -> rule.startsWith(QOS), rule -> rule.equalsIgnoreCase(QOS + qos));
    }

    /** Empty if any will do that is not denied. */
    public List<String> allowedQos() {
        return grants.stream()
                .filter(rule -> rule.startsWith(QOS))
                .map(rule -> rule.substring(QOS.length()))
                .toList();
    }

    /** A name with a space in it comes from the cluster as two, so a rule with one cannot be checked. */
    public boolean admitsGroups(List<String> groups) {
        return grants.stream().anyMatch(rule -> rule.startsWith("group:") && rule.contains(" "))
                || admits(
                        rule -> rule.startsWith("group:"),
                        rule -> groups.stream().anyMatch(group -> rule.equals("group:" + group)));
    }

    private boolean admits(Predicate<String> applies, Predicate<String> matches) {
        return denials.stream().filter(applies).noneMatch(matches)
                && (grants.stream().noneMatch(applies)
                        || grants.stream().filter(applies).anyMatch(matches));
    }

    /** A role also makes its holder a member of its VO. */
    private static boolean covers(String rule, String membership) {
        String role = withoutNulls(membership.startsWith("/") ? membership : "/" + membership);
        return rule.equalsIgnoreCase("vo:" + role.split("/", 3)[1])
                || withoutNulls(rule).equalsIgnoreCase("voms:" + role);
    }

    private static String withoutNulls(String role) {
        return role.replace("/Role=NULL", "").replace("/Capability=NULL", "");
    }
}
