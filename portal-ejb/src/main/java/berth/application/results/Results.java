package berth.application.results;

import berth.application.JobAccess;
import berth.application.Permission;
import berth.application.Refusal;
import berth.description.Parameters;
import berth.description.ResultPattern;
import berth.description.reading.StudyReader;
import berth.identity.Caller;
import berth.identity.User;
import berth.job.HistoryEntry;
import berth.job.JobId;
import berth.job.JobStore;
import berth.job.Outputs;
import berth.job.files.JobFiles;
import berth.job.results.ResultReader;
import berth.job.results.ResultStore;
import berth.job.results.ResultTable;
import berth.job.results.ResultValues;
import berth.job.sweep.Sweep;
import berth.job.sweep.SweepStore;
import berth.text.Batches;
import berth.text.InvalidInput;
import berth.text.format.FieldReader;
import berth.text.format.YamlNode;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Shows the table of a job's or a sweep's results, and adds results to it afterwards. */
@Stateless
@RolesAllowed(User.USER)
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class Results {
    private static final int STORED_AT_ONCE = 200;

    /**
     * Which rows to show. {@link ResultTable} says how both are written.
     */
    public record View(String filter, String sort) {
        public static final View ALL = new View("", "");
    }

    /** @param total how many rows meet the filter */
    public record Page(ResultTable table, int total) {}

    @Inject
    Caller caller;

    @Inject
    JobAccess access;

    @Inject
    JobStore store;

    @Inject
    SweepStore sweeps;

    @Inject
    ResultStore results;

    @Inject
    JobFiles files;

    public ResultTable table(JobId id, View view) {
        return page(id, view, 0, Parameters.MAX_RUNS).table();
    }

    /** Unless the rows are sorted, filtered or compared with each other, it reads only those of the page. */
    public Page page(JobId id, View view, int skipped, int limit) {
        HistoryEntry entry = access.require(caller, id, Permission.READ);
        Map<String, ResultPattern> patterns = holderOfPatterns(entry).resultPatterns();
        List<String> coreParameters = entry.asSweep().map(Sweep::coreParameters).orElse(List.of());
        if (entry instanceof Sweep sweep && view.equals(View.ALL) && coreParameters.isEmpty()) {
            List<ResultStore.Run> runs = results.runs(entry, skipped + 1, skipped + limit);
            return new Page(ResultTable.of(withAllValues(runs, patterns), patterns, coreParameters), sweep.runs());
        }
        ResultTable all = ResultTable.of(
                        withAllValues(results.runs(entry, 1, Parameters.MAX_RUNS), patterns), patterns, coreParameters)
                .filtered(view.filter())
                .sorted(view.sort());
        return new Page(
                new ResultTable(
                        all.columns(),
                        all.rows().stream().skip(skipped).limit(limit).toList()),
                all.rows().size());
    }

    /** Returns the patterns of a job, or of the sweep that a run belongs to. */
    public Map<String, ResultPattern> patterns(JobId id) {
        return holderOfPatterns(access.require(caller, id, Permission.READ)).resultPatterns();
    }

    private HistoryEntry holderOfPatterns(HistoryEntry entry) {
        return entry.parentId().isPresent() ? sweeps.latest(entry) : entry;
    }

    /** Reads and stores the values of results that were added after a run's files came back. */
    private List<ResultStore.Run> withAllValues(List<ResultStore.Run> runs, Map<String, ResultPattern> patterns) {
        ResultReader reader = new ResultReader(files, patterns.values());
        Map<String, ResultValues> found = new HashMap<>();
        try {
            for (ResultStore.Run run : runs) {
                ResultValues values =
                        run.hasFiles() ? reader.read(run.id(), run.parameters(), run.values()) : run.values();
                if (!run.values()
                        .byPattern()
                        .keySet()
                        .containsAll(values.byPattern().keySet())) {
                    found.put(run.id(), values);
                }
            }
        } catch (IOException e) {
            throw Refusal.ofStorage(e);
        }
        for (List<String> ids : Batches.of(List.copyOf(found.keySet()), STORED_AT_ONCE)) {
            store.updateAll(ids, run -> {
                // A fetch that began meanwhile may bring other files, and reads the values itself.
                if (run.outputs() != Outputs.PENDING) {
                    run.setResultValues(Objects.requireNonNull(found.get(run.id())));
                }
            });
        }
        return runs.stream()
                .map(run -> run.with(found.getOrDefault(run.id(), run.values())))
                .toList();
    }

    /**
     * Adds, replaces or removes results, and reads them from the files that came back. What is given for a run holds for
     * its whole sweep.
     *
     * @param request has {@code results} as a description does. A name whose value is null is removed
     */
    public void change(JobId id, YamlNode request) {
        HistoryEntry entry = access.require(caller, id, Permission.EDIT);
        HistoryEntry holder = holderOfPatterns(entry);
        FieldReader fields = FieldReader.of(request, List.of("results"), Map.of());
        fields.require("results");
        List<String> parameters = holder.isSweep()
                ? List.copyOf(results.runs(holder, 1, 1).get(0).parameters().keySet())
                : List.of();
        Map<String, ResultPattern> added = StudyReader.results(fields, parameters);
        fields.throwIfInvalid();
        List<String> named = ((YamlNode.Mapping) fields.node("results").orElseThrow())
                .pairs().stream().map(YamlNode.Pair::key).toList();
        List<String> ids =
                holder.isSweep() ? sweeps.rounds(holder).stream().map(Sweep::id).toList() : List.of(holder.id());
        store.updateEntries(ids, current -> {
            Map<String, ResultPattern> patterns = current.resultPatterns();
            patterns.keySet().removeIf(name -> named.contains(name) && !added.containsKey(name));
            patterns.putAll(added);
            if (patterns.size() > StudyReader.MAX_RESULTS) {
                throw InvalidInput.of("results", "results.too-many", StudyReader.MAX_RESULTS);
            }
            current.setResultPatterns(patterns);
        });
        // The values are read now, since the files may be deleted before anyone looks at the table.
        table(holder.jobId(), View.ALL);
    }
}
