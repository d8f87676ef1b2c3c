package berth.arc;

import berth.settings.Pem;
import berth.text.Message;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;

/** The certificate authorities that vouch for compute elements. */
final class Authorities {
    private Authorities() {}

    /** @param directory as grids lay it out: certificates in files {@code HASH.0} or {@code NAME.pem}, among others. Empty for the system's */
    static TrustManager[] in(Optional<Path> directory) throws IOException, GeneralSecurityException {
        if (directory.isEmpty()) {
            return new TrustManager[] {Pem.trusting(Optional.empty())};
        }
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        try (Stream<Path> files = Files.list(directory.get())) {
            for (Path file : files.filter(each -> each.getFileName().toString().matches(".*\\.(\\d|pem|crt)"))
                    .toList()) {
                for (Certificate certificate : certificatesIn(file)) {
                    store.setCertificateEntry("authority" + store.size(), certificate);
                }
            }
        }
        if (store.size() == 0) {
            throw new IOException(
                    Message.of("settings.no-certificate", directory.get()).text());
        }
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(store);
        return factory.getTrustManagers();
    }

    /** One broken link or stray file must not shut out every other authority. */
    private static List<Certificate> certificatesIn(Path file) {
        try {
            return Pem.certificates(file);
        } catch (IOException e) {
            return List.of();
        }
    }
}
