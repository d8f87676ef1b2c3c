package berth.ldap;

import berth.text.Causes;
import com.unboundid.util.ssl.AggregateTrustManager;
import com.unboundid.util.ssl.HostNameTrustManager;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Optional;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;

/** Accepts a server's certificate only if a trusted authority signed it, and for the host that was asked for. */
final class Trust {
    private Trust() {}

    /** @param caFile PEM certificates to trust in the place of the system's */
    static TrustManager in(Optional<Path> caFile, String host) throws IOException {
        try {
            TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            factory.init(caFile.isPresent() ? authorities(caFile.get()) : null);
            return new AggregateTrustManager(
                    true, (X509TrustManager) factory.getTrustManagers()[0], new HostNameTrustManager(true, host));
        } catch (GeneralSecurityException e) {
            throw new IOException("caFile: " + Causes.of(e), e);
        }
    }

    private static KeyStore authorities(Path file) throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
        store.load(null, null);
        try (InputStream in = Files.newInputStream(file)) {
            for (Certificate certificate :
                    CertificateFactory.getInstance("X.509").generateCertificates(in)) {
                store.setCertificateEntry("authority" + store.size(), certificate);
            }
        }
        return store;
    }
}
