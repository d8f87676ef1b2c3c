package berth.web.api;

import jakarta.ws.rs.core.Application;
import java.util.Set;

/** {@code web.xml} gives its path, and lets it read multipart bodies. */
public class ApiApplication extends Application {
    @Override
    public Set<Class<?>> getClasses() {
        return Set.of(
                PlanRoutes.class,
                JobRoutes.class,
                SubmitRoutes.class,
                HistoryRoutes.class,
                TemplateRoutes.class,
                FileRoutes.class,
                UploadRoutes.class,
                OperationRoutes.class,
                ProfileRoutes.class,
                UserRoutes.class,
                AuditRoutes.class,
                DocumentRoutes.class,
                Problems.class);
    }
}
