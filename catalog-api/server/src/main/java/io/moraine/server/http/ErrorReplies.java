package io.moraine.server.http;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.moraine.client.api.ApiError;
import io.moraine.client.api.ApiJson;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.format.text.Phrases;
import io.vertx.core.buffer.Buffer;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Optional;
import org.jboss.logging.Logger;
import org.jboss.resteasy.reactive.server.ServerExceptionMapper;

/** The one place where error codes become HTTP, in the shape of the API that was called. */
public final class ErrorReplies {
  private static final Logger LOG = Logger.getLogger(ErrorReplies.class);
  private static final ObjectMapper JSON = ApiJson.newMapper();
  private static final String FAILURE = CatalogException.class.getName();

  /** A status, and the exception by whose name Iceberg's clients know it. */
  private record Mapping(int status, String icebergType) {}

  private static Mapping mappingOf(ErrorCode code) {
    return switch (code) {
      case INVALID_REQUEST,
          INVALID_POLICY,
          LIMIT_EXCEEDED,
          AMBIGUOUS_REVISION,
          READ_ONLY_REVISION,
          IDEMPOTENCY_KEY_REUSED ->
          new Mapping(400, "BadRequestException");
      // By this name Java clients throw what Iceberg's builders would have thrown in their process.
      case INVALID_METADATA -> new Mapping(400, "IllegalArgumentException");
      case UNAUTHENTICATED -> new Mapping(401, "NotAuthorizedException");
      case PERMISSION_DENIED, LOCATION_REFUSED, FOREIGN_ORIGIN, DEFAULT_BRANCH, BRANCH_PROTECTED ->
          new Mapping(403, "ForbiddenException");
      case REF_NOT_FOUND -> new Mapping(404, "NoSuchWarehouseException");
      case NAMESPACE_NOT_FOUND -> new Mapping(404, "NoSuchNamespaceException");
      case TABLE_NOT_FOUND -> new Mapping(404, "NoSuchTableException");
      case VIEW_NOT_FOUND -> new Mapping(404, "NoSuchViewException");
      case METADATA_NOT_FOUND,
          POLICY_NOT_FOUND,
          WEBHOOK_NOT_FOUND,
          JOB_NOT_FOUND,
          PRINCIPAL_NOT_FOUND,
          TOKEN_NOT_FOUND,
          GRANT_NOT_FOUND,
          NO_SUCH_ROUTE ->
          new Mapping(404, "NotFoundException");
      case PLAN_NOT_FOUND -> new Mapping(404, "NoSuchPlanIdException");
      case PLAN_TASK_NOT_FOUND -> new Mapping(404, "NoSuchPlanTaskException");
      case METHOD_NOT_ALLOWED -> new Mapping(405, "UnsupportedOperationException");
      case NAME_TAKEN, REF_EXISTS -> new Mapping(409, "AlreadyExistsException");
      case NAMESPACE_NOT_EMPTY -> new Mapping(409, "NamespaceNotEmptyException");
      case COMMIT_CONFLICT, MERGE_CONFLICT, BRANCH_MOVED, POLICY_CHANGED, WAREHOUSE_NOT_OWNED ->
          new Mapping(409, "CommitFailedException");
      // Not 404, of which Spark would keep only "table not found".
      case PAST_RETENTION -> new Mapping(410, "PastRetentionException");
      case REQUEST_TOO_LARGE -> new Mapping(413, "BadRequestException");
      case CONTRADICTORY_UPDATE, CHECKS_FAILED -> new Mapping(422, "UnprocessableEntityException");
      case BUSY -> new Mapping(429, "TooManyRequestsException");
      case SHUTTING_DOWN -> new Mapping(503, "ServiceUnavailableException");
      // Not 503, which Iceberg's clients answer by sending the commit again, blindly.
      case STORAGE_FAILURE, INTERNAL -> new Mapping(500, "ServiceFailureException");
    };
  }

