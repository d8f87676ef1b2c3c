package berth.ldap;

import berth.settings.Pem;
import com.unboundid.util.ssl.AggregateTrustManager;
import com.unboundid.util.ssl.HostNameTrustManager;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import javax.net.ssl.TrustManager;

/** Accepts a server's certificate only if a trusted authority signed it, and for the host that was asked for. */
final class Trust {
    private Trust() {}

    /** @param caFile PEM certificates to trust in the place of the system's */
    static TrustManager in(Optional<Path> caFile, String host) throws IOException {
        return new AggregateTrustManager(true, Pem.trusting(caFile), new HostNameTrustManager(true, host));
    }
}
