package berth.web.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.application.Refusal;
import berth.dispatch.Outage;
import berth.placement.Plan;
import berth.text.Causes;
import berth.text.InvalidInput;
import berth.text.Json;
import berth.text.Log;
import berth.text.Message;
import jakarta.ejb.EJBAccessException;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.ext.ExceptionMapper;
import java.util.Optional;

/** Every failure as an RFC 9457 problem. */
public class Problems implements ExceptionMapper<Exception> {
    public static final String TYPE = "application/problem+json";
    private static final Log LOG = new Log(Problems.class);

    public static JsonObject body(int status, String detail) {
        String title = Optional.ofNullable(Response.Status.fromStatusCode(status))
                .map(Response.Status::getReasonPhrase)
                .orElse("Unprocessable Content");
        return Json.object("type", "about:blank", "title", title, "status", status, "detail", detail);
    }

    public static int statusOf(Refusal refusal) {
        return switch (refusal.kind()) {
            case FORBIDDEN -> 403;
            case NOT_FOUND -> 404;
            case CONFLICT -> 409;
            case TOO_LARGE -> 413;
            case NOTHING_FITS -> 422;
            case TOO_MANY -> 429;
            case UNAVAILABLE -> 503;
        };
    }

    @Override
    public Response toResponse(Exception failure) {
        JsonObject problem = problem(failure);
        return Response.status(problem.getInt("status"))
                .type(TYPE)
                .entity(problem.toString().getBytes(UTF_8))
                .build();
    }

    public static JsonObject problem(Exception failure) {
        if (failure instanceof InvalidInput invalid) {
            return Json.merged(
                    body(400, String.valueOf(invalid.getMessage())), Json.object("errors", invalid.errorsAsJson()));
        } else if (failure instanceof Refusal refusal) {
            return Json.merged(
                    body(statusOf(refusal), Causes.of(refusal)),
                    refusal.plan().map(Plan::toJson).orElse(JsonValue.EMPTY_JSON_OBJECT));
        } else if (failure instanceof EJBAccessException) {
            return body(403, Message.of("refusal.role").text());
        } else if (failure instanceof WebApplicationException web) {
            return body(
                    web.getResponse().getStatus(),
                    web.getResponse().getStatusInfo().getReasonPhrase() + ".");
        } else if (Outage.ofDatabase(failure)) {
            return body(503, Message.of("refusal.database").text());
        }
        LOG.error("A request failed", failure);
        return body(500, Message.of("refusal.failed").text());
    }
}
