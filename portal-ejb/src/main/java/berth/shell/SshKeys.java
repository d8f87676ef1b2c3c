package berth.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.text.Causes;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.sshd.certificate.OpenSshCertificateBuilder;
import org.apache.sshd.common.NamedResource;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.config.keys.PublicKeyEntry;
import org.apache.sshd.common.config.keys.writer.openssh.OpenSSHKeyPairResourceWriter;
import org.apache.sshd.common.keyprovider.KeyPairProvider;
import org.apache.sshd.common.util.security.SecurityUtils;

/** Makes, reads and certifies SSH keys. */
public final class SshKeys {
    /** It is needed only for the moment of logging in. This much either side of now allows for clocks that differ. */
    static final Duration CERTIFICATE_REACH = Duration.ofMinutes(5);

    /** @param publicKey as in {@code authorized_keys}, without options or comment */
    public record Pair(String publicKey, String privateKey) {
        @Override
        public String toString() {
            return publicKey;
        }
    }

    private SshKeys() {}

    public static Pair generate() throws IOException {
        try {
            KeyPair pair = newPair();
            ByteArrayOutputStream text = new ByteArrayOutputStream();
            OpenSSHKeyPairResourceWriter.INSTANCE.writePrivateKey(pair, "", null, text);
            return new Pair(PublicKeyEntry.toString(pair.getPublic()), text.toString(UTF_8));
        } catch (GeneralSecurityException e) {
            throw new IOException(Causes.of(e), e);
        }
    }

    private static KeyPair newPair() throws GeneralSecurityException {
        return KeyUtils.generateKeyPair(KeyPairProvider.SSH_ED25519, 256);
    }

    /** @param setting the name of the one that gives the file */
    static List<KeyPair> inFile(String setting, Path file) throws IOException {
        if (!Files.isReadable(file)) {
            throw new IOException("cannot read " + setting + " " + file);
        }
        return read(setting + " " + file, Files.readString(file, StandardCharsets.ISO_8859_1));
    }

    /** A failure never quotes the text. */
    public static List<KeyPair> read(String name, String text) throws IOException {
        List<KeyPair> pairs = new ArrayList<>();
        try {
            Optional.ofNullable(SecurityUtils.loadKeyPairIdentities(
                            null, NamedResource.ofName(name), new ByteArrayInputStream(text.getBytes(UTF_8)), null))
                    .ifPresent(found -> found.forEach(pairs::add));
        } catch (IOException | GeneralSecurityException | RuntimeException e) {
            pairs.clear();
        }
        if (pairs.isEmpty()) {
            throw new IOException(name + " is not a private key without a passphrase");
        }
        return pairs;
    }

    /** As {@code TrustedUserCAKeys} needs it. */
    public static String authority(Path caKeyFile) throws IOException {
        return PublicKeyEntry.toString(inFile("caKeyFile", caKeyFile).get(0).getPublic());
    }

    /**
     * A new key that is good for one account, for a few minutes, and for no terminal or agent.
     *
     * @param id what sshd writes in its log
     */
    public static KeyPair certified(Path caKeyFile, String account, String id, boolean mayJump) throws IOException {
        KeyPair authority = inFile("caKeyFile", caKeyFile).get(0);
        try {
            KeyPair pair = newPair();
            Instant now = Instant.now();
            return new KeyPair(
                    OpenSshCertificateBuilder.userCertificate()
                            .publicKey(pair.getPublic())
                            .serial(now.toEpochMilli())
                            .id(id)
                            .principals(List.of(account))
                            .extensions(mayJump ? Map.of("permit-port-forwarding", "") : Map.of())
                            .validAfter(now.minus(CERTIFICATE_REACH))
                            .validBefore(now.plus(CERTIFICATE_REACH))
                            .sign(authority),
                    pair.getPrivate());
        } catch (Exception e) {
            throw new IOException("no certificate could be signed: " + Causes.of(e), e);
        }
    }
}
