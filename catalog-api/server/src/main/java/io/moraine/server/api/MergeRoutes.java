package io.moraine.server.api;

import static java.util.Objects.requireNonNullElse;

import io.moraine.client.api.ApiError;
import io.moraine.client.api.IsolationLevel;
import io.moraine.client.api.MergeRequest;
import io.moraine.client.api.MergeResult;
import io.moraine.client.api.PickRequest;
import io.moraine.client.api.RebaseRequest;
import io.moraine.client.api.RestoreRequest;
import io.moraine.client.api.Side;
import io.moraine.core.Catalog;
import io.moraine.core.entry.Name;
import io.moraine.core.error.CatalogException;
import io.moraine.core.merge.MergeOptions;
import io.moraine.core.merge.MergeOutcome;
import io.moraine.core.merge.MergeSide;
import io.moraine.core.write.WriteContext;
import io.moraine.format.merge.Isolation;
import io.moraine.server.http.Callers;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import java.io.InputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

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
    WriteContext context = context(http, request.target(), request.message());
    return replies.ofMerge(
        catalog.merges().merge(context, options(request)),
        context,
        "merge %s into %s".formatted(request.source(), request.target()));
  }

  static MergeOptions options(MergeRequest request) {
    return new MergeOptions(
        request.source(),
        Boolean.TRUE.equals(request.dryRun()),
        request.expectedSource(),
        request.expectedTarget(),
        isolation(request.isolation()),
        resolutions(request.resolutions()),
        items(
            "replaces",
            request.replaces(),
            rows ->
                new MergeOptions.Replaced(
                    Name.parse(ApiRequests.required("replaces.table", rows.table())),
                    rows.filter())),
        items("requireUnchanged", request.requireUnchanged(), Name::parse));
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
    WriteContext context = context(http, request.target(), request.message());
    return replies.ofOther(
        catalog.picks().revert(context, options(request)),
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
    WriteContext context = context(http, request.target(), request.message());
    return replies.ofOther(
        catalog.picks().cherryPick(context, options(request)),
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
        options(
            request.onto(), request.dryRun(), request.expectedTarget(), request.isolation(), null);
    WriteContext context = context(http, request.target(), null);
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
    List<Name> tables = items("tables", request.tables(), Name::parse);
    if (tables.isEmpty() != Boolean.TRUE.equals(request.all())) {
      throw CatalogException.invalid("A restore needs either 'tables' or 'all'");
    }
    WriteContext context = context(http, request.target(), request.message());
    MergeOptions options =
        options(request.from(), request.dryRun(), request.expectedTarget(), null, null);
    MergeOutcome outcome =
        tables.isEmpty()
            ? catalog.restores().restoreAll(context, options)
            : catalog.restores().restore(context, options, tables);
    return replies.ofOther(
        outcome, context, "restore from %s on %s".formatted(request.from(), request.target()));
  }

  static WriteContext context(RoutingContext http, String target, @Nullable String message) {
    if (message != null && message.isBlank()) {
      throw CatalogException.invalid("The message is empty");
    }
    return new WriteContext(target, Callers.of(http), message, null, false);
  }

  private static MergeOptions options(PickRequest request) {
    return options(
        request.commit(),
        request.dryRun(),
        request.expectedTarget(),
        request.isolation(),
        request.resolutions());
  }

  private static MergeOptions options(
      String source,
      @Nullable Boolean dryRun,
      @Nullable String expectedTarget,
      @Nullable IsolationLevel level,
      @Nullable Map<String, Side> sides) {
    return new MergeOptions(
        source,
        Boolean.TRUE.equals(dryRun),
        null,
        expectedTarget,
        isolation(level),
        resolutions(sides),
        List.of(),
        List.of());
  }

  private static @Nullable Isolation isolation(@Nullable IsolationLevel level) {
    return level == null ? null : Isolation.valueOf(level.name());
  }

  static <T, R> List<R> items(String field, @Nullable List<T> items, Function<T, R> reader) {
    return items == null
        ? List.of()
        : items.stream()
            .map(item -> reader.apply(ApiRequests.required("each item of " + field, item)))
            .toList();
  }

  private static Map<Name, MergeSide> resolutions(@Nullable Map<String, Side> given) {
    Map<Name, MergeSide> sides = new LinkedHashMap<>();
    requireNonNullElse(given, Map.<String, Side>of())
        .forEach(
            (name, side) -> {
              if (sides.put(
                      Name.parse(name),
                      MergeSide.valueOf(ApiRequests.required("resolutions." + name, side).name()))
                  != null) {
                throw CatalogException.invalid("%s has two resolutions".formatted(name));
              }
            });
    return sides;
  }
}
