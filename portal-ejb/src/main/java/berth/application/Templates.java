package berth.application;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.description.Template;
import berth.identity.AuditEvent;
import berth.identity.User;
import berth.text.DataSize;
import berth.text.InvalidInput;
import berth.text.Json;
import berth.text.Secrets;
import jakarta.annotation.Resource;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ejb.SessionContext;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import jakarta.json.JsonObject;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;

/** The templates that the caller can use: their own, those that admins share, and those that come with Berth. */
@Stateless
@RolesAllowed(User.USER)
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class Templates {
    public static final DataSize LARGEST = new DataSize(64 << 10);
    static final List<SavedTemplate> SHIPPED = Stream.of("lammps", "gromacs", "quantum-espresso")
            .map(name -> new SavedTemplate(
                    name,
                    "",
                    true,
                    Uncheck.get(() -> IOUtils.toString(
                            Objects.requireNonNull(Templates.class.getResource(name + ".yaml")), UTF_8))))
            .toList();
    private static final int MOST = 200;

    /** @param scope private, shared or shipped */
    public record Offer(String id, String scope, boolean editable, String source, Template template) {
        public JsonObject toJson() {
            return Json.merged(
                    Json.object("id", id, "scope", scope, "editable", editable, "source", source), template.toJson());
        }
    }

    @Inject
    TemplateStore store;

    @Inject
    Trail trail;

    @Resource
    SessionContext caller;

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

    /** @param id of the one that it replaces */
    public Offer save(Optional<String> id, String source, boolean shared) {
        Optional<SavedTemplate> old = id.map(this::editable);
        if (shared && !caller.isCallerInRole(User.ADMIN)) {
            throw new Refusal(Refusal.Kind.FORBIDDEN, "refusal.share");
        } else if (source.getBytes(UTF_8).length > LARGEST.bytes()) {
            throw InvalidInput.of("", "value.at-most", LARGEST);
        } else if (old.isEmpty()
                && visible().filter(each -> each.ownerId().equals(me())).count() >= MOST) {
            throw new Refusal(Refusal.Kind.TOO_MANY, "refusal.templates", MOST);
        }
        SavedTemplate saved = new SavedTemplate(
                id.orElseGet(() -> Secrets.random(10)),
                old.map(SavedTemplate::ownerId).orElse(me()),
                shared,
                source);
        Offer offer = offer(saved);
        store.put(saved);
        if (shared || old.filter(SavedTemplate::isShared).isPresent()) {
            trail.done(
                    me(),
                    shared ? AuditEvent.Action.TEMPLATE_SHARE : AuditEvent.Action.TEMPLATE_WITHDRAW,
                    saved.id(),
                    offer.template().title());
        }
        return offer;
    }

    public void delete(String id) {
        SavedTemplate old = editable(id);
        store.remove(id);
        if (old.isShared()) {
            trail.done(me(), AuditEvent.Action.TEMPLATE_WITHDRAW, id, "");
        }
    }

    private Stream<SavedTemplate> visible() {
        return Stream.concat(store.visibleTo(me()).stream(), SHIPPED.stream());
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
        return !saved.ownerId().isEmpty() && (!saved.isShared() || caller.isCallerInRole(User.ADMIN));
    }

    private Offer offer(SavedTemplate saved) {
        return new Offer(
                saved.id(),
                saved.ownerId().isEmpty() ? "shipped" : saved.isShared() ? "shared" : "private",
                mayEdit(saved),
                saved.source(),
                Template.parse(saved.source()));
    }

    private String me() {
        return caller.getCallerPrincipal().getName();
    }
}