  @ServerExceptionMapper(Throwable.class)
  public Response reply(Throwable thrown, RoutingContext context) {
    CatalogException failure =
        thrown instanceof WebApplicationException routing
            ? ofRouting(routing, context)
            : CatalogException.from(thrown);
    if (!Callers.accessOf(context).readsEverything()) {
      failure = failure.withoutNamesFromTheCatalog();
    }
    log(context, failure, thrown);
    note(context, failure);
    return Response.status(mappingOf(failure.code()).status())
        .header("Retry-After", failure.code() == ErrorCode.BUSY ? "1" : null)
        .header(
            "WWW-Authenticate",
            failure.code() == ErrorCode.UNAUTHENTICATED ? challenge(context) : null)
        .type(MediaType.APPLICATION_JSON_TYPE)
        .entity(body(failure, context))
        .build();
  }

  private static void log(RoutingContext context, CatalogException failure, Throwable thrown) {
    String request = context.request().method() + " " + context.request().path();
    if (failure.code() == ErrorCode.INTERNAL) {
      LOG.error(request + " failed", thrown);
    } else if (failure.code() == ErrorCode.STORAGE_FAILURE) {
      LOG.error(request + " failed: " + Phrases.oneLine(failure.getMessage()));
    }
  }

  /** Keeps why a request is refused, for the audit log. */
  public static void note(RoutingContext context, CatalogException failure) {
    context.put(FAILURE, failure);
  }

  public static Optional<CatalogException> failureOf(RoutingContext context) {
    return Optional.ofNullable(context.get(FAILURE));
  }

  /** Answers a caller who is not yet known, and so is not told what went wrong inside. */
  public static void sendFailure(RoutingContext context, Throwable thrown) {
    CatalogException failure = CatalogException.from(thrown);
    log(context, failure, thrown);
    send(
        context,
        mappingOf(failure.code()).status() == 500
            ? new CatalogException(failure.code(), "The server cannot check tokens now")
                .withHint("Nothing was applied. The server's log has the details.")
            : failure);
  }

  /** Answers a request that has not reached a route. */
  public static void send(RoutingContext context, CatalogException failure) {
    note(context, failure);
    if (failure.code() == ErrorCode.UNAUTHENTICATED) {
      context.response().putHeader("WWW-Authenticate", challenge(context));
    }
    context.request().resume();
    context
        .response()
        .setStatusCode(mappingOf(failure.code()).status())
        .putHeader("Content-Type", MediaType.APPLICATION_JSON)
        .end(Buffer.buffer(body(failure, context)));
  }

  private static String challenge(RoutingContext context) {
    boolean hasToken = context.request().headers().contains("Authorization");
    return "Bearer realm=\"moraine\"" + (hasToken ? ", error=\"invalid_token\"" : "");
  }

  private static CatalogException ofRouting(
      WebApplicationException routing, RoutingContext context) {
    String request = context.request().method() + " " + context.request().path();
    int status = routing.getResponse().getStatus();
    return switch (status) {
      case 404 ->
          new CatalogException(ErrorCode.NO_SUCH_ROUTE, "There is no route " + request)
              .withHint(
                  "The Iceberg catalog is at /iceberg, and /q/openapi describes /api/v1. Nessie's"
                      + " clients must use its API v2, at /api/v2.");
      case 405 -> new CatalogException(ErrorCode.METHOD_NOT_ALLOWED, request + " is not supported");
      default ->
          status < 500
              ? CatalogException.invalid("The request is malformed: " + routing.getMessage())
              : CatalogException.from(routing);
    };
  }

  private static byte[] body(CatalogException failure, RoutingContext context) {
    String message = failure.getMessage();
    Object body = ApiError.of(failure.code().name(), message, failure.hint());
    if (context.request().path().startsWith("/iceberg")) {
      Mapping mapping = mappingOf(failure.code());
      body =
          Map.of(
              "error",
              Map.of(
                  "message",
                  failure.hint() == null ? message : message + ". " + failure.hint(),
                  "type",
                  mapping.icebergType(),
                  "code",
                  mapping.status()));
    } else if (context.request().path().startsWith(NessieError.ROOT + "/")) {
      body = NessieError.of(failure, mappingOf(failure.code()).status());
    }
    try {
      return JSON.writeValueAsBytes(body);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
