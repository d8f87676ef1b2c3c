package berth.connector;

import berth.identity.ClusterAccount;
import berth.identity.ClusterAccountStore;
import berth.identity.User;
import berth.identity.UserStore;
import berth.identity.Vault;
import berth.scheduler.Lane;
import berth.scheduler.NoLogin;
import berth.settings.LoginMethod;
import berth.settings.Settings;
import berth.shell.Credentials;
import berth.shell.SshKeys;
import berth.text.Message;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Decides whether a user may log in to a cluster as an account, and supplies the key, certificate or credential for it. */
public record Keyring(ClusterAccountStore accounts, UserStore users, Vault vault) {
    /** A key proves by itself which accounts it is good for. A certificate is good for whichever it is signed for, so only the present one is. */
    ClusterAccount permit(Settings.Cluster cluster, Lane.Person person) throws NoLogin {
        return accounts.find(ClusterAccount.idOf(person.userId(), cluster))
                .filter(own ->
                        cluster.login() == LoginMethod.KEY || own.account().equals(person.account()))
                .orElseThrow(() -> new NoLogin(Message.of("refusal.account-gone", person.account(), cluster.name())
                        .text()));
    }

    Credentials credentials(Settings.Cluster cluster, Lane.Person person) {
        Optional<Path> authority = cluster.ssh().caKeyFile();
        return Credentials.of(person.account(), authority.isPresent() ? "the certificate" : "your key", () -> {
            ClusterAccount own = permit(cluster, person);
            if (authority.isEmpty()) {
                return SshKeys.read("your key", own.privateKey(vault));
            }
            String id = "berth:" + users.find(person.userId()).map(User::name).orElse(person.userId());
            return List.of(SshKeys.certified(
                    authority.get(), own.account(), id, cluster.ssh().usersJump()));
        });
    }

    /** The proxy or token that a user has given. Jobs belong to whom it named when they were accepted. */
    public String credential(Settings.Cluster cluster, Lane.Person person) throws IOException {
        return permit(cluster, person).privateKey(vault);
    }

    public Credentials forTransfers(String userId, String account) throws IOException {
        ClusterAccount own = accounts.find(ClusterAccount.forTransfers(userId).id())
                .orElseThrow(() -> new NoLogin(Message.of("transfer.no-key").text()));
        return Credentials.of(account, "your key for transfers", () -> SshKeys.read("your key", own.privateKey(vault)));
    }
}
