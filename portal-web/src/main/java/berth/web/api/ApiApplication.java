package berth.web.api;

import berth.web.api.routes.AuditRoutes;
import berth.web.api.routes.ClusterFileRoutes;
import berth.web.api.routes.ClusterRoutes;
import berth.web.api.routes.ConnectionRoutes;
import berth.web.api.routes.FileRoutes;
import berth.web.api.routes.HistoryRoutes;
import berth.web.api.routes.JobRoutes;
import berth.web.api.routes.OperationRoutes;
import berth.web.api.routes.PlanRoutes;
import berth.web.api.routes.ProfileRoutes;
import berth.web.api.routes.ProjectRoutes;
import berth.web.api.routes.ResultRoutes;
import berth.web.api.routes.SessionRoutes;
import berth.web.api.routes.SiteRoutes;
import berth.web.api.routes.SubmitRoutes;
import berth.web.api.routes.TemplateRoutes;
import berth.web.api.routes.UploadRoutes;
import berth.web.api.routes.UserRoutes;
import jakarta.ws.rs.core.Application;
import java.util.Set;

/** The JAX-RS application. It is declared in {@code web.xml}, which sets its path and lets it read multipart bodies. */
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
                ClusterRoutes.class,
                ClusterFileRoutes.class,
                SessionRoutes.class,
                SiteRoutes.class,
                OperationRoutes.class,
                ProfileRoutes.class,
                ConnectionRoutes.class,
                UserRoutes.class,
                ResultRoutes.class,
                ProjectRoutes.class,
                AuditRoutes.class,
                DocumentRoutes.class,
                Problems.class,
                RecordWriter.class);
    }
}
