package berth.arc;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.settings.Pem;
import berth.text.BadValue;
import berth.text.Causes;
import berth.text.Message;
import berth.text.Secrets;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.SecureRandom;
import java.security.Signature;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;

/** An X.509 proxy of RFC 3820: a short-lived certificate, its key, and the chain up to its owner's certificate. */
final class Proxy implements Credential {
    private static final Pattern BLOCK = Pattern.compile("-----BEGIN ([A-Z ]++)-----([A-Za-z0-9+/=\\s]++)-----END");
    private static final String PROXY_INFO = "1.3.6.1.5.5.7.1.14";
    private static final String SIGNATURE = "SHA256withRSA";
    private static final Duration CLOCK_SKEW = Duration.ofMinutes(5);
    private static final SecureRandom RANDOM = new SecureRandom();

    private static final Der RSA = Der.ofHex("300d06092a864886f70d0101010500");
    private static final Der SHA256_WITH_RSA = Der.ofHex("300d06092a864886f70d01010b0500");
    private static final Der VERSION_3 = Der.ofHex("a003020102");
    private static final Der COMMON_NAME = Der.ofHex("0603550403");
    /** Critical: for signatures and key encipherment. */
    private static final Der KEY_USAGE = Der.ofHex("300e0603551d0f0101ff0404030205a0");
    /** Critical: a proxy that inherits all rights. */
    private static final Der INHERITS_ALL = Der.ofHex("301d06082b0601050507010e0101ff040e300c300a06082b06010505071501");

    private static final int EXTENSIONS = 0xa3;

    private final List<X509Certificate> chain;
    private final PrivateKey key;

    private Proxy(List<X509Certificate> chain, PrivateKey key) {
        this.chain = chain;
        this.key = key;
    }

    static Proxy parse(String text) {
        try {
            List<X509Certificate> chain = new ArrayList<>();
            for (byte[] block : blocks(text, "CERTIFICATE")) {
                chain.add((X509Certificate)
                        CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(block)));
            }
            Optional<byte[]> encoded = blocks(text, "PRIVATE KEY").stream()
                    .findFirst()
                    .or(() ->
                            blocks(text, "RSA PRIVATE KEY").stream().findFirst().map(Proxy::asPkcs8));
            // A user's own certificate is refused, since its key is good for a year and must stay with them.
            if (chain.isEmpty()
                    || encoded.isEmpty()
                    || !isProxy(chain.get(0))
                    || chain.stream().allMatch(Proxy::isProxy)) {
                throw new BadValue("arc.not-proxy");
            }
            Proxy proxy = new Proxy(
                    chain, KeyFactory.getInstance("RSA").generatePrivate(new PKCS8EncodedKeySpec(encoded.get())));
            proxy.checkWhole();
            return proxy;
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw new BadValue("arc.damaged-proxy");
        }
    }

    private static List<byte[]> blocks(String text, String kind) {
        return BLOCK.matcher(text)
                .results()
                .filter(block -> block.group(1).equals(kind))
                .map(block -> Base64.getMimeDecoder().decode(block.group(2)))
                .toList();
    }

    private static byte[] asPkcs8(byte[] pkcs1) {
        return Der.of(Der.SEQUENCE, new Der(Der.INTEGER, new byte[1]), RSA, new Der(Der.OCTETS, pkcs1))
                .bytes();
    }

    private static boolean isProxy(X509Certificate certificate) {
        return certificate.getExtensionValue(PROXY_INFO) != null;
    }

    private void checkWhole() throws GeneralSecurityException {
        Pem.checkPair(key, chain.get(0));
        for (int i = 1; i < chain.size(); i++) {
            chain.get(i - 1).verify(chain.get(i).getPublicKey());
        }
    }

    private byte[] sign(byte[] content) throws GeneralSecurityException {
        Signature signature = Signature.getInstance(SIGNATURE);
        signature.initSign(key);
        signature.update(content);
        return signature.sign();
    }

    @Override
    public String identity() {
        return chain.stream()
                .filter(each -> !isProxy(each))
                .findFirst()
                .orElseThrow()
                .getSubjectX500Principal()
                .getName();
    }

    @Override
    public Instant expiresAt() {
        return chain.stream()
                .map(each -> each.getNotAfter().toInstant())
                .min(Comparator.naturalOrder())
                .orElseThrow();
    }

    KeyManager[] keyManagers() throws IOException, GeneralSecurityException {
        char[] password = Secrets.random(20).toCharArray();
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        store.setKeyEntry("proxy", key, password, chain.toArray(X509Certificate[]::new));
        KeyManagerFactory factory = KeyManagerFactory.getInstance("SunX509");
        factory.init(store, password);
        return factory.getKeyManagers();
    }

    /** Answers a certificate request with a further proxy that ends when this one does, and its chain. No key leaves the portal. */
    String delegate(String request, Instant now) throws IOException {
        try {
            Der publicKey = Der.parse(blocks(request, "CERTIFICATE REQUEST").stream()
                            .findFirst()
                            .orElseThrow(() -> new IllegalArgumentException("no certificate request")))
                    .part(0)
                    .part(2);
            BigInteger serial = new BigInteger(62, RANDOM).add(BigInteger.ONE);
            Der issuer = Der.parse(chain.get(0).getSubjectX500Principal().getEncoded());
            Der body = Der.of(
                    Der.SEQUENCE,
                    VERSION_3,
                    new Der(Der.INTEGER, serial.toByteArray()),
                    SHA256_WITH_RSA,
                    issuer,
                    Der.of(Der.SEQUENCE, time(now.minus(CLOCK_SKEW)), time(expiresAt())),
                    issuer.with(Der.of(
                            Der.SET,
                            Der.of(
                                    Der.SEQUENCE,
                                    COMMON_NAME,
                                    new Der(Der.TEXT, serial.toString().getBytes(UTF_8))))),
                    publicKey,
                    Der.of(EXTENSIONS, Der.of(Der.SEQUENCE, KEY_USAGE, INHERITS_ALL)));
            byte[] signature = sign(body.bytes());
            Der bits = new Der(
                    Der.BITS,
                    ByteBuffer.allocate(signature.length + 1)
                            .put((byte) 0)
                            .put(signature)
                            .array());
            StringBuilder all = new StringBuilder(
                    pem(Der.of(Der.SEQUENCE, body, SHA256_WITH_RSA, bits).bytes()));
            for (X509Certificate certificate : chain) {
                all.append(pem(certificate.getEncoded()));
            }
            return all.toString();
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw new IOException(Message.of("arc.no-delegation", Causes.of(e)).text(), e);
        }
    }

    private static Der time(Instant time) {
        return new Der(
                Der.TIME,
                DateTimeFormatter.ofPattern("uuMMddHHmmss'Z'", Locale.ROOT)
                        .withZone(ZoneOffset.UTC)
                        .format(time)
                        .getBytes(UTF_8));
    }

    private static String pem(byte[] certificate) {
        return "-----BEGIN CERTIFICATE-----\n"
                + Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(certificate)
                + "\n-----END CERTIFICATE-----\n";
    }
}
