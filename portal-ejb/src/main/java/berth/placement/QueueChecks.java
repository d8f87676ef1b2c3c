package berth.placement;

import berth.catalogue.Access;
import berth.catalogue.Queue;
import berth.text.Message;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Requirements on the queue itself: that it is open, to this user, where the job's files are, for long enough. */
final class QueueChecks {
    private QueueChecks() {}

    static Optional<Check> state(Trial trial) {
        Queue queue = trial.queue();
        Optional<String> pause = trial.situation().pause(queue);
        return Optional.of(Check.of(
                "state",
                queue.takesJobs() && pause.isEmpty(),
                Message.of("asked.open"),
                pause.map(message -> Message.of("offered.paused", message))
                        .or(() -> queue.state().map(state -> Message.of("offered.state", state)))
                        .orElse(Message.of("offered.unpublished"))));
    }

    static Optional<Check> access(Trial trial) {
        if (trial.situation().logins().isEmpty()) {
            return Optional.empty();
        }
        Optional<Situation.Login> login = trial.situation().login(trial.queue());
        if (login.isEmpty()) {
            return Optional.of(Check.of("access", false, Message.of("asked.access"), Message.of("offered.no-access")));
        }
        return excludedAccount(trial, login.get().standing())
                .or(() -> excludedQos(trial))
                .or(() -> excludedMember(trial.queue().access(), login.get()))
                .or(() -> Optional.of(
                        Check.of("access", true, Message.of("asked.access"), Message.of("offered.access"))));
    }

    private static Optional<Check> excludedAccount(Trial trial, Standing standing) {
        Access access = trial.queue().access();
        Optional<String> account = trial.job().routing().account().or(standing::defaultAccount);
        Optional<List<String>> usable = standing.accountsFor(trial.queue());
        if (trial.queue().limits().needsAccount()
                && trial.job().routing().account().isEmpty()) {
            return Optional.of(Check.of(
                    "access",
                    false,
                    Message.of("asked.no-account"),
                    usable.filter(names -> !names.isEmpty())
                            .map(names -> Message.of("offered.accounts", names))
                            .orElse(Message.of("offered.with-account"))));
        }
        if (usable.isEmpty()) {
            return account.filter(name -> !access.admitsAccount(name, List.of()))
                    .map(name -> excluded(Message.of("asked.account", name), access));
        }
        List<String> names = usable.get();
        if (account.map(name -> names.stream().anyMatch(name::equalsIgnoreCase)).orElse(!names.isEmpty())) {
            return Optional.empty();
        }
        return Optional.of(Check.of(
                "access",
                false,
                account.map(name -> Message.of("asked.account", name)).orElse(Message.of("asked.access")),
                names.isEmpty() ? Message.of("offered.no-account") : Message.of("offered.accounts", names)));
    }

    private static Optional<Check> excludedQos(Trial trial) {
        Access access = trial.queue().access();
        return trial.job()
                .routing()
                .qos()
                .filter(qos -> !access.admitsQos(qos))
                .map(qos -> excluded(Message.of("asked.qos", qos), access));
    }

    private static Optional<Check> excludedMember(Access access, Situation.Login login) {
        List<String> groups = login.standing().groups();
        if (!login.vos().isEmpty() && !access.admitsMemberOf(login.vos())) {
            return Optional.of(excluded(Message.of("asked.member", login.vos()), access));
        }
        return groups.isEmpty() || access.admitsGroups(groups)
                ? Optional.empty()
                : Optional.of(excluded(Message.of("asked.member", groups), access));
    }

    private static Check excluded(Message asked, Access access) {
        return Check.of("access", false, asked, Message.of("offered.rules", access.rules()));
    }

    static Optional<Check> files(Trial trial) {
        String here = trial.queue().cluster().name();
        return trial.job().tiedTo().map(cluster -> {
            Optional<Message> barred = trial.situation().caveats(trial.queue()).againstFiles(trial.job());
            return Check.of(
                    "files",
                    cluster.equalsIgnoreCase(here) && barred.isEmpty(),
                    Message.of("value.files-on", cluster),
                    barred.orElse(Message.of("value.files-on", here)));
        });
    }

    static Optional<Check> walltime(Trial trial) {
        Optional<Duration> asked = trial.job().needs().walltime();
        Message what = asked.map(time -> Message.of("value", time)).orElse(Message.of("asked.default"));
        Optional<Duration> least = trial.queue().limits().minWalltime();
        if (asked.isPresent() && least.isPresent() && asked.get().compareTo(least.get()) < 0) {
            return Optional.of(Check.of("walltime", false, what, Message.of("offered.at-least", least.get())));
        }
        Optional<Duration> most = trial.walltimeLimit();
        boolean fits = asked.isEmpty() || most.isEmpty() || asked.get().compareTo(most.get()) <= 0;
        return Optional.of(Check.of(
                "walltime",
                fits,
                what,
                most.map(time -> Message.of("offered.at-most", time)).orElse(Message.of("offered.no-limit"))));
    }
}
