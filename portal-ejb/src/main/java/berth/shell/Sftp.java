package berth.shell;

import berth.description.WorkPath;
import berth.scheduler.NoLogin;
import berth.scheduler.Room;
import berth.settings.Ssh;
import berth.text.Causes;
import berth.text.Message;
import berth.text.Secrets;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.sshd.sftp.client.SftpClient;
import org.apache.sshd.sftp.client.SftpClientFactory;
import org.apache.sshd.sftp.common.SftpConstants;
import org.apache.sshd.sftp.common.SftpException;

/** One login to an SFTP server. A file that is there in part is completed, if it is a part of the same version. */
public final class Sftp implements AutoCloseable {
    private static final int DEEPEST = 30;

    private final SshRoute route;
    private final SftpClient client;
    private long bytesLeft;
    private int namesLeft;

    private static final class Final extends IOException {
        Final(String cause) {
            super(cause);
        }
    }

    private Sftp(SshRoute route, SftpClient client) {
        this.route = route;
        this.client = client;
    }

    /** @param address that of {@code host}, which is not looked up again */
    public static Sftp open(Ssh.Host host, InetAddress address, Path knownHosts, Credentials who) throws IOException {
        try {
            new KnownHosts(knownHosts, host);
        } catch (IOException | GeneralSecurityException e) {
            throw new Final(Message.of("transfer.host-key", host).text());
        }
        SshRoute route =
                new SshRoute(new Ssh(host, List.of(), knownHosts, Optional.empty()), any -> address.getHostAddress());
        try {
            return new Sftp(route, SftpClientFactory.instance().createSftpClient(route.logIn(who)));
        } catch (IOException | RuntimeException e) {
            route.close();
            throw route.isDistrusted()
                    ? new Final(Message.of("transfer.host-key", host).text())
                    : new IOException(Causes.of(e), e);
        }
    }

    /** Whether trying again would not help. */
    public static boolean isFinal(IOException failure) {
        return failure instanceof Final
                || failure instanceof SftpException
                || failure instanceof NoLogin
                || failure.getCause() instanceof SshRoute.Refused;
    }

    public void download(String path, Path target, Room room) throws IOException {
        bytesLeft = room.bytes();
        namesLeft = room.files();
        try {
            download(path, client.stat(path), target, target, 0);
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    private void download(String path, SftpClient.Attributes remote, Path target, Path top, int depth)
            throws IOException {
        bytesLeft -= remote.isRegularFile() ? Math.max(0, remote.getSize()) : 0;
        if (bytesLeft < 0 || namesLeft-- < 0 || depth > DEEPEST) {
            throw new Final(Message.of("transfer.too-much").text());
        } else if (remote.isRegularFile()) {
            downloadFile(path, remote, target, top);
        } else if (remote.isDirectory()) {
            Files.createDirectories(target);
            for (SftpClient.DirEntry entry : client.readDir(path)) {
                // The names are the server's word, and must not lead out of the target.
                if (entry.getFilename().matches("(?!\\.\\.?$)[^/\\p{Cc}]+")) {
                    download(
                            path + "/" + entry.getFilename(),
                            entry.getAttributes(),
                            target.resolve(entry.getFilename()),
                            top,
                            depth + 1);
                }
            }
        }
    }

    /** A whole file has the server's time, and a part has it in its name. */
    private void downloadFile(String path, SftpClient.Attributes remote, Path target, Path top) throws IOException {
        if (Files.exists(target)
                && Files.size(target) == remote.getSize()
                && Files.getLastModifiedTime(target).equals(remote.getModifyTime())) {
            return;
        }
        Path part = top.resolveSibling("partial-"
                + Secrets.sha256(top + path + remote.getSize() + remote.getModifyTime())
                        .substring(0, 16));
        try (FileChannel to = FileChannel.open(part, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
                InputStream from = client.read(path)) {
            long have = to.size();
            from.skipNBytes(have);
            if (have
                            + IOUtils.copyLarge(
                                    from,
                                    Channels.newOutputStream(to.position(have)),
                                    0,
                                    remote.getSize() - have,
                                    new byte[1 << 16])
                    != remote.getSize()) {
                throw new EOFException(path + " has become shorter");
            }
        }
        Files.move(
                Files.setLastModifiedTime(part, remote.getModifyTime()), target, StandardCopyOption.REPLACE_EXISTING);
    }

    public void upload(Path source, String path) throws IOException {
        try (Stream<Path> all = Files.walk(source)) {
            for (Path file : all.filter(Files::isRegularFile).toList()) {
                uploadFile(file, file.equals(source) ? path : path.replaceFirst("/*$", "/") + source.relativize(file));
            }
        }
    }

    /** A part has the digest of the whole in its name, and gets the real name only once it is whole. */
    private void uploadFile(Path file, String path) throws IOException {
        for (String parent :
                WorkPath.parents(path).filter(name -> !name.isEmpty()).toList()) {
            if (sizeOf(parent).isEmpty()) {
                client.mkdir(parent);
            }
        }
        String part = path.substring(0, path.lastIndexOf('/') + 1) + ".berth-"
                + Secrets.sha256(file).substring(0, 16);
        try (FileChannel from = FileChannel.open(file);
                FileChannel to =
                        client.openRemoteFileChannel(part, SftpClient.OpenMode.Create, SftpClient.OpenMode.Write)) {
            long have = Math.min(to.size(), from.size());
            IOUtils.copyLarge(
                    Channels.newInputStream(from.position(have)),
                    Channels.newOutputStream(to.position(have)),
                    new byte[1 << 17]);
        }
        if (!sizeOf(part).equals(Optional.of(Files.size(file)))) {
            client.remove(part);
            throw new IOException(path + " did not arrive whole");
        } else if (sizeOf(path).isPresent()) {
            client.remove(path);
        }
        client.rename(part, path);
    }

    private Optional<Long> sizeOf(String path) throws IOException {
        try {
            return Optional.of(client.stat(path).getSize());
        } catch (SftpException e) {
            if (e.getStatus() != SftpConstants.SSH_FX_NO_SUCH_FILE) {
                throw e;
            }
            return Optional.empty();
        }
    }

    @Override
    public void close() {
        route.close();
    }
}
