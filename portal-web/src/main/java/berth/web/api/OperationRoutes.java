package berth.web.api;

import berth.application.Operations;
import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;

@Path("/")
@RequestScoped
public class OperationRoutes {
    @Inject
    Operations operations;

    /** Through a file, so that a slow client holds no transaction open, and a failure is an error and not a short answer. */
    @GET
    @Path("database")
    @Produces("application/jsonl")
    public InputStream database() throws IOException {
        return Files.newInputStream(operations.dump(), StandardOpenOption.DELETE_ON_CLOSE);
    }
}
