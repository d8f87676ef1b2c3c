package berth.web.api.routes;

import berth.application.projects.Projects;
import berth.web.api.Body;
import berth.wire.users.ProjectJson;
import berth.wire.users.ProjectsJson;
import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** The routes that make projects, and choose their members. */
@Path("projects")
@RequestScoped
@Produces(MediaType.APPLICATION_JSON)
public class ProjectRoutes {
    @Inject
    Projects projects;

    @GET
    public ProjectsJson all() {
        return new ProjectsJson(
                projects.all().stream().map(ProjectRoutes::answer).toList());
    }

    @POST
    public Response create(InputStream body) throws IOException {
        String name = Body.read(
                body,
                List.of("name"),
                fields -> fields.required("name", text -> text).orElse(""));
        return Response.status(Response.Status.CREATED)
                .entity(answer(projects.create(name)))
                .build();
    }

    @DELETE
    @Path("{project}")
    public void delete(@PathParam("project") String name) {
        projects.delete(name);
    }

    @PUT
    @Path("{project}/members/{user}")
    public ProjectJson addMember(@PathParam("project") String name, @PathParam("user") String user) {
        return answer(projects.addMember(name, user));
    }

    @DELETE
    @Path("{project}/members/{user}")
    public void removeMember(@PathParam("project") String name, @PathParam("user") String user) {
        projects.removeMember(name, user);
    }

    private static ProjectJson answer(Projects.View project) {
        return new ProjectJson(project.name(), project.owner(), project.members());
    }
}
