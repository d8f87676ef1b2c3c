package berth.settings;

import berth.text.Causes;
import berth.text.Message;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;

/** The certificates and keys that settings name. */
public final class Pem {
    private static final Pattern KEY = Pattern.compile("-----BEGIN PRIVATE KEY-----([A-Za-z0-9+/=\\s]+)-----END");

    private Pem() {}

    public static List<Certificate> certificates(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            List<Certificate> all =
                    List.copyOf(CertificateFactory.getInstance("X.509").generateCertificates(in));
            if (!all.isEmpty()) {
                return all;
            }
        } catch (GeneralSecurityException e) {
            throw new IOException(Message.of("settings.no-certificate", file).text(), e);
        }
        throw new IOException(Message.of("settings.no-certificate", file).text());
    }

    /** @param caFile the authorities to trust in the place of the system's */
    public static X509TrustManager trusting(Optional<Path> caFile) throws IOException {
        return trusting(caFile.isPresent() ? certificates(caFile.get()) : List.of());
    }

    /** @param authorities none for the system's */
    public static X509TrustManager trusting(List<Certificate> authorities) throws IOException {
        try {
            KeyStore store = emptyStore();
            for (Certificate certificate : authorities) {
                store.setCertificateEntry("authority" + store.size(), certificate);
            }
            TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            factory.init(authorities.isEmpty() ? null : store);
            return (X509TrustManager) factory.getTrustManagers()[0];
        } catch (GeneralSecurityException e) {
            throw new IOException(Causes.of(e), e);
        }
    }

    public static SSLContext context(X509TrustManager trust) throws IOException {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, new X509TrustManager[] {trust}, null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new IOException(Causes.of(e), e);
        }
    }

    /** The portal's certificate and key as PKCS #12, which is what the server reads. */
    public static byte[] keyStore(Web.Https https, String password) throws IOException {
        List<Certificate> chain = certificates(https.certificateFile());
        Matcher pem = KEY.matcher(Files.readString(https.keyFile(), StandardCharsets.ISO_8859_1));
        if (!pem.find()) {
            throw new IOException(Message.of("settings.no-key", https.keyFile()).text());
        }
        try {
            PrivateKey key = KeyFactory.getInstance(chain.get(0).getPublicKey().getAlgorithm())
                    .generatePrivate(
                            new PKCS8EncodedKeySpec(Base64.getMimeDecoder().decode(pem.group(1))));
            checkPair(key, chain.get(0));
            KeyStore store = emptyStore();
            store.setKeyEntry("berth", key, password.toCharArray(), chain.toArray(Certificate[]::new));
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            store.store(bytes, password.toCharArray());
            return bytes.toByteArray();
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw new IOException(
                    Message.of("settings.other-key", https.keyFile(), https.certificateFile())
                            .text(),
                    e);
        }
    }

    /** Fails if the key is another certificate's. */
    public static void checkPair(PrivateKey key, Certificate certificate) throws GeneralSecurityException {
        Signature signature = Signature.getInstance(Map.of("RSA", "SHA256withRSA", "EC", "SHA256withECDSA")
                .getOrDefault(key.getAlgorithm(), key.getAlgorithm()));
        signature.initSign(key);
        byte[] signed = signature.sign();
        signature.initVerify(certificate.getPublicKey());
        if (!signature.verify(signed)) {
            throw new GeneralSecurityException();
        }
    }

    private static KeyStore emptyStore() throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        return store;
    }
}
