package berth.web.pages;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.application.Jobs;
import berth.application.Refusal;
import berth.application.Templates;
import berth.description.JobDescription;
import berth.description.Template;
import jakarta.annotation.PostConstruct;
import jakarta.enterprise.context.RequestScoped;
import jakarta.faces.context.ExternalContext;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One template: the form that fills it, and its text. */
@Named
@RequestScoped
public class TemplatePage {
    /** Stands before the name of a blank in a form or an address. */
    private static final String BLANK = "f.";

    private static final String STARTER =
            "{jobType: mpi, count: 4, walltime: 1h, name: template, executable: hostname}";

    @Inject
    Templates templates;

    @Inject
    Jobs jobs;

    @Inject
    Feedback feedback;

    @Inject
    ExternalContext external;

    private Optional<Templates.Offer> offer = Optional.empty();
    private String source = "";
    private boolean missing;

    @PostConstruct
    void load() {
        Query query = new Query(external);
        try {
            offer = Optional.of(query.text("id")).filter(id -> !id.isEmpty()).map(templates::find);
            source = offer.map(Templates.Offer::source)
                    .orElseGet(() -> Template.draftOf(
                            query.text("job").isEmpty()
                                    ? JobDescription.parse(STARTER)
                                    : jobs.record(query.text("job")).job()));
        } catch (Refusal e) {
            missing = true;
            external.setResponseStatus(HttpServletResponse.SC_NOT_FOUND);
        }
        source =
                external.getRequestParameterMap().getOrDefault("source", source).replace("\r\n", "\n");
    }

    static Map<String, String> given(Template template, Query query) {
        return template.blanks().stream()
                .map(Template.Blank::name)
                .filter(name -> query.external().getRequestParameterMap().containsKey(BLANK + name))
                .collect(Collectors.toMap(name -> name, name -> query.text(BLANK + name)));
    }

    public void use() throws IOException {
        feedback.attempt("blanks", "", () -> {
            Templates.Offer used = templates.find(new Query(external).text("id"));
            Map<String, String> values = given(used.template(), new Query(external));
            used.template().fill(values);
            external.redirect(values.entrySet().stream()
                    .map(value -> "&" + BLANK + value.getKey() + "=" + URLEncoder.encode(value.getValue(), UTF_8))
                    .collect(Collectors.joining("", "new.xhtml?template=" + used.id(), "")));
        });
    }

    /** One that the user may not change is saved as a copy. */
    public void save() throws IOException {
        feedback.attempt(
                "source",
                "",
                () -> external.redirect("template.xhtml?id="
                        + templates
                                .save(
                                        offer.filter(Templates.Offer::editable).map(Templates.Offer::id),
                                        source,
                                        !new Query(external).text("shared").isEmpty())
                                .id()));
    }

    public void delete() throws IOException {
        feedback.attempt("source", "", () -> {
            templates.delete(new Query(external).text("id"));
            external.redirect("templates.xhtml");
        });
    }

    public String value(Template.Blank blank) {
        return external.getRequestParameterMap().getOrDefault(BLANK + blank.name(), blank.usual());
    }

    public Map<String, String> choices(Template.Blank blank) {
        Map<String, String> choices =
                new LinkedHashMap<>(blank.optional() || blank.usual().isEmpty() ? Map.of("", "–") : Map.of());
        blank.choices().forEach(choice -> choices.put(choice, choice));
        return choices;
    }

    public Templates.@Nullable Offer getOffer() {
        return offer.orElse(null);
    }

    public String getSource() {
        return source;
    }

    public boolean isShared() {
        return feedback.getPart().equals("source")
                ? !new Query(external).text("shared").isEmpty()
                : offer.filter(found -> found.scope().equals("shared")).isPresent();
    }

    public boolean isMissing() {
        return missing;
    }

    public List<Templates.Offer> getAll() {
        return templates.all();
    }
}
