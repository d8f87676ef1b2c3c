package berth.web.pages;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.application.Oversight;
import berth.application.Pause;
import berth.application.Planning;
import berth.application.Refusal;
import berth.catalogue.Cluster;
import berth.catalogue.NodeType;
import berth.catalogue.Queue;
import berth.catalogue.Softenv;
import berth.text.Causes;
import berth.text.InvalidInput;
import jakarta.annotation.PostConstruct;
import jakarta.enterprise.context.RequestScoped;
import jakarta.faces.context.ExternalContext;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** All that is known of one cluster, and the pausing of its queues. */
@Named
@RequestScoped
public class ClusterPage {
    private static final int PAGE = 200;

    @Inject
    Planning planning;

    @Inject
    Oversight oversight;

    @Inject
    ExternalContext external;

    private List<Queue> queues;
    private List<NodeType> nodeTypes;
    private Slice<Softenv> softenvs;
    private Map<String, Pause> pauses;
    private String problem = "";

    @PostConstruct
    void load() {
        Query query = new Query(external);
        queues = planning.catalogueSoFar().queues().stream()
                .filter(queue -> queue.cluster().name().equals(query.text("name")))
                .toList();
        nodeTypes = Queue.nodeTypesOf(queues);
        softenvs = query.slice(Queue.softenvsIn(queues), PAGE);
        pauses = oversight.pauses();
        if (queues.isEmpty()) {
            external.setResponseStatus(HttpServletResponse.SC_NOT_FOUND);
        }
    }

    public void pause() throws IOException {
        Query query = new Query(external);
        try {
            oversight.pause(query.text("queue"), query.text("message"));
            reload();
        } catch (InvalidInput | Refusal e) {
            problem = Causes.of(e);
        }
    }

    public void resume(String queueId) throws IOException {
        oversight.resume(queueId);
        reload();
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

    public String getProblem() {
        return problem;
    }
}
