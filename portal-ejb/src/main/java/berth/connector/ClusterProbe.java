package berth.connector;

import berth.cluster.Prompter;
import berth.cluster.Reply;
import berth.settings.cluster.ClusterReader;
import berth.settings.cluster.OpenSshSettings;
import berth.settings.cluster.SchedulerKind;
import berth.shell.Bash;
import berth.shell.Shell;
import berth.ssh.SshTransport;
import berth.ssh.openssh.OpenSshLogin;
import berth.text.Message;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Logs in to a cluster that is not in the settings yet, and finds out what they should say. */
public final class ClusterProbe {
    private static final String FIND_SCRATCH = Bash.resource(ClusterProbe.class, "find-scratch.sh");

    /**
     * @param workDir on scratch if the account has that, and else in its home
     * @param needsAnswers whether Berth will leave the next login to a person
     */
    public record Proposal(String scheduler, String account, String workDir, boolean needsAnswers) {}

    private ClusterProbe() {}

    /** The connection stays open for the portal, so that nobody is asked twice. */
    public static Proposal inspect(OpenSshSettings ssh, Path logins, Prompter prompter) throws IOException {
        OpenSshLogin login = new OpenSshLogin(ssh, logins);
        SshTransport transport = new SshTransport(login, new OwnLoginRecord(logins, ssh));
        try (Shell shell = new Shell(transport)) {
            transport.connect(Optional.of(prompter));
            String scheduler = schedulerOn(shell, ssh.host());
            String scratch = shell.runAfterLogin(FIND_SCRATCH, Reply::next);
            String workDir = scratch.matches("[\\w$~/.-]+") ? scratch + "/berth" : ClusterReader.DEFAULT_WORK_DIR;
            return new Proposal(scheduler, login.account(), workDir, transport.needsAnswers());
        }
    }

    private static String schedulerOn(Shell shell, String host) throws IOException {
        List<SshConnector> known = SchedulerKind.all().stream()
                .filter(SshConnector.class::isInstance)
                .map(SshConnector.class::cast)
                .toList();
        List<SshConnector> installed = new ArrayList<>();
        for (SshConnector connector : known) {
            if (!shell.runAfterLogin("say \"$(type -P " + connector.characteristicCommand() + ")\"", Reply::next)
                    .isEmpty()) {
                installed.add(connector);
            }
        }
        if (!installed.isEmpty()) {
            // A site that has changed its scheduler may still have the commands of the old one.
            return installed.stream()
                    .filter(each -> installed.size() > 1 && answers(each, shell))
                    .findFirst()
                    .orElse(installed.get(0))
                    .name();
        }
        throw new IOException(Message.of(
                        "login.no-scheduler",
                        host,
                        known.stream().map(SshConnector::characteristicCommand).toList())
                .text());
    }

    private static boolean answers(SshConnector connector, Shell shell) {
        try {
            connector.checkCommands(shell);
            return true;
        } catch (IOException e) {
            return false;
        }
    }
}
