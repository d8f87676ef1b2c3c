package berth.web.pages.results;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.application.Refusal;
import berth.application.files.JobFile;
import berth.application.jobs.Jobs;
import berth.application.results.Results;
import berth.description.ResultPattern;
import berth.description.WorkPath;
import berth.job.HistoryEntry;
import berth.job.Job;
import berth.job.JobId;
import berth.job.JobState;
import berth.job.results.PickedNumber;
import berth.job.sweep.SweepStore;
import berth.text.BadValue;
import berth.text.Causes;
import berth.text.InvalidInput;
import berth.text.format.YamlNode;
import berth.web.pages.Feedback;
import berth.web.pages.Query;
import berth.web.pages.jobs.JobPage;
import jakarta.annotation.PostConstruct;
import jakarta.enterprise.context.RequestScoped;
import jakarta.faces.context.ExternalContext;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Shows the end of a job's file with each number as a link, and makes a result of the number that the user picks. */
@Named
@RequestScoped
public class PickPage {
    private static final int TAIL_BYTES = 2 << 20;
    private static final int MAX_LINES = 300;
    private static final int MAX_LINE_LENGTH = 400;
    private static final int MAX_FILES = 30;

    /** @param address is empty for the text between two numbers */
    public record Piece(String text, String address, boolean picked) {}

    @Inject
    Jobs jobs;

    @Inject
    Results results;

    @Inject
    Feedback feedback;

    @Inject
    ExternalContext external;

    private @Nullable Job job;
    private List<String> lines = List.of();
    private List<String> files = List.of();
    private Optional<PickedNumber> picked = Optional.empty();
    private String problem = "";

    @PostConstruct
    void load() {
        Query query = new Query(external);
        try {
            job = jobs.own(query.jobId("id")).asJob().orElse(null);
        } catch (Refusal e) {
            job = null;
        }
        if (job == null) {
            external.setResponseStatus(HttpServletResponse.SC_NOT_FOUND);
            return;
        }
        try {
            files = jobs.files(job.jobId()).stream()
                    .map(JobFile::path)
                    .limit(MAX_FILES)
                    .toList();
            lines = JobPage.Log.printable(jobs.file(job.jobId(), getFile()).tail(TAIL_BYTES))
                    .lines()
                    .toList();
        } catch (Refusal | IOException e) {
            problem = Causes.of(e);
        }
        if (query.text("at").matches("\\d{1,7}\\.\\d{1,3}")) {
            String[] at = query.text("at").split("\\.", 2);
            picked = Optional.of(new PickedNumber(
                            lines,
                            Integer.parseInt(at[0]),
                            Integer.parseInt(at[1]),
                            job.values().values()))
                    .filter(number -> number.line() < lines.size()
                            && number.place()
                                    < PickedNumber.numbersIn(lines.get(number.line()))
                                            .size());
        }
    }

    public void add() throws IOException {
        Query query = new Query(external);
        feedback.run("pick", "", () -> {
            HistoryEntry owner = jobs.own(query.jobId("id"));
            ResultPattern result = new ResultPattern(query.text("pattern"), query.text("source"));
            ResultPattern existing = results.patterns(owner.jobId()).get(query.text("name"));
            if (existing != null && !existing.equals(result)) {
                throw InvalidInput.of("name", "results.name-taken", query.text("name"));
            }
            results.change(owner.jobId(), YamlNode.of(Map.of("results", Map.of(query.text("name"), result.fields()))));
            external.redirect(jobs.successor(owner.jobId())
                    .or(() -> jobs.sweepOf(owner.jobId()))
                    .map(sweep ->
                            "results.xhtml?id=" + sweep.id() + "&y=" + URLEncoder.encode(query.text("name"), UTF_8))
                    .orElse("job.xhtml?id=" + owner.id()));
        });
    }

    /** Returns the last lines that have the words of the search. */
    public List<List<Piece>> getLines() {
        Predicate<String> wanted = new Query(external).search();
        List<Integer> found = IntStream.range(0, lines.size())
                .filter(i -> wanted.test(lines.get(i)))
                .boxed()
                .toList();
        return found.subList(Math.max(0, found.size() - MAX_LINES), found.size()).stream()
                .map(this::piecesOf)
                .toList();
    }

    private List<Piece> piecesOf(int index) {
        String line = lines.get(index);
        List<Piece> pieces = new ArrayList<>();
        String address = "pick.xhtml?" + new Query(external).passOn("id", "file", "q") + "at=" + index + ".";
        int end = 0;
        List<MatchResult> numbers = PickedNumber.numbersIn(line);
        for (int i = 0; i < numbers.size() && numbers.get(i).end() <= MAX_LINE_LENGTH; i++) {
            int place = i;
            pieces.add(new Piece(line.substring(end, numbers.get(i).start()), "", false));
            pieces.add(new Piece(
                    numbers.get(i).group(),
                    address + i,
                    picked.filter(number -> number.line() == index && number.place() == place)
                            .isPresent()));
            end = numbers.get(i).end();
        }
        pieces.add(new Piece(line.substring(end, Math.min(line.length(), MAX_LINE_LENGTH)) + "\n", "", false));
        return pieces;
    }

    public boolean isPicked() {
        return picked.isPresent();
    }

    public String getName() {
        return typedOr("name", picked.map(PickedNumber::name).orElse(""));
    }

    public String getPattern() {
        return typedOr("pattern", picked.map(PickedNumber::pattern).orElse(""));
    }

    /** Returns the file's name for all runs, with a placeholder where it has the value of a parameter. */
    public String getSource() {
        String name = getFile();
        for (Map.Entry<String, String> parameter :
                (job == null || isInOtherRuns() ? Map.<String, String>of() : job.values()).entrySet()) {
            if (!parameter.getValue().isEmpty()) {
                name = name.replaceFirst(
                        "(?<![\\d{])" + Pattern.quote(parameter.getValue()) + "(?![\\d}])",
                        "{{" + parameter.getKey() + "}}");
            }
        }
        return typedOr("source", name);
    }

    private boolean isInOtherRuns() {
        JobId id = new Query(external).jobId("id");
        return WorkPath.LOGS.contains(getFile())
                || jobs.sweepOf(id).stream()
                        .flatMap(
                                sweep -> jobs
                                        .runs(
                                                sweep.jobId(),
                                                new SweepStore.Selection.InState(JobState.SUCCEEDED),
                                                0,
                                                20)
                                        .stream())
                        .allMatch(run -> run.filesDeleted()
                                || jobs.files(run.jobId()).stream()
                                        .anyMatch(file -> file.path().equals(getFile())));
    }

    /** Returns what the pattern finds in this file. That is its last match, which may be on a later line than the pick. */
    public String getValue() {
        try {
            return new ResultPattern(ResultPattern.checked(getPattern()), "")
                    .finder()
                    .apply(String.join("\n", lines))
                    .orElse("–");
        } catch (BadValue e) {
            return "–";
        }
    }

    private String typedOr(String parameter, String otherwise) {
        return external.getRequestParameterMap().getOrDefault(parameter, otherwise);
    }

    public String getFile() {
        String file = new Query(external).exact("file");
        return file.isEmpty() ? WorkPath.STDOUT : file;
    }

    public List<String> getFiles() {
        return files;
    }

    public @Nullable Job getJob() {
        return job;
    }

    public String getProblem() {
        return problem;
    }
}
