package berth.placement.checks;

import berth.catalogue.AccessRules;
import berth.catalogue.JobLimits;
import berth.catalogue.Queue;
import berth.placement.AccountRights;
import berth.placement.Qos;
import berth.placement.Situation;
import berth.text.Message;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Checks the queue itself: its state, the user's access, the cluster of the job's files, and the walltime. */
final class QueueChecks {
    private QueueChecks() {}

    static Optional<Check> state(CheckContext context) {
        Queue queue = context.queue();
        Optional<String> pause = context.situation().pause(queue);
        return Optional.of(Check.of(
                "state",
                queue.takesJobs() && pause.isEmpty(),
                Message.of("asked.open"),
                pause.map(message -> Message.of("offered.paused", message))
                        .or(() -> queue.state().map(state -> Message.of("offered.state", state)))
                        .orElse(Message.of("offered.unpublished"))));
    }

    static Optional<Check> access(CheckContext context) {
        if (context.situation().logins().isEmpty()) {
            return Optional.empty();
        }
        Optional<Situation.Login> login = context.situation().login(context.queue());
        if (login.isEmpty()) {
            return Optional.of(Check.of("access", false, Message.of("asked.access"), Message.of("offered.no-access")));
        }
        return checkAccount(context, login.get().standing())
                .or(() -> checkQos(context, login.get().standing()))
                .or(() -> checkMembership(context.queue().access(), login.get()))
                .or(() -> Optional.of(
                        Check.of("access", true, Message.of("asked.access"), Message.of("offered.access"))));
    }

    private static Optional<Check> checkAccount(CheckContext context, AccountRights rights) {
        AccessRules access = context.queue().access();
        Optional<String> account = context.job().routing().account().or(rights::defaultAccount);
        Optional<List<String>> usable = rights.accountsFor(context.queue());
        if (context.queue().limits().needsAccount()
                && context.job().routing().account().isEmpty()) {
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

    private static Optional<Check> checkQos(CheckContext context, AccountRights rights) {
        AccessRules access = context.queue().access();
        Optional<String> qos = context.limits().qos().map(Qos::name);
        if (qos.filter(name -> !access.admitsQos(name)).isPresent()) {
            return Optional.of(excluded(Message.of("asked.qos", qos.get()), access));
        }
        return rights.associationFor(context.job().routing().account(), context.queue())
                .flatMap(association -> qos.filter(name -> !association.mayUse(name))
                        .map(name -> Check.of(
                                "access",
                                false,
                                Message.of("asked.qos", name),
                                Message.of("offered.own-qos", association.allowedQos())))
                        .or(() -> context.limits()
                                .all()
                                .get(JobLimits.Kind.TOTAL_JOBS)
                                .filter(jobs -> jobs == 0)
                                .map(none -> Check.of(
                                        "access",
                                        false,
                                        Message.of("asked.account", association.account()),
                                        Message.of("offered.no-jobs")))));
    }

    static Optional<Check> schedulerOptions(CheckContext context) {
        List<String> options = context.job().routing().schedulerOptions();
        return options.isEmpty()
                ? Optional.empty()
                : context.situation().login(context.queue()).map(login -> {
                    boolean taken = login.caveats().takesOptions(options);
                    return Check.of(
                            "schedulerOptions",
                            taken,
                            Message.of("value", options),
                            Message.of(taken ? "offered.that-scheduler" : "offered.other-scheduler"));
                });
    }

    private static Optional<Check> checkMembership(AccessRules access, Situation.Login login) {
        List<String> groups = login.standing().groups();
        if (!login.vos().isEmpty() && !access.admitsMemberOf(login.vos())) {
            return Optional.of(excluded(Message.of("asked.member", login.vos()), access));
        }
        return groups.isEmpty() || access.admitsGroups(groups)
                ? Optional.empty()
                : Optional.of(excluded(Message.of("asked.member", groups), access));
    }

    private static Check excluded(Message asked, AccessRules access) {
        return Check.of("access", false, asked, Message.of("offered.rules", access.rules()));
    }

    static Optional<Check> files(CheckContext context) {
        String here = context.queue().cluster().name();

        return context.job()
                .requiredCluster()
                .or(() -> Optional.of(here).filter(any -> context.job().needsClusterFileSystem()))
                .map(cluster -> {
                    Optional<Message> unreachable =
                            context.situation().caveats(context.queue()).whyFilesAreUnreachable(context.job());
                    return Check.of(
                            "files",
                            cluster.equalsIgnoreCase(here) && unreachable.isEmpty(),
                            Message.of("value.files-on", cluster),
                            unreachable.orElse(Message.of("value.files-on", here)));
                });
    }

    static Optional<Check> session(CheckContext context) {
        return context.job().program().session().map(kind -> {
            boolean offered = context.situation()
                    .login(context.queue())
                    .map(Situation.Login::servesSessions)
                    .orElse(true);
            return Check.of(
                    "session",
                    offered,
                    Message.of("value", kind),
                    Message.of(offered ? "offered.sessions" : "offered.no-sessions"));
        });
    }

    static Optional<Check> checkpoint(CheckContext context) {
        return context.job().program().checkpoint().map(checkpoint -> {
            boolean offered = context.situation().caveats(context.queue()).runsLegs();
            return Check.of(
                    "checkpoint",
                    offered,
                    Message.of("asked.legs", checkpoint.legs()),
                    Message.of(offered ? "offered.legs" : "offered.no-legs"));
        });
    }

    static Optional<Check> scheduler(CheckContext context) {
        return context.situation()
                .caveats(context.queue())
                .whyNotExpressible(context)
                .filter(any -> context.isPossible())
                .map(cause -> Check.of("scheduler", false, Message.of("asked.reservation"), cause));
    }

    static Optional<Check> walltime(CheckContext context) {
        Optional<Duration> asked = context.job().requirements().walltime();
        Message what = asked.map(time -> Message.of("value", time)).orElse(Message.of("asked.default"));
        Optional<Duration> min = context.queue().limits().minWalltime();
        if (asked.isPresent() && min.isPresent() && asked.get().compareTo(min.get()) < 0) {
            return Optional.of(Check.of("walltime", false, what, Message.of("offered.at-least", min.get())));
        }
        Optional<Duration> max = context.walltimeLimit();
        boolean fits = asked.isEmpty() || max.isEmpty() || asked.get().compareTo(max.get()) <= 0;
        return Optional.of(Check.of(
                "walltime",
                fits,
                what,
                max.map(time -> Message.of("offered.at-most", time)).orElse(Message.of("offered.no-limit"))));
    }
}
