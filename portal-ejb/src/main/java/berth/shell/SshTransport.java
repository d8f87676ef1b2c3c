package berth.shell;

import berth.settings.Settings;
import berth.text.Causes;
import berth.text.Times;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.commons.io.IOUtils;
import org.apache.sshd.client.SshClient;
import org.apache.sshd.client.auth.pubkey.UserAuthPublicKeyFactory;
import org.apache.sshd.client.channel.ChannelExec;
import org.apache.sshd.client.config.hosts.HostConfigEntryResolver;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.SshConstants;
import org.apache.sshd.common.SshException;
import org.apache.sshd.common.keyprovider.FileKeyPairProvider;
import org.apache.sshd.common.keyprovider.KeyIdentityProvider;
import org.apache.sshd.core.CoreModuleProperties;
import org.jspecify.annotations.Nullable;

/** One SSH connection to one account, shared by all calls and opened again when it breaks. */
public final class SshTransport implements Transport {
    private static final Duration PATIENCE = Duration.ofSeconds(20);
    /** OpenSSH allows ten on one connection, and counts a closing one for a moment longer than we do. */
    private static final int CHANNELS = 7;

    private static final Duration AFTER_OUTAGE = Duration.ofSeconds(5);
    /** Sites ban an address after a few refused logins. */
    private static final Duration AFTER_REFUSAL = Duration.ofMinutes(5);

    private final Settings.Ssh settings;
    private final SshClient client = SshClient.setUpDefaultClient();
    private final Semaphore channels = new Semaphore(CHANNELS, true);
    private @Nullable ClientSession session;
    private String lastFailure = "";
    private Instant nextLogin = Instant.MIN;

    public SshTransport(Settings.Ssh settings) {
        this.settings = settings;
        // Nothing comes from the portal account's own ~/.ssh.
        client.setHostConfigEntryResolver(HostConfigEntryResolver.EMPTY);
        client.setKeyIdentityProvider(KeyIdentityProvider.EMPTY_KEYS_PROVIDER);
        client.setUserAuthFactories(List.of(UserAuthPublicKeyFactory.INSTANCE));
        CoreModuleProperties.TCP_NODELAY.set(client, true);
        CoreModuleProperties.HEARTBEAT_INTERVAL.set(client, Duration.ofSeconds(30));
        CoreModuleProperties.HEARTBEAT_NO_REPLY_MAX.set(client, 3);
        client.start();
    }

    @Override
    public Channel open(boolean login) throws IOException {
        ClientSession connected = connected();
        acquireChannel();
        try {
            // These few words mean the same to every login shell, tcsh included.
            ChannelExec exec = connected.createExecChannel(login ? "bash -l -s" : "bash --norc -s");
            exec.setErr(OutputStream.nullOutputStream());
            exec.open().verify(PATIENCE);
            AtomicBoolean stopped = new AtomicBoolean();
            return new Channel(exec.getInvertedIn(), exec.getInvertedOut(), () -> {
                if (!stopped.getAndSet(true)) {
                    exec.close(false);
                    IOUtils.closeQuietly(exec.getInvertedOut());
                    channels.release();
                }
            });
        } catch (IOException | IllegalStateException e) {
            channels.release();
            connected.close(true);
            throw new IOException(Causes.of(e), e);
        }
    }

    private void acquireChannel() throws IOException {
        try {
            if (!channels.tryAcquire(Shell.PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
                throw new IOException("the SSH connection is busy");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }

    private synchronized ClientSession connected() throws IOException {
        if (session != null && session.isOpen()) {
            return session;
        }
        if (Instant.now().isBefore(nextLogin)) {
            throw new IOException(lastFailure);
        }
        try {
            session = logIn();
            return session;
        } catch (IOException | GeneralSecurityException | RuntimeException e) {
            boolean refused = e instanceof SshException ssh
                    && ssh.getDisconnectCode() == SshConstants.SSH2_DISCONNECT_NO_MORE_AUTH_METHODS_AVAILABLE;
            String cause = refused ? "the key " + settings.keyFile().getFileName() + " was refused" : plainly(e);
            lastFailure = "ssh to " + settings.user() + "@" + settings.host() + ":" + settings.port() + ": " + cause;
            nextLogin = Instant.now().plus(refused ? AFTER_REFUSAL : AFTER_OUTAGE);
            throw new IOException(lastFailure, e);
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

    private ClientSession logIn() throws IOException, GeneralSecurityException {
        if (!Files.isReadable(settings.keyFile())) {
            throw new IOException("cannot read keyFile " + settings.keyFile());
        }
        KnownHosts known = new KnownHosts(settings);
        client.setServerKeyVerifier(known);
        client.setSignatureFactories(known.preferring(client.getSignatureFactories()));
        ClientSession opened = client.connect(settings.user(), settings.host(), settings.port())
                .verify(PATIENCE)
                .getSession();
        try {
            new FileKeyPairProvider(settings.keyFile()).loadKeys(opened).forEach(opened::addPublicKeyIdentity);
            opened.auth().verify(PATIENCE);
            return opened;
        } catch (IOException | RuntimeException e) {
            opened.close(true);
            known.throwIfRejected();
            throw e;
        }
    }

    @Override
    public void close() {
        client.stop();
    }
}
