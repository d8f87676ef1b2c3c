package berth.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.connector.Connector;
import berth.connector.Keyring;
import berth.connector.Link;
import berth.connector.Surroundings;
import berth.identity.ClusterAccount;
import berth.identity.ClusterAccountStore;
import berth.identity.Vault;
import berth.local.LocalTransport;
import berth.persistence.TestDatabase;
import berth.placement.Standing;
import berth.scheduler.Lane;
import berth.scheduler.NoLogin;
import berth.scheduler.Scheduler;
import berth.settings.Home;
import berth.settings.Settings;
import berth.settings.Ssh;
import berth.shell.Reply;
import berth.shell.Shell;
import berth.shell.SshKeys;
import berth.shell.SshTransport;
import berth.slurm.Inventory;
import berth.support.Run;
import berth.support.TestBed;
import berth.text.BadValue;
import berth.text.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.sshd.common.config.keys.PublicKeyEntry;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Keys, certificates, jump hosts and host keys, against the test bed's OpenSSH. */
class PersonalLoginTest {
    private static final Path KEYS = TestBed.DIRECTORY.resolve("keys");

    @TempDir
    Path home;

    private TestDatabase database;
    private ClusterAccountStore accounts;
    private Settings.Cluster cluster;
    private Link gateway;
    private String user;

    @BeforeEach
    void prepare() throws IOException {
        TestBed.require();
        database = new TestDatabase("jdbc:h2:mem:" + Secrets.random(8) + ";DB_CLOSE_DELAY=-1");
        accounts = database.accounts();
        user = database.newUser();
        Files.copy(KEYS.resolve("known_hosts"), home.resolve("known_hosts"));
    }

    private void connect(String login, String ssh) throws IOException {
        Files.writeString(home.resolve("berth.yaml"), """
                sources: [{name: site, file: none}]
                clusters: [{name: alpha, scheduler: slurm, login: %s, source: site, service: x, ssh: {host: 127.0.0.1, port: 2201, %s}}]
                """.formatted(login, ssh.replace("KEYS", KEYS.toString())));
        cluster = Settings.load(new Home(home)).clusters().get(0);
        gateway = Connector.of(cluster)
                .connect(
                        cluster,
                        new Surroundings(
                                Optional.of(new Keyring(accounts, database.users(), new Vault(home))),
                                Optional.empty()));
    }

    @AfterEach
    void disconnect() {
        Optional.ofNullable(gateway).ifPresent(Link::close);
        Optional.ofNullable(database).ifPresent(TestDatabase::close);
    }

    private Lane.Person assign(String account) {
        accounts.put(new ClusterAccount(user, cluster, account));
        return new Lane.Person(user, account);
    }

