package berth.shell;

import berth.settings.Settings;
import java.io.IOException;
import java.net.SocketAddress;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.PublicKey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.sshd.client.config.hosts.KnownHostEntry;
import org.apache.sshd.client.keyverifier.ServerKeyVerifier;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.NamedFactory;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.config.keys.PublicKeyEntryResolver;
import org.apache.sshd.common.signature.Signature;
import org.jspecify.annotations.Nullable;

/** The keys that a known_hosts file gives for one host. No other key is accepted, and none is ever added. */
final class KnownHosts implements ServerKeyVerifier {
    private final Path file;
    private final List<PublicKey> trusted = new ArrayList<>();
    private final List<PublicKey> revoked = new ArrayList<>();
    private volatile @Nullable PublicKey rejected;

    KnownHosts(Settings.Ssh settings) throws IOException, GeneralSecurityException {
        file = settings.knownHosts();
        for (KnownHostEntry entry : KnownHostEntry.readKnownHostEntries(file)) {
            if (entry.isHostMatch(settings.host(), settings.port()) && !"cert-authority".equals(entry.getMarker())) {
                PublicKey key = entry.getKeyEntry().resolvePublicKey(null, PublicKeyEntryResolver.IGNORING);
                if (key != null) {
                    ("revoked".equals(entry.getMarker()) ? revoked : trusted).add(key);
                }
            }
        }
        if (trusted.isEmpty()) {
            throw new IOException(
                    file + " has no host key for this host. Check the key with the cluster's admin, and add it");
        }
    }

    /** A server shows only one of its keys, so ask first for a kind that the file has. */
    List<NamedFactory<Signature>> preferring(List<NamedFactory<Signature>> algorithms) {
        Set<String> kinds = trusted.stream().map(KeyUtils::getKeyType).collect(Collectors.toSet());
        return algorithms.stream()
                .sorted(Comparator.comparing(
                        algorithm -> !kinds.contains(KeyUtils.getCanonicalKeyType(algorithm.getName()))))
                .toList();
    }

    @Override
    public boolean verifyServerKey(ClientSession session, SocketAddress address, PublicKey key) {
        boolean known =
                KeyUtils.findMatchingKey(key, trusted) != null && KeyUtils.findMatchingKey(key, revoked) == null;
        rejected = known ? null : key;
        return known;
    }

    void throwIfRejected() throws IOException {
        if (rejected != null) {
            throw new IOException("its host key " + KeyUtils.getFingerPrint(rejected) + " is not the one in " + file
                    + ". Check it with the cluster's admin");
        }
    }
}
