package berth.application.submit;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.application.AuditRecorder;
import berth.application.Refusal;
import berth.audit.AuditEvent;
import berth.description.reading.Template;
import berth.identity.Caller;
import berth.identity.User;
import berth.identity.UserStore;
import berth.job.JobStore;
import berth.text.DataSize;
import berth.text.InvalidInput;
import berth.text.Secrets;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;

/**
 * Manages the templates that the caller can use: their own, their projects', those that admins share, and those that come with Berth.
 */
@Stateless
@RolesAllowed(User.USER)
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class Templates {
    public static final DataSize LARGEST = new DataSize(64 << 10);
    static final List<SavedTemplate> SHIPPED = Stream.of("lammps", "gromacs", "quantum-espresso")
            .map(name -> new SavedTemplate(
                    name,
                    "",
                    SavedTemplate.Sharing.SHARED,
                    Uncheck.get(() -> IOUtils.toString(
                            Objects.requireNonNull(Templates.class.getResource(name + ".yaml")), UTF_8))))
            .toList();
    private static final int MAX_PER_USER = 200;

    /**
     * A template as one user sees it.
     *
     * @param scope {@code private}, {@code project}, {@code offered}, {@code shared} or {@code shipped}
     * @param offeredBy the owner's name if another user has offered it or shows it to a project, and otherwise an empty string
     */
    public record Offer(
            String id, String scope, String offeredBy, boolean editable, String source, Template template) {}

    @Inject
    Caller caller;

    @Inject
    TemplateStore store;

    @Inject
    UserStore users;

    @Inject
    JobStore jobs;

    @Inject
    AuditRecorder audit;

    public List<Offer> all() {
        return visible()
                .map(this::offer)
                .sorted(Comparator.comparing(Offer::scope)
                        .thenComparing(offer -> offer.template().title(), String.CASE_INSENSITIVE_ORDER))
                .toList();
    }

    public Offer find(String id) {
        return offer(saved(id));
    }

    public Offer save(Optional<String> id, String source, boolean shared) {
        return save(id, source, SavedTemplate.Sharing.of(shared, false));
    }

    /** @param id the template to replace, or nothing to create one */
    public Offer save(Optional<String> id, String source, SavedTemplate.Sharing sharing) {
        boolean shared = sharing == SavedTemplate.Sharing.SHARED;
        Optional<SavedTemplate> old = id.map(this::editable);
        if (shared && !caller.isAdmin()) {
            throw new Refusal(Refusal.Kind.FORBIDDEN, "template.admin-shares");
        } else if (source.getBytes(UTF_8).length > LARGEST.bytes()) {
            throw InvalidInput.of("", "value.at-most", LARGEST);
        } else if (old.isEmpty()
                && visible().filter(each -> each.isOwnedBy(caller.id())).count() >= MAX_PER_USER) {
            throw new Refusal(Refusal.Kind.TOO_MANY, "refusal.templates", MAX_PER_USER);
        }
        SavedTemplate saved = new SavedTemplate(
                id.orElseGet(() -> Secrets.random(10)),
                old.map(SavedTemplate::ownerId).orElse(callerId()),
                sharing,
                source);
        Optional<String> project = Template.parse(source).project();
        // An admin who shares a user's template with everyone need not be in its project.
        project.filter(name -> !shared && !jobs.isMember(name, saved.ownerId())).ifPresent(name -> {
            throw InvalidInput.of("project", "project.not-member-or-account", name);
        });
        project.ifPresent(saved::showTo);
        Offer offer = offer(saved);
        audit.runAudited(() -> {
            store.put(saved);
            if (shared || old.filter(SavedTemplate::isShared).isPresent()) {
                audit.recordChange(
                        shared ? AuditEvent.Action.TEMPLATE_SHARE : AuditEvent.Action.TEMPLATE_WITHDRAW,
                        saved.id(),
                        offer.template().title());
            }
        });
        return offer;
    }

    public void delete(String id) {
        SavedTemplate old = editable(id);
        if (isOfferedByAnother(old)) {
            throw new Refusal(Refusal.Kind.FORBIDDEN, "refusal.template-of-others");
        }
        audit.runAudited(() -> {
            store.remove(id);
            if (old.isShared()) {
                audit.recordChange(AuditEvent.Action.TEMPLATE_WITHDRAW, id, "");
            }
        });
    }

    private boolean isOfferedByAnother(SavedTemplate saved) {
        return saved.isOffered() && !saved.isOwnedBy(caller.id());
    }

    private Stream<SavedTemplate> visible() {
        List<SavedTemplate> offered = caller.isAdmin() ? store.offeredByOthers(callerId()) : List.of();
        Set<String> seen = new HashSet<>();
        return Stream.of(store.visibleTo(callerId()), offered, SHIPPED)
                .flatMap(List::stream)
                .filter(each -> seen.add(each.id()));
    }

    private SavedTemplate saved(String id) {
        return visible()
                .filter(each -> each.id().equals(id))
                .findFirst()
                .orElseThrow(() -> new Refusal(Refusal.Kind.NOT_FOUND, "refusal.no-template", id));
    }

    private SavedTemplate editable(String id) {
        return Optional.of(saved(id))
                .filter(this::mayEdit)
                .orElseThrow(() -> new Refusal(Refusal.Kind.FORBIDDEN, "refusal.template-of-others"));
    }

    private boolean mayEdit(SavedTemplate saved) {
        return !saved.isShipped()
                && (saved.isShared()
                        ? caller.isAdmin()
                        : saved.isOwnedBy(caller.id()) || (saved.isOffered() && caller.isAdmin()));
    }

    private Offer offer(SavedTemplate saved) {
        return new Offer(
                saved.id(),
                scopeOf(saved),
                !saved.isShared() && !saved.isOwnedBy(caller.id())
                        ? users.find(saved.ownerId()).map(User::name).orElse(saved.ownerId())
                        : "",
                mayEdit(saved),
                saved.source(),
                Template.stored(saved.source()));
    }

    private static String scopeOf(SavedTemplate saved) {
        if (saved.isShared()) {
            return saved.isShipped() ? "shipped" : "shared";
        }
        return saved.isOffered()
                ? "offered"
                : saved.project().map(any -> "project").orElse("private");
    }

    private String callerId() {
        return caller.id().value();
    }
}
