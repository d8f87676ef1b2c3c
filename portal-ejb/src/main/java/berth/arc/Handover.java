package berth.arc;

import berth.description.Input;
import berth.description.Place;
import berth.scheduler.Admission;
import berth.scheduler.CutOff;
import berth.scheduler.Submission;
import berth.scheduler.Ticket;
import berth.text.Causes;
import berth.text.Log;
import berth.text.Message;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Makes jobs on a compute element, and sends all their files but the gate. Only {@link Watch} sends that, to the copy whose id has been stored. So
 * whatever fails here, nothing has started, and the next attempt makes a new copy.
 *
 * @param memory for how long a job that has run surely stays on the compute element
 * @param turn after so long the rest of a batch waits, so that its first jobs pass the gate while the compute element still waits for them
 */
record Handover(Sessions sessions, Copies copies, Delegations delegations, Duration memory, Duration turn) {
    static final Duration USUAL_TURN = Duration.ofMinutes(3);

    private static final Log LOG = new Log(Handover.class);
    private static final Pattern FULL = Pattern.compile("(?i)no more jobs|disabled|submission is not allowed");
    private static final Pattern OWN_FAULT =
            Pattern.compile("(?i)internal|failed to (store|create|allocate|find valid|write)");

    /** For how long ARC waits for the files of a job. No setting changes it. */
    private static final Duration PATIENCE_OF_ELEMENT = Duration.ofMinutes(10);

    /** An input is not where it should be. */
    private static final class Missing extends IOException {
        Missing(String what) {
            super(what);
        }
    }

    Map<String, Admission> submit(List<Submission> submissions) {
        Map<String, Admission> admissions = new HashMap<>();
        try {
            if (!submissions.isEmpty()) {
                // Even a first attempt looks, since a database may have lost its last commits or come from a backup.
                Copies.Census census = copies.take();
                Optional<String> delegation = delegations.create();
                Instant end = Instant.now().plus(turn);
                for (Submission submission : submissions) {
                    admissions.put(
                            submission.ticket().token(),
                            admissions.isEmpty() || Instant.now().isBefore(end)
                                    ? admit(submission, census, delegation)
                                    : new Admission.Later(
                                            Message.of("waiting.scheduler", Message.of("arc.one-by-one"))));
                }
            }
        } catch (IOException e) {
            submissions.forEach(
                    each -> admissions.putIfAbsent(each.ticket().token(), new Admission.Later(CutOff.by(e))));
        }
        return admissions;
    }

    private Admission admit(Submission submission, Copies.Census census, Optional<String> delegation)
            throws IOException {
        Optional<String> earlier = census.released(submission.ticket());
        if (earlier.isPresent()) {
            return new Admission.Taken(earlier.get());
        } else if (submission
                .restoredFrom()
                .filter(Instant.now().minus(memory)::isAfter)
                .isPresent()) {
            return new Admission.Untraceable();
        }
        String id;
        try {
            id = sessions.element().create(Adl.of(submission.ticket(), submission.script(), delegation));
        } catch (ComputeElement.Declined e) {
            return declined(Causes.of(e));
        }
        try {
            Instant deadline = Instant.now().plus(PATIENCE_OF_ELEMENT);
            send(submission, sessions.element().session(id));
            if (Instant.now().isAfter(deadline)) {
                discard(id);
                return new Admission.Refused(
                        Message.of("reason.refused", Message.of("arc.too-slow", PATIENCE_OF_ELEMENT)));
            }
            return new Admission.Taken(id);
        } catch (Missing | Session.Changed e) {
            discard(id);
            return new Admission.Refused(Message.of("reason.input-missing", Causes.of(e)));
        } catch (IOException e) {
            // If the compute element still answers, the trouble is with this job's files, and the others go on.
            if (!discard(id)) {
                throw e;
            }
            return new Admission.Later(Message.of("waiting.staging", Causes.of(e)));
        }
    }

    /** Makes a new copy from the files of one that never started. Empty if they are gone. */
    Optional<String> again(Ticket ticket, Session old) throws IOException {
        Optional<Session.Item> script = old.list("").stream()
                .filter(item -> item.name().equals(Session.SCRIPT))
                .findFirst();
        if (script.isEmpty()) {
            return Optional.empty();
        }
        Session session = sessions.element()
                .session(sessions.element().create(Adl.of(ticket, old.text(Session.SCRIPT), delegations.create())));
        try {
            session.write(Session.SCRIPT, script.get().size(), old.source(Session.SCRIPT));
            Tree tree = new Tree(old, Session.work(ticket));
            for (Tree.Found file : tree.files(tree.find(".").orElseThrow(), Integer.MAX_VALUE, Integer.MAX_VALUE)) {
                session.write(tree.locate(file.path()), file.size(), tree.source(file));
            }
        } catch (IOException e) {
            discard(session.id());
            throw e;
        }
        return Optional.of(session.id());
    }

    static Admission declined(String reason) {
        if (FULL.matcher(reason).find()) {
            return new Admission.Later(Message.of("waiting.submit-limit", reason));
        }
        return OWN_FAULT.matcher(reason).find()
                ? new Admission.Later(Message.of("waiting.scheduler", reason))
                : new Admission.Refused(Message.of("reason.refused", reason));
    }

    private boolean discard(String id) {
        try {
            sessions.element().act("kill", List.of(id));
            sessions.element().act("clean", List.of(id));
            return true;
        } catch (IOException e) {
            LOG.debug("The copy {} is left to the compute element: {}", id, Causes.of(e));
            return false;
        }
    }

    private void send(Submission submission, Session session) throws IOException {
        String work = Session.work(submission.ticket()) + "/";
        session.write(Session.SCRIPT, submission.script());
        Set<String> sent = new HashSet<>(submission.files().keySet());
        for (Map.Entry<String, Path> file : submission.files().entrySet()) {
            try (RandomAccessFile in = new RandomAccessFile(file.getValue().toFile(), "r")) {
                session.write(work + file.getKey(), in.length(), (offset, length) -> {
                    byte[] piece = new byte[length];
                    in.seek(offset);
                    in.readFully(piece);
                    return piece;
                });
            }
        }
        // Another job's files pass through the portal, since a compute element cannot copy between its jobs.
        for (Input input : submission.inputs()) {
            if (input.from() instanceof Place.OnCluster place) {
                Sessions.Spot spot = sessions.at(place).orElseThrow(() -> new Missing(place.toString()));
                Tree.Found top = spot.tree().find(spot.path()).orElseThrow(() -> new Missing(place.path()));
                if (top.path().equals(".") && !spot.tree().session().has(Session.SCRIPT)) {
                    throw new Missing(place.path());
                }
                for (Tree.Found file : spot.tree().files(top, Integer.MAX_VALUE, Integer.MAX_VALUE)) {
                    String name = Tree.moved(file, top, input.to());
                    if (sent.add(name)) {
                        session.write(work + name, file.size(), spot.tree().source(file));
                    }
                }
            }
        }
    }
}
