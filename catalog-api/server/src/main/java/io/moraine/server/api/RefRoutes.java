package io.moraine.server.api;

import static java.util.Objects.requireNonNullElse;

import io.moraine.client.api.CreateRefRequest;
import io.moraine.client.api.LifetimeRequest;
import io.moraine.client.api.Page;
import io.moraine.client.api.Ref;
import io.moraine.client.api.ReflogEntry;
import io.moraine.client.api.ResetRequest;
import io.moraine.client.api.RestoreRefRequest;
import io.moraine.core.Catalog;
import io.moraine.core.error.CatalogException;
import io.moraine.core.ref.Lifetime;
import io.moraine.core.revision.Search;
import io.moraine.server.http.Callers;
import io.moraine.server.job.Scheduler;
import io.moraine.versionstore.ref.Ref.Kind;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import java.io.InputStream;
import java.time.Instant;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.ResponseStatus;
import org.jspecify.annotations.Nullable;

/** Branches, tags, their lifetimes and their reflog. */
@Path("/api/v1")
@Tag(name = "Refs")
public final class RefRoutes {
  private final Catalog catalog;
  private final ApiRequests requests;
  private final Scheduler scheduler;

  RefRoutes(Catalog catalog, ApiRequests requests, Scheduler scheduler) {
    this.scheduler = scheduler;
    this.catalog = catalog;
    this.requests = requests;
  }

  @GET
  @Path("/refs")
  @Operation(summary = "List branches and tags, in the order of names")
  public Page<Ref> listRefs(
      @Context RoutingContext http,
      @QueryParam("type") @Nullable String type,
      @QueryParam("prefix") @Nullable String prefix,
      @QueryParam("search") @Nullable String search,
      @QueryParam("limit") @Nullable String limit,
      @QueryParam("pageToken") @Nullable String token) {
    return Replies.page(
        catalog
            .refs()
            .list(
                Callers.accessOf(http),
                kinds(type),
                requireNonNullElse(prefix, ""),
                Search.of(search),
                ApiRequests.paging(limit, token)),
        this::reply);
  }

  @GET
  @Path("/deleted-refs")
  @Operation(summary = "List the move that deleted each name that is not in use now")
  public Page<ReflogEntry> listDeletedRefs(
      @Context RoutingContext http,
      @QueryParam("search") @Nullable String search,
      @QueryParam("limit") @Nullable String limit,
      @QueryParam("pageToken") @Nullable String token) {
    return Replies.page(
        catalog
            .refs()
            .listDeleted(
                Callers.accessOf(http), Search.of(search), ApiRequests.paging(limit, token)),
        Replies::move);
  }

  @GET
  @Path("/ref")
  @Operation(summary = "Get one branch or tag")
  public Ref getRef(@Context RoutingContext http, @QueryParam("name") @Nullable String name) {
    return reply(catalog.refs().get(Callers.accessOf(http), ApiRequests.required("name", name)));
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
    Kind kind = Kind.valueOf(request.type().name());
    if (request.lifetime() == null) {
      return reply(catalog.refs().create(kind, request.name(), from, Callers.of(http)));
    } else if (kind != Kind.BRANCH) {
      throw CatalogException.invalid("Only a branch can have a lifetime");
    }
    return watched(
        catalog
            .lifetimes()
            .create(request.name(), from, lifetime(request.lifetime()), Callers.of(http)));
  }

  @POST
  @Path("/ref-restores")
  @Operation(summary = "Bring back a deleted branch or tag, at the commit that it last had")
  @RequestBody(
      required = true,
      content =
          @Content(
              mediaType = "application/json",
              schema = @Schema(implementation = RestoreRefRequest.class)))
  public Ref restoreRef(@Context RoutingContext http, InputStream body) {
    RestoreRefRequest request = requests.read(http, body, RestoreRefRequest.class);
    Set<Kind> kinds = kinds(request.type() == null ? null : Replies.word(request.type()));
    return reply(catalog.refs().restore(kinds, request.name(), Callers.of(http)));
  }

  @POST
  @Path("/lifetimes")
  @Operation(summary = "Say when a branch is to be deleted")
  @RequestBody(
      required = true,
      content =
          @Content(
              mediaType = "application/json",
              schema = @Schema(implementation = LifetimeRequest.class)))
  public Ref setLifetime(@Context RoutingContext http, InputStream body) {
    LifetimeRequest request = requests.read(http, body, LifetimeRequest.class);
    Lifetime lifetime = lifetime(ApiRequests.required("lifetime", request.lifetime()));
    return watched(
        catalog
            .lifetimes()
            .set(ApiRequests.required("branch", request.branch()), lifetime, Callers.of(http)));
  }

  @DELETE
  @Path("/lifetimes")
  @Operation(summary = "Remove a branch's own lifetime, so that only the policy's applies")
  public Ref unsetLifetime(
      @Context RoutingContext http,
      @QueryParam("branch") @Parameter(required = true) @Nullable String branch) {
    return watched(
        catalog.lifetimes().unset(ApiRequests.required("branch", branch), Callers.of(http)));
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
            .delete(kinds(type), ApiRequests.required("name", name), expected, Callers.of(http)),
        Optional.empty());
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
      @Context RoutingContext http,
      @QueryParam("ref") @Nullable String ref,
      @QueryParam("limit") @Nullable String limit,
      @QueryParam("pageToken") @Nullable String token) {
    return Replies.page(
        catalog
            .refs()
            .reflog(
                Callers.accessOf(http),
                ApiRequests.required("ref", ref),
                ApiRequests.paging(limit, token)),
        Replies::move);
  }

  private Ref reply(io.moraine.versionstore.ref.Ref ref) {
    return Replies.ref(ref, catalog.lifetimes().expiryOf(ref));
  }

  /** The reply for a branch whose lifetime has changed. */
  private Ref watched(io.moraine.versionstore.ref.Ref branch) {
    Ref reply = reply(branch);
    Optional.ofNullable(reply.expiry()).ifPresent(expiry -> scheduler.expect(expiry.at()));
    return reply;
  }

  private static Lifetime lifetime(io.moraine.client.api.Lifetime given) {
    return Lifetime.parse(
        given.expiresAt(), given.expiresIn(), given.expiresWhenIdle(), Instant.now());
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
