package berth.shell;

import berth.scheduler.NoLogin;
import berth.settings.Ssh;
import berth.text.Causes;
import berth.text.Times;
import java.io.EOFException;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.UnaryOperator;
import org.apache.sshd.client.SshClient;
import org.apache.sshd.client.auth.pubkey.UserAuthPublicKeyFactory;
import org.apache.sshd.client.config.hosts.HostConfigEntryResolver;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.client.session.forward.ExplicitPortForwardingTracker;
import org.apache.sshd.common.AttributeRepository;
import org.apache.sshd.common.SshConstants;
import org.apache.sshd.common.SshException;
import org.apache.sshd.common.keyprovider.KeyIdentityProvider;
import org.apache.sshd.common.session.Session;
import org.apache.sshd.common.session.SessionListener;
import org.apache.sshd.common.util.net.SshdSocketAddress;
import org.apache.sshd.core.CoreModuleProperties;

/** The way to one login node, through its jump hosts, for all who log in there. It remembers the faults that no user can have caused. */
public final class SshRoute implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofSeconds(20);
    private static final AttributeRepository.AttributeKey<KnownHosts> KNOWN = new AttributeRepository.AttributeKey<>();
    /** OpenSSH begins to drop connections once ten are logging in. */
    private static final int LOGINS_AT_ONCE = 4;

    /** A host answered, and did not take the key. */
    static final class Refused extends IOException {
        /** Whether the key was the caller's, and not that of a jump host's own account. */
        final boolean callers;

        Refused(String message, boolean callers) {
            super(message);
            this.callers = callers;
        }
    }

    private final Ssh settings;
    private final UnaryOperator<String> addresses;
    private final SshClient client = SshClient.setUpDefaultClient();
    private final Semaphore logins = new Semaphore(LOGINS_AT_ONCE, true);
    private volatile boolean doubtful = true;
    private volatile Optional<String> changedKey = Optional.empty();

    public SshRoute(Ssh settings) {
        this(settings, UnaryOperator.identity());
    }

    /** @param addresses gives what to connect to for the name of the first host */
    SshRoute(Ssh settings, UnaryOperator<String> addresses) {
        this.settings = settings;
        this.addresses = addresses;
        // Nothing comes from the portal account's own ~/.ssh.
        client.setHostConfigEntryResolver(HostConfigEntryResolver.EMPTY);
        client.setKeyIdentityProvider(KeyIdentityProvider.EMPTY_KEYS_PROVIDER);
        client.setUserAuthFactories(List.of(UserAuthPublicKeyFactory.INSTANCE));
        client.setServerKeyVerifier((session, address, key) -> knownTo(session).accepts(key));
        client.addSessionListener(new SessionListener() {
            @Override
            public void sessionCreated(Session session) {
                session.setSignatureFactories(knownTo(session).preferring(client.getSignatureFactories()));
            }

            @Override
            public void sessionException(Session session, Throwable failure) {
                knownTo(session).fail(failure);
            }

            @Override
            public void sessionClosed(Session session) {
                knownTo(session).fail(new EOFException("the host closed the connection"));
            }
        });
        // Java does AES with the processor's instructions, and the library's first choice, ChaCha20, without.
        client.setCipherFactories(client.getCipherFactories().stream()
                .sorted(Comparator.comparing(cipher -> !cipher.getName().contains("-gcm")))
                .toList());
        // A key exchange takes seconds of Java's time, and the library would make one for each GiB.
        CoreModuleProperties.REKEY_BYTES_LIMIT.set(client, 32L << 30);
        CoreModuleProperties.TCP_NODELAY.set(client, true);
        CoreModuleProperties.HEARTBEAT_INTERVAL.set(client, Duration.ofSeconds(30));
        CoreModuleProperties.HEARTBEAT_NO_REPLY_MAX.set(client, 3);
        client.start();
    }

    private static KnownHosts knownTo(Session session) {
        return ((ClientSession) session).getConnectionContext().getAttribute(KNOWN);
    }

    /** Whether a host has shown another key than the known one, and none has shown the right one since. */
    boolean isDistrusted() {
        return changedKey.isPresent();
    }

    /** Closing the session closes those to the jump hosts too. */
    ClientSession logIn(Credentials who) throws IOException {
        return reach(Optional.of(who));
    }

    /** For a cluster where the portal has no account. It connects only while in doubt, since sites count connections that never log in. */
    public void probe() throws IOException {
        if (doubtful) {
            reach(Optional.empty()).close(true);
        }
        Optional<String> changed = changedKey;
        if (changed.isPresent()) {
            throw new IOException(changed.get());
        }
    }

    /** With nobody to log in as, it stops at the first host that needs somebody. */
    private ClientSession reach(Optional<Credentials> who) throws IOException {
        List<ClientSession> sessions = new ArrayList<>();
        logins.acquireUninterruptibly();
        try {
            boolean common = true;
            for (Ssh.Host host : settings.hosts()) {
                boolean last = sessions.size() == settings.jumps().size();
                Optional<Credentials> own =
                        last ? Optional.empty() : host.account().map(Credentials::of);
                Optional<Credentials> here = own.or(() -> who);
                String title =
                        "ssh to " + here.map(each -> each.account() + "@").orElse("") + host + ": ";
                ClientSession session =
                        greet(host, here.map(Credentials::account).orElse("berth"), sessions, title, common);
                if (last) {
                    changedKey = Optional.empty();
                }
                if (common && own.isEmpty()) {
                    doubtful = false;
                    common = false;
                }
                if (here.isEmpty()) {
                    break;
                }
                authenticate(session, here.get(), title, own.isEmpty());
            }
            ClientSession last = sessions.get(sessions.size() - 1);
            last.addCloseFutureListener(closed -> sessions.forEach(each -> each.close(true)));
            return last;
        } catch (IOException | RuntimeException e) {
            sessions.forEach(each -> each.close(true));
            throw e;
        } finally {
            logins.release();
        }
    }

    /**
     * Connects through the last of {@code sessions}, adds the new one to them, and waits for the host to show its key.
     *
     * @param common whether the way here is the same for everybody
     */
    private ClientSession greet(Ssh.Host host, String user, List<ClientSession> sessions, String title, boolean common)
            throws IOException {
        // The tunnel's port is open only until the connection has gone through it.
        try (ExplicitPortForwardingTracker tunnel = sessions.isEmpty()
                ? null
                : sessions.get(sessions.size() - 1)
                        .createLocalPortForwardingTracker(
                                new SshdSocketAddress("127.0.0.1", 0),
                                new SshdSocketAddress(host.name(), host.port()))) {
            KnownHosts known = new KnownHosts(settings.knownHosts(), host);
            SshdSocketAddress address = tunnel == null
                    ? new SshdSocketAddress(addresses.apply(host.name()), host.port())
                    : tunnel.getBoundAddress();
            ClientSession session = client.connect(
                            user,
                            address.getHostName(),
                            address.getPort(),
                            AttributeRepository.ofKeyValuePair(KNOWN, known),
                            null)
                    .verify(PATIENCE)
                    .getSession();
            sessions.add(session);
            known.awaitKey(PATIENCE);
            return session;
        } catch (KnownHosts.Changed e) {
            doubtful = true;
            changedKey = Optional.of("ssh to " + host + ": " + e.getMessage());
            throw new IOException(title + e.getMessage(), e);
        } catch (IOException | GeneralSecurityException | RuntimeException e) {
            if (common) {
                doubtful = true;
            }
            throw new IOException(title + plainly(e), e);
        }
    }

    private static void authenticate(ClientSession session, Credentials who, String title, boolean callers)
            throws IOException {
        try {
            who.keys().forEach(session::addPublicKeyIdentity);
            session.auth().verify(PATIENCE);
        } catch (NoLogin e) {
            throw new Refused(Causes.of(e), callers);
        } catch (IOException | RuntimeException e) {
            throw e instanceof SshException ssh
                            && ssh.getDisconnectCode() == SshConstants.SSH2_DISCONNECT_NO_MORE_AUTH_METHODS_AVAILABLE
                    ? new Refused(title + who.label() + " was refused", callers)
                    : new IOException(title + plainly(e), e);
        }
    }

    /** The library wraps a cause in the names of its own classes. */
    private static String plainly(Exception failure) {
        String cause = Causes.of(failure);
        return cause.contains("within specified timeout")
                ? "no answer for " + Times.format(PATIENCE)
                : cause.replaceFirst("^Default\\w+Future.*(due to \\w+|to execute) ?:?", "")
                        .strip();
    }

    @Override
    public void close() {
        client.stop();
    }
}
