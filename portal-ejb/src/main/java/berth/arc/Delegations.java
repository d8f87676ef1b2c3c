package berth.arc;

import berth.text.Causes;
import berth.text.Log;
import java.io.IOException;
import java.time.Instant;
import java.util.Collection;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Gives jobs a proxy of their own, for sites that want one, and renews it when the caller's is renewed. */
final class Delegations {
    private static final Log LOG = new Log(Delegations.class);

    private final ComputeElement element;
    private final boolean wanted;
    private Instant renewedUntil = Instant.MIN;

    Delegations(ComputeElement element, boolean wanted) {
        this.element = element;
        this.wanted = wanted;
    }

    /** For the jobs that are about to be made. A token is never handed on. */
    Optional<String> create() throws IOException {
        return wanted && element.line().credential() instanceof Proxy proxy
                ? Optional.of(element.delegate(proxy))
                : Optional.empty();
    }

    /** One that cannot be renewed must not keep the jobs from being followed. */
    void refresh(Collection<String> jobs) throws IOException {
        if (wanted
                && element.line().credential() instanceof Proxy proxy
                && !proxy.expiresAt().equals(renewedUntil)) {
            Set<String> ids = element.act("delegations", jobs).values().stream()
                    .flatMap(job -> job.children("delegation_id").stream())
                    .map(id -> id.text().strip())
                    .collect(Collectors.toSet());
            for (String id : ids) {
                try {
                    element.renew(id, proxy);
                } catch (IOException e) {
                    LOG.warn("The delegation {} was not renewed: {}", id, Causes.of(e));
                }
            }
            renewedUntil = proxy.expiresAt();
        }
    }
}
