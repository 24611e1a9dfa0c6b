package io.moraine.server.api;

import static java.util.Objects.requireNonNullElse;

import io.moraine.client.api.CloneRequest;
import io.moraine.client.api.Commit;
import io.moraine.client.api.NamespaceRenameRequest;
import io.moraine.core.Catalog;
import io.moraine.core.entry.Name;
import io.moraine.core.write.WriteContext;
import io.moraine.server.http.Callers;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import java.io.InputStream;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

/** Changes of tables and namespaces for which Iceberg's protocol has no request. */
@Path("/api/v1")
@Tag(name = "Contents")
public final class StructureRoutes {
  private final Catalog catalog;
  private final ApiRequests requests;

  StructureRoutes(Catalog catalog, ApiRequests requests) {
    this.catalog = catalog;
    this.requests = requests;
  }

  @POST
  @Path("/clones")
  @Operation(summary = "Add a table that starts with another's files and history")
  @RequestBody(
      required = true,
      content =
          @Content(
              mediaType = "application/json",
              schema = @Schema(implementation = CloneRequest.class)))
  public Commit cloneTable(@Context RoutingContext http, InputStream body) {
    CloneRequest request = requests.read(http, body, CloneRequest.class);
    return Replies.commit(
        catalog
            .tables()
            .cloneTable(
                context(http, request.target(), request.message()),
                Name.parse(request.table()),
                requireNonNullElse(request.from(), request.target()),
                Name.parse(request.name())));
  }

  @POST
  @Path("/namespace-renames")
  @Operation(summary = "Move a namespace and all that is in it")
  @RequestBody(
      required = true,
      content =
          @Content(
              mediaType = "application/json",
              schema = @Schema(implementation = NamespaceRenameRequest.class)))
  public Commit renameNamespace(@Context RoutingContext http, InputStream body) {
    NamespaceRenameRequest request = requests.read(http, body, NamespaceRenameRequest.class);
    return Replies.commit(
        catalog
            .namespaces()
            .rename(
                context(http, request.target(), request.message()),
                Name.parse(request.namespace()),
                Name.parse(request.name())));
  }

  private static WriteContext context(
      RoutingContext http, String target, @Nullable String message) {
    return new WriteContext(target, Callers.of(http), message, null, true);
  }
}
