package io.moraine.server.api;

import io.moraine.client.api.Description;
import io.moraine.client.api.Entry;
import io.moraine.client.api.Page;
import io.moraine.client.api.ServerInfo;
import io.moraine.core.Catalog;
import io.moraine.core.access.Access;
import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Lake;
import io.moraine.core.entry.Name;
import io.moraine.core.error.CatalogException;
import io.moraine.core.revision.Paging;
import io.moraine.core.revision.Search;
import io.moraine.server.http.Callers;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

/** What the catalog holds. */
@Path("/api/v1")
@Tag(name = "Contents")
public final class EntryRoutes {
  private final Catalog catalog;
  private final String version;

  EntryRoutes(
      Catalog catalog, @ConfigProperty(name = "quarkus.application.version") String version) {
    this.catalog = catalog;
    this.version = version;
  }

  @GET
  @Path("/info")
  @Operation(summary = "Get the server's version, default branch and warehouse")
  public ServerInfo getInfo() {
    return new ServerInfo(
        version, catalog.revisions().defaultBranch(), catalog.settings().warehouse());
  }

  @GET
  @Path("/entries")
  @Operation(summary = "List namespaces, and then tables and views")
  public Page<Entry> listEntries(
      @Context RoutingContext http,
      @QueryParam("rev") @Nullable String revision,
      @QueryParam("namespace") @Nullable String namespace,
      @QueryParam("depth") @Nullable String depth,
      @QueryParam("search") @Nullable String search,
      @QueryParam("limit") @Nullable String limit,
      @QueryParam("pageToken") @Nullable String token) {
    Name inside = namespace == null ? Name.TOP : Name.parse(namespace);
    if (depth != null && !depth.equals("1")) {
      throw CatalogException.invalid("depth must be 1, not '%s'".formatted(depth))
          .withHint("Leave it out to list every depth.");
    }
    Access access = Callers.accessOf(http);
    String at = catalog.revisions().orDefault(revision);
    Paging paging = ApiRequests.paging(limit, token);
    return Replies.page(
        depth == null
            ? catalog.namespaces().listAll(access, at, inside, Search.of(search), paging)
            : catalog.namespaces().listChildren(access, at, inside, Search.of(search), paging),
        EntryReplies::entry);
  }

  @GET
  @Path("/description")
  @Operation(summary = "Get the definition of a table or view")
  public Description describe(
      @Context RoutingContext http,
      @QueryParam("rev") @Nullable String revision,
      @QueryParam("table") @Parameter(required = true) @Nullable String table) {
    Name name = Name.parse(ApiRequests.required("table", table));
    Lake lake =
        catalog
            .revisions()
            .sights()
            .look(Callers.accessOf(http), catalog.revisions().orDefault(revision))
            .require(EntryKind.TABLE, name);
    var entry = lake.requireTableOrView(name);
    // The caller's grants went by the ref's name, and need not hold for the commit's id.
    String commit = lake.commit().id().toString();
    return entry.kind() == EntryKind.TABLE
        ? EntryReplies.describe(
            commit, entry, catalog.tables().load(Access.ALL, commit, entry.name()).metadata())
        : EntryReplies.describe(
            commit, entry, catalog.views().load(Access.ALL, commit, entry.name()).metadata());
  }
}
