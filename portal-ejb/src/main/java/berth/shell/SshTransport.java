package berth.shell;

import berth.scheduler.NoLogin;
import berth.settings.Ssh;
import berth.text.Causes;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.commons.io.IOUtils;
import org.apache.sshd.client.channel.ChannelExec;
import org.apache.sshd.client.session.ClientSession;

/** One SSH connection to one account, shared by all calls and opened again when it breaks. */
public final class SshTransport implements Transport {
    /** OpenSSH allows ten on one connection, and counts a closing one for a moment longer than we do. */
    private static final int CHANNELS = 7;

    private static final Duration AFTER_OUTAGE = Duration.ofSeconds(5);
    /** Sites ban an address after a few refused logins. */
    private static final Duration AFTER_REFUSAL = Duration.ofMinutes(5);
    /** All users come from the portal's one address, and each can end their own pause by testing the connection. */
    private static final Duration AFTER_USERS_REFUSAL = Duration.ofHours(1);

    private static final Duration IDLE = Duration.ofMinutes(5);

    private final SshRoute route;
    private final Credentials who;
    private final boolean personal;
    private final Semaphore channels = new Semaphore(CHANNELS, true);
    private volatile Optional<ClientSession> session = Optional.empty();
    private volatile Instant lastUse = Instant.now();
    private IOException lastFailure = new IOException();
    private Instant nextLogin = Instant.MIN;

    /** As the portal's own account, which {@code settings} must have. */
    public SshTransport(Ssh settings) {
        this(new SshRoute(settings), Credentials.of(settings.login().account().orElseThrow()), false);
    }

    /** @param personal if not, closing this closes the route */
    public SshTransport(SshRoute route, Credentials who, boolean personal) {
        this.route = route;
        this.who = who;
        this.personal = personal;
    }

    @Override
    public Channel open(boolean login) throws IOException {
        lastUse = Instant.now();
        ClientSession connected = connected();
        acquireChannel();
        try {
            // These few words mean the same to every login shell, tcsh included.
            ChannelExec exec = connected.createExecChannel(login ? "bash -l -s" : "bash --norc -s");
            exec.setErr(OutputStream.nullOutputStream());
            exec.open().verify(SshRoute.PATIENCE);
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
        if (route.isDistrusted()) {
            disconnect();
        }
        Optional<ClientSession> open = session.filter(ClientSession::isOpen);
        if (open.isPresent()) {
            return open.get();
        }
        if (Instant.now().isBefore(nextLogin)) {
            throw lastFailure instanceof NoLogin ? new NoLogin(Causes.of(lastFailure)) : new IOException(lastFailure);
        }
        try {
            ClientSession opened = route.logIn(who);
            session = Optional.of(opened);
            return opened;
        } catch (IOException e) {
            boolean users = personal && e instanceof SshRoute.Refused refused && refused.callers;
            lastFailure = users ? new NoLogin(Causes.of(e)) : e;
            nextLogin = Instant.now()
                    .plus(users ? AFTER_USERS_REFUSAL : e instanceof SshRoute.Refused ? AFTER_REFUSAL : AFTER_OUTAGE);
            throw lastFailure;
        }
    }

    /** Has the next call log in anew, at once. A connection that is in use stays, since it has nothing to prove. */
    public synchronized void startAfresh() {
        nextLogin = Instant.MIN;
        if (channels.availablePermits() == CHANNELS) {
            disconnect();
        }
    }

    public void closeIfIdle() {
        if (channels.availablePermits() == CHANNELS && lastUse.plus(IDLE).isBefore(Instant.now())) {
            disconnect();
        }
    }

    public void disconnect() {
        session.ifPresent(open -> open.close(true));
    }

    @Override
    public void close() {
        disconnect();
        if (!personal) {
            route.close();
        }
    }
}
