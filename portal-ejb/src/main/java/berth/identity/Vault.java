package berth.identity;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.scheduler.NoLogin;
import berth.settings.Home;
import berth.text.Causes;
import berth.text.Message;
import berth.text.Secrets;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** Encrypts what must not be readable in the database, under a secret that lies outside it and is made on first use. */
public record Vault(Path directory) {
    private static final SecureRandom RANDOM = new SecureRandom();
    private static final int NONCE_BYTES = 12;
    private static final int TAG_BITS = 128;

    /** @param place where it will be kept; it does not open in another */
    String seal(String text, String place) throws IOException {
        byte[] nonce = new byte[NONCE_BYTES];
        RANDOM.nextBytes(nonce);
        try {
            byte[] sealed = cipher(Cipher.ENCRYPT_MODE, Home.agreedOn(file(), () -> Secrets.random(52)), nonce, place)
                    .doFinal(text.getBytes(UTF_8));
            return Base64.getEncoder()
                    .encodeToString(ByteBuffer.allocate(NONCE_BYTES + sealed.length)
                            .put(nonce)
                            .put(sealed)
                            .array());
        } catch (GeneralSecurityException e) {
            throw new IOException(Causes.of(e), e);
        }
    }

    String open(String sealed, String place) throws IOException {
        try {
            byte[] bytes = Base64.getDecoder().decode(sealed);
            return new String(
                    cipher(
                                    Cipher.DECRYPT_MODE,
                                    Files.readString(file()).strip(),
                                    Arrays.copyOf(bytes, NONCE_BYTES),
                                    place)
                            .doFinal(bytes, NONCE_BYTES, bytes.length - NONCE_BYTES),
                    UTF_8);
        } catch (GeneralSecurityException | IllegalArgumentException | NoSuchFileException e) {
            throw new NoLogin(Message.of("refusal.sealed-key").text());
        }
    }

    private Path file() {
        return directory.resolve("secret");
    }

    private static Cipher cipher(int mode, String secret, byte[] nonce, String place) throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(
                mode,
                new SecretKeySpec(Secrets.sha256().digest(secret.getBytes(UTF_8)), "AES"),
                new GCMParameterSpec(TAG_BITS, nonce));
        cipher.updateAAD(place.getBytes(UTF_8));
        return cipher;
    }
}
