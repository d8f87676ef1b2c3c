package berth.product;

import static org.assertj.core.api.Assertions.assertThat;

import berth.product.support.Browser;
import berth.product.support.Portal;
import berth.product.support.Visitor;
import berth.support.OtpServer;
import berth.support.Requires;
import berth.support.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** The owner of a machine adds clusters with their own {@code ssh}, and edits the settings of the running portal. */
abstract class OwnSshTests {
    private Portal portal;
    private Browser browser;
    private OtpServer server;
    private Path settings;
    private String settingsBefore;
    private Path sshConfig;

    @BeforeEach
    void configureSsh() throws IOException {
        server = new OtpServer();
        portal = LocalPagesIT.portal;
        browser = LocalPagesIT.browser;
        browser.reset();
        settings = portal.home.resolve("berth.yaml");
        settingsBefore = Files.readString(settings);
        sshConfig = Files.writeString(
                portal.home.resolve("ssh_config"),
                OtpServer.sshConfig("centre", OtpServer.KEY_AND_CODE, "berthtest1")
                        + OtpServer.sshConfig("other", OtpServer.CODE_ONLY, "berthtest2"));
        // The page takes only an alias, and the test must not write to this account's own ~/.ssh.
        Path ssh = Files.writeString(
                Files.createDirectories(portal.home.resolve("bin")).resolve("ssh"),
                "#!/bin/sh\nexec %s -F %s \"$@\"\n".formatted(Requires.program("ssh"), sshConfig));
        Files.setPosixFilePermissions(ssh, PosixFilePermissions.fromString("rwx------"));
    }

    @AfterEach
    void restoreSettings() throws IOException {
        if (settingsBefore != null) {
            Files.writeString(settings, settingsBefore);
            Portal.polling()
                    .until(() -> portal.get("/queues").getJsonArray("queues").size() == 1);
            server.dropConnections();
        }
    }

    /** Runs a command as a process of its own, with the next code on its standard input. */
    private Run withCode(String... arguments) {
        ProcessBuilder command = Portal.command(portal.home, arguments);
        Stream<String> shell = Stream.of("bash", "-c", "\"$@\" <<<$0", server.code("berthtest1"));
        return Run.of(
                command.command(Stream.concat(shell, command.command().stream()).toList()));
    }

    @Test
    void berthAddLeavesAClusterUsableAndItsJobOutlivesALostConnectionAndBadSettings() throws Exception {
        Files.writeString(settings, "# My portal\n" + settingsBefore);
        Run added = withCode("add", "lumi", "--host", "centre", "--ssh-config", sshConfig.toString());
        assertThat(added.ok()).isEqualTo("lumi is ready in the portal.\n");
        assertThat(added.err())
                .contains(
                        "One-time password",
                        "ok     lumi, workDir: " + OtpServer.DIRECTORY + "/scratch/berthtest1/berth",
                        "ok     lumi/short, trial");
        String withCluster = Files.readString(settings);
        assertThat(withCluster).startsWith("# My portal\n").contains("workDir: $SCRATCH/$USER/berth");
        assertThat(portal.get("/queues").toString()).contains("local/", "lumi/short");
        assertThat(portal.cli("add", "lumi", "--host", "centre").err()).contains("is taken");
        Visitor user = Visitor.create(portal, "guest");
        assertThat(List.of(
                        user.api("POST", "/jobs", "{queue: lumi, script: id}").statusCode(),
                        user.api("POST", "/me/accounts/lumi/connection", "{}").statusCode()))
                .containsExactly(422, 403);

        Path go = ClusterContract.marks();
        String id = portal.submit(
                "{queue: lumi, jobType: mpi, count: 2, walltime: 10m, softenv: [base, openmpi], script: 'echo started; until [ -s %s ]; do sleep 0.5; done; $BERTH_LAUNCH probe-openmpi'}"
                        .formatted(go));
        portal.awaitOutput(id, "started");
        browser.signIn("/job.xhtml?id=" + id);
        Files.writeString(settings, withCluster.replace("scheduler: slurm", "scheduler: slrum"));
        browser.awaitText("#settings-errors", "clusters.scheduler");
        browser.screenshot("settings-faulty");
        assertThat(portal.metrics()).contains("berth_settings_ok 0");
        assertThat(portal.cli("logs", id).ok()).contains("started");

        Files.writeString(settings, settingsBefore);
        assertThat(portal.awaitJob(id, job -> job.toString().contains("no longer in the portal"))
                        .getString("state"))
                .isEqualTo("running");
        Files.writeString(settings, withCluster + "limits: {activeJobs: 1}\n");
        portal.awaitJob(id, job -> job.isNull("waitingFor"));
        assertThat(portal.post("/jobs", "script: id").statusCode()).isEqualTo(429);

        server.dropConnections();
        portal.awaitJob(id, job -> job.toString().contains("\"waitingFor\":\"credential\""));
        browser.awaitText("#notices", "the portal is not connected");
        Files.writeString(go, "go");
        withCode("connect", "lumi").ok();
        portal.ended(id, "succeeded");
        assertThat(portal.file(id, "stdout.txt")).hasLineCount(3);
        assertThat(server.logins()).as("%s", server.log()).isEqualTo(2);
    }

    @Test
    void adminAddsAClusterOnAPage() throws Exception {
        browser.signIn("/add.xhtml");
        browser.type("[name=host]", "-oProxyCommand=id" + Keys.TAB + "puhti" + Keys.ENTER);
        browser.awaitText("#addition .notice", "is not a host as you would type it after ssh");
        browser.screenshot("add-cluster");
        browser.type("[name=host]", "other");
        browser.doubleClick("#begin");
        browser.type("[name=answer]", server.code("berthtest2") + Keys.ENTER);
        assertThat(browser.value("[name=workDir]")).isEqualTo("$SCRATCH/$USER/berth");
        browser.screenshot("add-cluster-directory");
        browser.type("[name=workDir]", "100%" + Keys.ENTER);
        browser.awaitText("#addition .notice", "workDir");
        assertThat(settings).hasContent(settingsBefore);
        browser.type("[name=workDir]", "$SCRATCH/$USER/jobs" + Keys.ENTER);
        browser.awaitText("#added", "is now in berth.yaml");
        browser.back();
        browser.awaitText("#addition", "puhti/short, trial");
        browser.screenshot("add-cluster-done");

        Portal.polling().until(() -> portal.get("/queues").toString().contains("puhti/short"));
        assertThat(portal.ended(portal.submit("{queue: puhti, script: id}"), "succeeded")
                        .getString("runsAs"))
                .isEqualTo("berthtest2");
        assertThat(server.logins()).isEqualTo(1);
        browser.click("#another");
        browser.find("[name=host]");
        browser.open("/jobs.xhtml");
        assertThat(browser.count("#first-steps")).isZero();
    }
}
