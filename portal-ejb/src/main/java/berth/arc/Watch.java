package berth.arc;

import berth.scheduler.Observation;
import berth.scheduler.Ticket;
import berth.text.Causes;
import berth.text.Message;
import berth.text.Xml;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Follows one caller's jobs with one listing, lets through the gate each copy whose id has been stored, and removes the other copies. */
final class Watch {
    private static final Duration LEAST_PAUSE = Duration.ofSeconds(1);
    /** The pause after a listing is this many times as long as it took, so that a busy compute element is asked less. */
    private static final int PACE = 10;

    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);
    /** How many queued jobs are looked into in a round. */
    private static final int LOOKS = 10;

    /** A job of which so many have waited in vain is given no other. */
    private static final int MOST_COPIES = 5;

    /** For so long a round may make new copies, which must then pass the gate in the next. */
    private static final Duration COPYING = Duration.ofSeconds(20);

    /** What earlier rounds have done for a job. All of it may be done again. */
    private static final class Memory {
        String released = "";
        boolean started;
        long lookedAt;
    }

    private final ComputeElement element;
    private final Copies copies;
    private final Delegations delegations;
    private final Handover handover;
    private final Map<String, Memory> memories = new HashMap<>();
    private final Set<String> discarded = new HashSet<>();
    private final Set<String> cancelled = ConcurrentHashMap.newKeySet();
    private long round;
    private long due = System.nanoTime();

    Watch(ComputeElement element, Copies copies, Delegations delegations, Handover handover) {
        this.handover = handover;
        this.element = element;
        this.copies = copies;
        this.delegations = delegations;
    }

    void cancel(List<Ticket> tickets) throws IOException {
        tickets.forEach(ticket -> cancelled.add(ticket.token()));
        Copies.Census census = copies.take();
        element.act(
                "kill",
                tickets.stream()
                        .flatMap(ticket -> Stream.concat(ticket.schedulerId().stream(), census.of(ticket).stream()))
                        .collect(Collectors.toSet()));
    }

    /** By token. A round that comes too soon waits, so that no news is never taken for a compute element that answers. */
    synchronized Map<String, Observation> observe(List<Ticket> tickets) throws IOException {
        LockSupport.parkNanos(due - System.nanoTime());
        long start = System.nanoTime();
        due = start + LEAST_PAUSE.toNanos();
        Copies.Census census = copies.take();
        due += Math.min(LONGEST_PAUSE.toNanos(), PACE * (System.nanoTime() - start));
        round++;

        Set<String> tokens = tickets.stream().map(Ticket::token).collect(Collectors.toSet());
        memories.keySet().retainAll(tokens);
        cancelled.retainAll(tokens);
        Map<String, Observation> news = new HashMap<>();
        Map<String, Ticket> byId = new LinkedHashMap<>();
        for (Ticket ticket : tickets) {
            Optional<String> id = ticket.schedulerId().isPresent() ? ticket.schedulerId() : census.released(ticket);
            if (id.isPresent()) {
                byId.put(id.get(), ticket);
            } else if (cancelled.contains(ticket.token())) {
                news.put(ticket.token(), new Observation.Sealed());
            }
        }
        delegations.refresh(byId.keySet());
        discardOthers(byId, census);
        noteStarts(byId, census);

        // A job is missing from the listing for a moment whenever the compute element moves its records.
        Set<String> known = element.act(
                        "status",
                        byId.keySet().stream()
                                .filter(id -> !census.stages().containsKey(id))
                                .toList())
                .keySet();
        Instant copyUntil = Instant.now().plus(COPYING);
        for (Map.Entry<String, Ticket> each : byId.entrySet().stream()
                .sorted(Comparator.comparing(job -> census.stages().get(job.getKey()) != Stage.AT_THE_GATE))
                .toList()) {
            Stage stage = census.stages().get(each.getKey());
            if (stage != null) {
                try {
                    news.put(
                            each.getValue().token(), observe(each.getValue(), each.getKey(), stage, census, copyUntil));
                } catch (IOException e) {
                    // If the compute element still answers, the trouble is this job's alone.
                    element.ping();
                    news.put(
                            each.getValue().token(),
                            new Observation.Waiting(
                                    each.getKey(),
                                    Optional.of(Message.of("waiting.scheduler", Causes.of(e))),
                                    Optional.empty()));
                }
            } else if (!known.contains(each.getKey())) {
                news.put(each.getValue().token(), new Observation.Absent());
            }
        }
        return news;
    }

    private Memory memoryOf(Ticket ticket) {
        return memories.computeIfAbsent(ticket.token(), any -> new Memory());
    }

    /** Those that an attempt left behind when its reply was lost. They wait at the gate, and could never start. */
    private void discardOthers(Map<String, Ticket> byId, Copies.Census census) throws IOException {
        discarded.retainAll(census.stages().keySet());
        List<String> others = byId.entrySet().stream()
                // One that has failed may have a successor, which another node has stored since.
                .filter(each -> census.stages().getOrDefault(each.getKey(), Stage.FAILED) != Stage.FAILED)
                .flatMap(each -> census.of(each.getValue()).stream())
                .filter(id -> !byId.containsKey(id)
                        && !discarded.contains(id)
                        && census.stages().get(id) == Stage.AT_THE_GATE)
                .toList();
        element.act("kill", others);
        element.act("clean", others);
        discarded.addAll(others);
    }

    /** The compute element says it of all jobs at once, but minutes late. The claim shows it at once, but takes a request for each. */
    private void noteStarts(Map<String, Ticket> byId, Copies.Census census) throws IOException {
        List<Map.Entry<String, Ticket>> queued = byId.entrySet().stream()
                .filter(each -> census.stages().get(each.getKey()) == Stage.IN_BATCH_SYSTEM
                        && !memoryOf(each.getValue()).started)
                .sorted(Comparator.comparingLong(each -> memoryOf(each.getValue()).lookedAt))
                .toList();
        Map<String, Xml> states =
                element.act("status", queued.stream().map(Map.Entry::getKey).toList());
        int looks = 0;
        for (Map.Entry<String, Ticket> each : queued) {
            Memory memory = memoryOf(each.getValue());
            memory.started = Optional.ofNullable(states.get(each.getKey()))
                    .flatMap(job -> job.textOf("state"))
                    .equals(Optional.of("RUNNING"));
            if (!memory.started && looks++ < LOOKS) {
                memory.lookedAt = round;
                memory.started = element.session(each.getKey()).has(Session.control(each.getValue()) + "/claim");
            }
        }
    }

    private Observation observe(Ticket ticket, String id, Stage stage, Copies.Census census, Instant copyUntil)
            throws IOException {
        Memory memory = memoryOf(ticket);
        boolean wanted = !cancelled.contains(ticket.token());
        if (stage == Stage.WIPED) {
            return new Observation.Absent();
        } else if (stage == Stage.FINISHED || stage == Stage.FAILED) {
            Aftermath aftermath = Aftermath.read(element, ticket, id, stage == Stage.FAILED);
            if (aftermath.waitedInVain() && wanted && Instant.now().isAfter(copyUntil)) {
                return waiting(id);
            }
            return (aftermath.waitedInVain() ? successor(ticket, id, wanted, census) : Optional.<String>empty())
                    .map(Watch::waiting)
                    .orElseGet(() -> aftermath.observation(id));
        } else if (stage == Stage.AT_THE_GATE && wanted && !memory.released.equals(id)) {
            element.session(id).write(Session.GATE, "go\n");
            memory.released = id;
        }
        return memory.started ? new Observation.Running(id, true) : waiting(id);
    }

    private static Observation waiting(String id) {
        return new Observation.Waiting(id, Optional.empty(), Optional.empty());
    }

    /** For a copy that stood at the gate too long, while the portal or the credential was out. The new one too passes only once its id is stored. */
    private Optional<String> successor(Ticket ticket, String id, boolean wanted, Copies.Census census)
            throws IOException {
        Optional<String> known = census.released(ticket);
        return known.isPresent()
                        || !wanted
                        || census.of(ticket).size() >= MOST_COPIES
                        || element.session(id).has(Session.SEAL)
                ? known
                : handover.again(ticket, element.session(id));
    }
}
