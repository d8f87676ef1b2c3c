package berth.web.pages.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.application.Refusal;
import berth.application.admin.CatalogueAdmin;
import berth.application.admin.Pause;
import berth.application.submit.Planning;
import berth.catalogue.Cluster;
import berth.catalogue.NodeType;
import berth.catalogue.Queue;
import berth.catalogue.Softenv;
import berth.text.Causes;
import berth.text.InvalidInput;
import berth.web.pages.CatalogueSorting;
import berth.web.pages.Query;
import berth.web.pages.Slice;
import jakarta.annotation.PostConstruct;
import jakarta.enterprise.context.RequestScoped;
import jakarta.faces.context.ExternalContext;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Shows one cluster's queues, node types and software, and pauses or resumes its queues. */
@Named
@RequestScoped
public class ClusterPage {
    private static final int PAGE_SIZE = 200;

    @Inject
    Planning planning;

    @Inject
    CatalogueAdmin catalogueAdmin;

    @Inject
    ExternalContext external;

    private List<Queue> queues;
    private List<NodeType> nodeTypes;
    private Slice<Softenv> softenvs;
    private Map<String, Pause> pauses;
    private List<Pause> ownPauses;
    private String problem = "";

    @PostConstruct
    void load() {
        Query query = new Query(external);
        queues = planning.catalogueOrEmpty().queues().stream()
                .filter(queue -> queue.cluster().name().equals(query.text("name")))
                .toList();
        nodeTypes = query.sorted(Queue.nodeTypesOf(queues), CatalogueSorting.NODE_TYPES);
        queues = query.sorted(queues, CatalogueSorting.QUEUES);
        softenvs = query.slice(query.sorted(Queue.softenvsIn(queues), CatalogueSorting.SOFTWARE), PAGE_SIZE);
        pauses = catalogueAdmin.pauses();
        ownPauses = pauses.values().stream()
                .filter(pause -> pause.cluster().equals(query.text("name")))
                .sorted(Comparator.comparing(Pause::queueId))
                .toList();
        if (queues.isEmpty() && ownPauses.isEmpty()) {
            external.setResponseStatus(HttpServletResponse.SC_NOT_FOUND);
        }
    }

    public void pause() throws IOException {
        Query query = new Query(external);
        try {
            catalogueAdmin.pause(query.text("queue"), query.text("message"));
            reload();
        } catch (InvalidInput | Refusal e) {
            problem = Causes.of(e);
        }
    }

    public void resume() throws IOException {
        catalogueAdmin.resume(new Query(external).text("resumed"));
        if (queues.isEmpty()) {
            external.redirect("resources.xhtml");
        } else {
            reload();
        }
    }

    private void reload() throws IOException {
        external.redirect("cluster.xhtml?name=" + URLEncoder.encode(new Query(external).text("name"), UTF_8));
    }

    public @Nullable Cluster getCluster() {
        return queues.isEmpty() ? null : queues.get(0).cluster();
    }

    public List<Queue> getQueues() {
        return queues;
    }

    public List<NodeType> getNodeTypes() {
        return nodeTypes;
    }

    public Slice<Softenv> getSoftenvs() {
        return softenvs;
    }

    public Map<String, Pause> getPauses() {
        return pauses;
    }

    /** Returns this cluster's pauses, including those of queues that its source does not publish. */
    public List<Pause> getOwnPauses() {
        return ownPauses;
    }

    public boolean isPublished(String queueId) {
        return queues.stream().anyMatch(queue -> queue.id().equals(queueId));
    }

    public String getProblem() {
        return problem;
    }
}
