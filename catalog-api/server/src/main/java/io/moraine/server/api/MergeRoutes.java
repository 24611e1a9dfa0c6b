package io.moraine.server.api;

import static java.util.Objects.requireNonNullElse;

import io.moraine.client.api.ApiError;
import io.moraine.client.api.Commit;
import io.moraine.client.api.Conflict;
import io.moraine.client.api.MergeRequest;
import io.moraine.client.api.MergeResult;
import io.moraine.client.api.MergedEntry;
import io.moraine.client.api.Side;
import io.moraine.core.Catalog;
import io.moraine.core.entry.Name;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.merge.MergeConflict;
import io.moraine.core.merge.MergeOptions;
import io.moraine.core.merge.MergeOutcome;
import io.moraine.core.merge.MergeSide;
import io.moraine.core.merge.MergeStep;
import io.moraine.core.write.WriteContext;
import io.moraine.format.diff.ChangeMessage;
import io.moraine.server.http.Callers;
import io.moraine.versionstore.encoding.Hash;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.io.InputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;

/** Merges. */
@Path("/api/v1")
@Tag(name = "Merges")
public final class MergeRoutes {
  private final Catalog catalog;
  private final ApiRequests requests;

  MergeRoutes(Catalog catalog, ApiRequests requests) {
    this.catalog = catalog;
    this.requests = requests;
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
          @Content(
              mediaType = "application/json",
              schema = @Schema(implementation = ApiError.class)))
  public Response merge(@Context RoutingContext http, InputStream body) {
    MergeRequest request = requests.read(http, body, MergeRequest.class);
    if (request.message() != null && request.message().isBlank()) {
      throw CatalogException.invalid("The message is empty");
    }
    WriteContext context =
        new WriteContext(request.target(), Callers.of(http), request.message(), null);
    MergeOptions options =
        new MergeOptions(
            request.source(),
            Boolean.TRUE.equals(request.dryRun()),
            request.expectedSource(),
            request.expectedTarget(),
            null,
            resolutions(request),
            List.of(),
            List.of());
    MergeOutcome outcome = catalog.merges().merge(context, options);
    List<MergedEntry> entries = outcome.steps().stream().map(this::entry).toList();
    if (outcome.status() == MergeOutcome.Status.CONFLICTED) {
      String message =
          "Cannot merge %s into %s: %s"
              .formatted(
                  request.source(),
                  request.target(),
                  ChangeMessage.count(outcome.conflicts().size(), "conflict"));
      ApiError error =
          new ApiError(
              ErrorCode.MERGE_CONFLICT.name(),
              message,
              "Nothing was changed.",
              outcome.conflicts().stream().map(this::conflict).toList(),
              entries);
      return Response.status(Response.Status.CONFLICT)
          .type(MediaType.APPLICATION_JSON_TYPE)
          .entity(error)
          .build();
    }
    MergeResult result =
        new MergeResult(
            Replies.word(outcome.status()),
            outcome.source().toString(),
            outcome.target().toString(),
            outcome.head().toString(),
            entries,
            List.of());
    return Response.ok(result, MediaType.APPLICATION_JSON_TYPE).build();
  }

  private static Map<Name, MergeSide> resolutions(MergeRequest request) {
    Map<Name, MergeSide> sides = new LinkedHashMap<>();
    requireNonNullElse(request.resolutions(), Map.<String, Side>of())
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

  private MergedEntry entry(MergeStep step) {
    List<Commit> discarded =
        step.discarded().stream()
            .limit(Replies.MAX_LISTED)
            .map(change -> commit(change.commit()))
            .toList();
    return new MergedEntry(
        Replies.word(step.kind()),
        step.name().toString(),
        Replies.word(step.action()),
        step.previousName().map(Name::toString).orElse(null),
        discarded,
        step.discarded().size());
  }

  private Conflict conflict(MergeConflict conflict) {
    return new Conflict(
        Replies.word(conflict.kind()),
        conflict.name().toString(),
        conflict.rule(),
        conflict.message(),
        conflict.ours() == null ? null : commit(conflict.ours()),
        conflict.theirs() == null ? null : commit(conflict.theirs()),
        conflict.hint());
  }

  private Commit commit(Hash id) {
    return Replies.commit(catalog.revisions().lake(id).commit());
  }
}
