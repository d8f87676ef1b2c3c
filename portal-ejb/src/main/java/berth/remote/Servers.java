package berth.remote;

import berth.dispatch.Remote;
import berth.scheduler.Room;
import berth.settings.Ssh;
import berth.settings.Transfers;
import berth.shell.Credentials;
import berth.shell.Sftp;
import berth.text.Causes;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOConsumer;

/** Goes only to the hosts that the admin allows, and only at addresses that are public or allowed too. */
public record Servers(Transfers settings, Keys keys) implements Remote {
    /** Each user's own key for SFTP. */
    public interface Keys {
        Credentials of(String userId, String account) throws IOException;
    }

    @Override
    public void download(String userId, URI url, Path target, Room room) throws IOException {
        if (url.getScheme().equalsIgnoreCase("https")) {
            new HttpsDownload(this).download(url, target, room.bytes());
        } else {
            sftp(userId, url, files -> files.download(pathOf(url), target, room));
        }
    }

    @Override
    public void upload(String userId, Path source, URI url) throws IOException {
        sftp(userId, url, files -> files.upload(source, pathOf(url)));
    }

    private void sftp(String userId, URI url, IOConsumer<Sftp> work) throws IOException {
        Ssh.Host host = new Ssh.Host(url.getHost(), Transfers.portOf(url), Optional.empty());
        InetAddress address = addresses(url).get(0);
        try (Sftp files = Sftp.open(host, address, settings.knownHosts(), keys.of(userId, url.getUserInfo()))) {
            work.accept(files);
        } catch (IOException e) {
            throw Sftp.isFinal(e) ? new Refused("value", Causes.of(e)) : e;
        }
    }

    private static String pathOf(URI url) {
        return url.getPath().replaceFirst("^/~/", "./");
    }

    /** The connection is made to these and no others, so a name cannot be pointed elsewhere after the check. */
    List<InetAddress> addresses(URI url) throws IOException {
        if (!settings.allows(url)) {
            throw new Refused("transfer.host", Transfers.serverOf(url));
        }
        List<InetAddress> allowed = Stream.of(InetAddress.getAllByName(url.getHost()))
                .filter(settings::allows)
                .toList();
        if (allowed.isEmpty()) {
            throw new Refused("transfer.address", url.getHost());
        }
        return allowed;
    }
}
