package berth.ssh;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.cluster.TcpConnection;
import berth.shell.LoginShell;
import berth.shell.Transport;
import berth.text.Causes;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.ConnectException;
import java.time.Duration;
import java.util.Optional;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.output.ProxyOutputStream;
import org.apache.sshd.client.channel.ChannelDirectTcpip;
import org.apache.sshd.client.channel.ChannelExec;
import org.apache.sshd.client.future.OpenFuture;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.SshConstants;
import org.apache.sshd.common.channel.exception.SshChannelOpenException;
import org.apache.sshd.common.session.ConnectionService;
import org.apache.sshd.common.util.net.SshdSocketAddress;

/**
 * A connection of Berth's own SSH client.
 *
 * @param kept whether only a person could open it again
 */
record ClientConnection(SshRoute route, ClientSession session, boolean kept) implements SshConnection {
    private static final int MAX_ERROR_BYTES = 1000;

    /** Closes the connection if the cluster has since shown another host key. */
    @Override
    public boolean isOpen() {
        if (route.isDistrusted()) {
            hangUp();
        }
        return session.isOpen();
    }

    @Override
    public Optional<Transport.Channel> openSession() throws IOException {
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        ChannelExec exec = null;
        try {
            exec = session.createExecChannel(LoginShell.SSH_COMMAND);
            exec.setErr(new ProxyOutputStream(errors) {
                @Override
                public void write(byte[] bytes, int offset, int length) {
                    errors.write(bytes, offset, Math.min(length, MAX_ERROR_BYTES - errors.size()));
                }
            });
            OpenFuture opening = exec.open();
            if (opening.await(SshRoute.TIMEOUT) && opening.getException() instanceof SshChannelOpenException) {
                return Optional.empty();
            }
            opening.verify(Duration.ofMillis(1));
            return Optional.of(channelOf(exec, errors));
        } catch (IOException | IllegalStateException e) {
            Optional.ofNullable(exec).ifPresent(failed -> failed.close(false));
            // The login node may only be slow. Heartbeats close a kept connection if it is really dead.
            if (!kept) {
                hangUp();
            }
            throw new IOException(SshRoute.plainCause(e), e);
        }
    }

    private static Transport.Channel channelOf(ChannelExec exec, ByteArrayOutputStream errors) {
        Runnable stop = () -> {
            exec.close(false);
            IOUtils.closeQuietly(exec.getInvertedOut());
        };
        return new Transport.Channel(
                new CommandInput(exec.getInvertedIn()), exec.getInvertedOut(), stop, () -> errors.toString(UTF_8));
    }

    @Override
    public Optional<TcpConnection> forward(String host, int port) throws IOException {
        ChannelDirectTcpip channel =
                new ChannelDirectTcpip(SshdSocketAddress.LOCALHOST_ADDRESS, new SshdSocketAddress(host, port)) {
                    /** The library does not tell the reader that the far end has finished, which is how some HTTP responses end. */
                    @Override
                    public void handleEof() throws IOException {
                        super.handleEof();
                        IOUtils.closeQuietly(getOut());
                    }
                };
        try {
            session.getService(ConnectionService.class).registerChannel(channel);
            OpenFuture opening = channel.open();
            if (opening.await(SshRoute.TIMEOUT) && opening.getException() instanceof SshChannelOpenException refusal) {
                if (refusal.getReasonCode() == SshConstants.SSH_OPEN_CONNECT_FAILED) {
                    throw new ConnectException(Causes.of(refusal));
                }
                return Optional.empty();
            }
            opening.verify(Duration.ofMillis(1));
        } catch (ConnectException e) {
            throw e;
        } catch (IOException | IllegalStateException e) {
            channel.close(false);
            throw new IOException(SshRoute.plainCause(e), e);
        }
        return Optional.of(new TcpConnection(channel.getInvertedIn(), channel.getInvertedOut(), () -> {
            channel.close(false);
            IOUtils.closeQuietly(channel.getInvertedOut());
        }));
    }

    @Override
    public void hangUp() {
        session.close(true);
    }
}
