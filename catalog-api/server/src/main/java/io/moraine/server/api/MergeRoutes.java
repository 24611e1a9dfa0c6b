package io.moraine.server.api;

import io.moraine.client.api.ApiError;
import io.moraine.client.api.MergeRequest;
import io.moraine.client.api.MergeResult;
import io.moraine.client.api.PickRequest;
import io.moraine.client.api.RebaseRequest;
import io.moraine.client.api.RestoreRequest;
import io.moraine.core.Catalog;
import io.moraine.core.entry.Name;
import io.moraine.core.error.CatalogException;
import io.moraine.core.merge.MergeOptions;
import io.moraine.core.merge.MergeOutcome;
import io.moraine.core.write.WriteContext;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import java.io.InputStream;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;

/** Merge, and the operations on the same engine. */
@Path("/api/v1")
@Tag(name = "Merges")
@APIResponse(
    responseCode = "200",
    description = "What happened to each table",
    content =
        @Content(
            mediaType = "application/json",
            schema = @Schema(implementation = MergeResult.class)))
@APIResponse(
    responseCode = "409",
    description = "Every conflict, or a branch that has moved",
    content =
        @Content(mediaType = "application/json", schema = @Schema(implementation = ApiError.class)))
@APIResponse(
    responseCode = "422",
    description = "Every check, of which some have failed or are pending",
    content =
        @Content(mediaType = "application/json", schema = @Schema(implementation = ApiError.class)))
public final class MergeRoutes {
  private final Catalog catalog;
  private final ApiRequests requests;
  private final MergeReplies replies;

  MergeRoutes(Catalog catalog, ApiRequests requests, MergeReplies replies) {
    this.catalog = catalog;
    this.requests = requests;
    this.replies = replies;
  }

  @POST
  @Path("/merges")
  @Operation(summary = "Merge a revision into a branch, as one commit with two parents")
  @RequestBody(
      required = true,
      content =
          @Content(
              mediaType = "application/json",
              schema = @Schema(implementation = MergeRequest.class)))
  public Response merge(@Context RoutingContext http, InputStream body) {
    MergeRequest request = requests.read(http, body, MergeRequest.class);
    WriteContext context = MergeRequests.context(http, request.target(), request.message());
    return replies.ofMerge(
        catalog.merges().merge(context, MergeRequests.options(request)),
        context,
        "merge %s into %s".formatted(request.source(), request.target()));
  }

  @POST
  @Path("/reverts")
  @Operation(summary = "Undo one commit or a whole merge, and keep what came later")
  @RequestBody(
      required = true,
      content =
          @Content(
              mediaType = "application/json",
              schema = @Schema(implementation = PickRequest.class)))
  public Response revert(@Context RoutingContext http, InputStream body) {
    PickRequest request = requests.read(http, body, PickRequest.class);
    WriteContext context = MergeRequests.context(http, request.target(), request.message());
    return replies.ofOther(
        catalog.picks().revert(context, MergeRequests.options(request)),
        context,
        "revert %s on %s".formatted(request.commit(), request.target()));
  }

  @POST
  @Path("/cherry-picks")
  @Operation(summary = "Do one commit again on a branch")
  @RequestBody(
      required = true,
      content =
          @Content(
              mediaType = "application/json",
              schema = @Schema(implementation = PickRequest.class)))
  public Response cherryPick(@Context RoutingContext http, InputStream body) {
    PickRequest request = requests.read(http, body, PickRequest.class);
    WriteContext context = MergeRequests.context(http, request.target(), request.message());
    return replies.ofOther(
        catalog.picks().cherryPick(context, MergeRequests.options(request)),
        context,
        "pick %s onto %s".formatted(request.commit(), request.target()));
  }

  @POST
  @Path("/rebases")
  @Operation(summary = "Make a branch's own commits again on top of a revision")
  @RequestBody(
      required = true,
      content =
          @Content(
              mediaType = "application/json",
              schema = @Schema(implementation = RebaseRequest.class)))
  public Response rebase(@Context RoutingContext http, InputStream body) {
    RebaseRequest request = requests.read(http, body, RebaseRequest.class);
    MergeOptions options =
        MergeRequests.options(
            request.onto(), request.dryRun(), request.expectedTarget(), request.isolation(), null);
    WriteContext context = MergeRequests.context(http, request.target(), null);
    return replies.ofOther(
        catalog.picks().rebase(context, options),
        context,
        "rebase %s onto %s".formatted(request.target(), request.onto()));
  }

  @POST
  @Path("/restores")
  @Operation(summary = "Put tables, or the whole catalog, back as they were, as a new commit")
  @RequestBody(
      required = true,
      content =
          @Content(
              mediaType = "application/json",
              schema = @Schema(implementation = RestoreRequest.class)))
  public Response restore(@Context RoutingContext http, InputStream body) {
    RestoreRequest request = requests.read(http, body, RestoreRequest.class);
    List<Name> tables = ApiRequests.items("tables", request.tables(), Name::parse);
    if (tables.isEmpty() != Boolean.TRUE.equals(request.all())) {
      throw CatalogException.invalid("A restore needs either 'tables' or 'all'");
    }
    WriteContext context = MergeRequests.context(http, request.target(), request.message());
    MergeOptions options =
        MergeRequests.options(
            request.from(), request.dryRun(), request.expectedTarget(), null, null);
    MergeOutcome outcome =
        tables.isEmpty()
            ? catalog.restores().restoreAll(context, options)
            : catalog.restores().restore(context, options, tables);
    return replies.ofOther(
        outcome, context, "restore from %s on %s".formatted(request.from(), request.target()));
  }
}
