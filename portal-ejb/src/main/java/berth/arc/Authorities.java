package berth.arc;

import berth.settings.Pem;
import berth.text.Message;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.Certificate;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.TrustManager;

/** The certificate authorities that vouch for compute elements. */
final class Authorities {
    private Authorities() {}

    /** @param directory as grids lay it out: certificates in files {@code HASH.0} or {@code NAME.pem}, among others. Empty for the system's */
    static TrustManager[] in(Optional<Path> directory) throws IOException {
        if (directory.isEmpty()) {
            return new TrustManager[] {Pem.trusting(Optional.empty())};
        }
        List<Certificate> all;
        try (Stream<Path> files = Files.list(directory.get())) {
            all = files.filter(each -> each.getFileName().toString().matches(".*\\.(\\d|pem|crt)"))
                    .flatMap(file -> certificatesIn(file).stream())
                    .toList();
        }
        if (all.isEmpty()) {
            throw new IOException(
                    Message.of("settings.no-certificate", directory.get()).text());
        }
        return new TrustManager[] {Pem.trusting(all)};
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