    private ClusterAccount withKey(String owner, String name) throws IOException {
        ClusterAccount account = new ClusterAccount(owner, cluster, name);
        SshKeys.Pair pair = SshKeys.generate();
        account.holdKey(pair.publicKey(), pair.privateKey(), new Vault(home));
        accounts.put(account);
        return account;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                ", jump: {host: 127.0.0.1, port: 2202}",
                ", jump: [{host: 127.0.0.1, port: 2202, user: berthtest1, keyFile: KEYS/berthtest1}, {host: 127.0.0.1, port: 2201}]"
            })
    void certificateGetsInDirectlyAndThroughJumpHosts(String jump) throws IOException {
        connect("certificate", "caKeyFile: KEYS/ca" + jump);
        gateway.own().ping();
        assertThat(gateway.examine(assign("berthtest3")))
                .isEqualTo(new Standing(
                        List.of("berthtest3"),
                        Optional.of(List.of(new Standing.Association("research", List.of("root"), ""))),
                        Optional.of("research")));
        assertThat(Files.readString(TestBed.DIRECTORY.resolve("log/alpha-sshd.log")))
                .contains(
                        "ID berth:" + database.users().find(user).orElseThrow().name());
    }

    @Test
    void openConnectionEndsWithTheMapping() throws IOException {
        connect("certificate", "caKeyFile: KEYS/ca");
        Scheduler before = gateway.as(assign("berthtest2"));
        before.ping();
        assign("berthtest1");
        assertThatThrownBy(before::ping)
                .isInstanceOf(NoLogin.class)
                .hasMessageContaining("berthtest2 on alpha is no longer");
        assertThatThrownBy(() -> assign("Root")).isInstanceOf(BadValue.class);
    }

    @Test
    void nameThatAUserTypedForAKeyIsNeverCertified() throws IOException {
        connect("key", "");
        Lane.Person claimed = withKey(user, "berthtest1").lane().person().orElseThrow();
        gateway.close();
        connect("certificate", "caKeyFile: KEYS/ca");
        assertThatThrownBy(() -> gateway.examine(claimed)).isInstanceOf(NoLogin.class);
    }

    @Test
    void namingAnothersAccountGivesNeitherTheirConnectionNorAnOutage() throws IOException {
        connect("key", "");
        ClusterAccount own = withKey(user, "berthtest2");
        Lane.Person owner = own.lane().person().orElseThrow();
        assertThatThrownBy(() -> gateway.examine(owner))
                .isInstanceOf(NoLogin.class)
                .hasMessageContaining("your key was refused");
        TestBed.authorize("alpha", "berthtest2", "restrict " + own.publicKey().orElseThrow());
        // After a refusal only a test tries again.
        assertThatThrownBy(gateway.as(owner)::ping).isInstanceOf(NoLogin.class);
        assertThat(gateway.examine(owner).groups()).containsExactly("berthtest2");
        Lane.Person other =
                withKey(database.newUser(), "berthtest2").lane().person().orElseThrow();
        assertThatThrownBy(gateway.as(other)::ping).isInstanceOf(NoLogin.class);
        gateway.own().ping();
        withKey(user, "berthtest2");
        assertThatThrownBy(gateway.as(owner)::ping).isInstanceOf(NoLogin.class);
    }

    @Test
    void changedHostKeyStopsEveryLoginUntilItIsKnown() throws IOException {
        connect("certificate", "caKeyFile: KEYS/ca");
        Lane.Person first = assign("berthtest1");
        gateway.examine(first);
        user = database.newUser();
        Lane.Person second = assign("berthtest2");
        String known = Files.readString(home.resolve("known_hosts"));
        Files.writeString(
                home.resolve("known_hosts"),
                "[127.0.0.1]:2201 " + SshKeys.generate().publicKey() + "\n");
        for (ThrowingCallable call : List.<ThrowingCallable>of(
                () -> gateway.examine(second), gateway.as(first)::ping, gateway.own()::ping)) {
            assertThatThrownBy(call)
                    .isNotInstanceOf(NoLogin.class)
                    .hasMessageContainingAll("host key SHA256:", "stopped using this cluster");
        }
        Files.writeString(home.resolve("known_hosts"), known);
        gateway.own().ping();
        assertThat(gateway.examine(first).groups()).containsExactly("berthtest1");
    }

    @Test
    void certificateIsForOneAccountAndAFewMinutes() throws IOException {
        Run.of(
                        "ssh-keygen",
                        "-q",
                        "-t",
                        "rsa",
                        "-N",
                        "",
                        "-f",
                        home.resolve("ca").toString())
                .ok();
        KeyPair pair = SshKeys.certified(home.resolve("ca"), "anna", "berth:anna", false);
        Path file = Files.writeString(home.resolve("cert.pub"), PublicKeyEntry.toString(pair.getPublic()));
        String shown = Run.of("ssh-keygen", "-L", "-f", file.toString()).ok().replaceAll("\\s+", " ");
        assertThat(shown)
                .contains("user certificate", "using rsa-sha2-", "Principals: anna Critical", "Extensions: (none)");
        List<LocalDateTime> times = Pattern.compile("\\d{4}-\\d\\d-\\d\\dT[\\d:]+")
                .matcher(shown)
                .results()
                .map(found -> LocalDateTime.parse(found.group()))
                .toList();
        assertThat(Duration.between(times.get(0), times.get(1))).hasMinutes(10);
    }

    @Test
    void usersShellRunsNothingAsRootAndCannotFloodThePortal() throws IOException {
        try (Shell root = new Shell(new LocalTransport());
                Shell own = new Shell(new SshTransport(new Ssh(
                        "127.0.0.1", 2201, "berthtest1", KEYS.resolve("berthtest1"), KEYS.resolve("known_hosts"))))) {
            assertThat(root.run("say $EUID", Reply::next)).isEqualTo("0");
            assertThatThrownBy(() -> root.ofUser(new LocalTransport()).run("touch " + home.resolve("ran"), Reply::next))
                    .hasMessageContaining("runs nothing as root");
            assertThat(home.resolve("ran")).doesNotExist();
            assertThatThrownBy(() -> own.run("head -c 10000000 /dev/zero", reply -> {
                        while (true) {
                            reply.next();
                        }
                    }))
                    .hasMessage("the reply is too long");
        }
    }

    @Test
    void discoveryForUsersShowsTheQueuesOfOtherGroupsButNoHiddenOne() throws IOException {
        TestBed.require();
        try (Shell own = new Shell(TestBed.transport("alpha", "berthtest1"))) {
            TestBed.run(
                            "admin",
                            "alpha",
                            "scontrol",
                            "create",
                            "partitionname=theirs",
                            "nodes=alpha-n1",
                            "allowgroups=berthtest2")
                    .ok();
            TestBed.run("admin", "alpha", "scontrol", "create", "partitionname=unseen", "nodes=alpha-n1", "hidden=yes")
                    .ok();
            assertThat(Inventory.take(own, "~", true).partitions())
                    .contains("theirs AllowGroups=berthtest2")
                    .doesNotContain("unseen");
            assertThat(Inventory.take(own, "~", false).partitions())
                    .contains("short")
                    .doesNotContain("theirs", "unseen");
        } finally {
            Stream.of("theirs", "unseen")
                    .forEach(name -> TestBed.run("admin", "alpha", "scontrol", "delete", "partitionname=" + name));
        }
    }
}
