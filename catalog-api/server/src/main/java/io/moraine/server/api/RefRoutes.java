package io.moraine.server.api;

import static java.util.Objects.requireNonNullElse;

import io.moraine.client.api.CreateRefRequest;
import io.moraine.client.api.Page;
import io.moraine.client.api.Ref;
import io.moraine.client.api.ReflogEntry;
import io.moraine.client.api.ResetRequest;
import io.moraine.core.Catalog;
import io.moraine.core.error.CatalogException;
import io.moraine.server.http.Callers;
import io.moraine.versionstore.ref.Ref.Kind;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import java.io.InputStream;
import java.util.EnumSet;
import java.util.Set;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.ResponseStatus;
import org.jspecify.annotations.Nullable;

/** Branches, tags and their reflog. */
@Path("/api/v1")
@Tag(name = "Refs")
public final class RefRoutes {
  private final Catalog catalog;
  private final ApiRequests requests;

  RefRoutes(Catalog catalog, ApiRequests requests) {
    this.catalog = catalog;
    this.requests = requests;
  }

  @GET
  @Path("/refs")
  @Operation(summary = "List branches and tags, in the order of names")
  public Page<Ref> listRefs(
      @QueryParam("type") @Nullable String type,
      @QueryParam("prefix") @Nullable String prefix,
      @QueryParam("limit") @Nullable String limit,
      @QueryParam("pageToken") @Nullable String token) {
    return Replies.page(
        catalog
            .refs()
            .list(kinds(type), requireNonNullElse(prefix, ""), ApiRequests.paging(limit, token)),
        Replies::ref);
  }

  @GET
  @Path("/ref")
  @Operation(summary = "Get one branch or tag")
  public Ref getRef(@QueryParam("name") @Nullable String name) {
    return Replies.ref(catalog.revisions().requireRef(ApiRequests.required("name", name)));
  }

  @POST
  @Path("/refs")
  @ResponseStatus(201)
  @Operation(summary = "Create a branch or tag")
  @RequestBody(
      required = true,
      content =
          @Content(
              mediaType = "application/json",
              schema = @Schema(implementation = CreateRefRequest.class)))
  @APIResponse(
      responseCode = "201",
      description = "The new ref",
      content =
          @Content(mediaType = "application/json", schema = @Schema(implementation = Ref.class)))
  public Ref createRef(@Context RoutingContext http, InputStream body) {
    CreateRefRequest request = requests.read(http, body, CreateRefRequest.class);
    String from = requireNonNullElse(request.from(), catalog.revisions().defaultBranch());
    return Replies.ref(
        catalog
            .refs()
            .create(Kind.valueOf(request.type().name()), request.name(), from, Callers.of(http)));
  }

  @DELETE
  @Path("/refs")
  @Operation(summary = "Delete a branch or tag, and return it as it last stood")
  public Ref deleteRef(
      @Context RoutingContext http,
      @QueryParam("name") @Nullable String name,
      @QueryParam("type") @Nullable String type,
      @QueryParam("expected") @Nullable String expected) {
    return Replies.ref(
        catalog
            .refs()
            .delete(kinds(type), ApiRequests.required("name", name), expected, Callers.of(http)));
  }

  @POST
  @Path("/resets")
  @Operation(summary = "Point a branch at another revision")
  @RequestBody(
      required = true,
      content =
          @Content(
              mediaType = "application/json",
              schema = @Schema(implementation = ResetRequest.class)))
  public ReflogEntry reset(@Context RoutingContext http, InputStream body) {
    ResetRequest request = requests.read(http, body, ResetRequest.class);
    return Replies.move(
        catalog.refs().reset(request.branch(), request.to(), request.expected(), Callers.of(http)));
  }

  @GET
  @Path("/reflog")
  @Operation(summary = "List the moves of a ref, also of a deleted one, the newest first")
  public Page<ReflogEntry> listReflog(
      @QueryParam("ref") @Nullable String ref,
      @QueryParam("limit") @Nullable String limit,
      @QueryParam("pageToken") @Nullable String token) {
    return Replies.page(
        catalog.refs().reflog(ApiRequests.required("ref", ref), ApiRequests.paging(limit, token)),
        Replies::move);
  }

  private static Set<Kind> kinds(@Nullable String type) {
    Set<Kind> kinds = EnumSet.allOf(Kind.class);
    kinds.removeIf(kind -> type != null && !Replies.word(kind).equals(type));
    if (kinds.isEmpty()) {
      throw CatalogException.invalid("type must be 'branch' or 'tag', not '%s'".formatted(type));
    }
    return kinds;
  }
}
