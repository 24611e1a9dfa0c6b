package io.moraine.server.api;

import io.moraine.client.api.Commit;
import io.moraine.client.api.Comparison;
import io.moraine.client.api.Diff;
import io.moraine.client.api.Page;
import io.moraine.client.api.TableVersion;
import io.moraine.core.Catalog;
import io.moraine.core.access.Access;
import io.moraine.core.entry.Name;
import io.moraine.core.history.Diffs;
import io.moraine.core.history.LogFilter;
import io.moraine.core.history.Logs;
import io.moraine.core.revision.Paging;
import io.moraine.core.revision.Search;
import io.moraine.server.http.Callers;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

/** Commits, and what differs between them. */
@Path("/api/v1")
@Tag(name = "History")
public final class HistoryRoutes {
  private final Catalog catalog;

  HistoryRoutes(Catalog catalog) {
    this.catalog = catalog;
  }

  @GET
  @Path("/commit")
  @Operation(summary = "Get the commit that a revision names")
  public Commit getCommit(
      @Context RoutingContext http, @QueryParam("rev") @Nullable String revision) {
    return Replies.commit(
        catalog.logs().commit(Callers.accessOf(http), catalog.revisions().orDefault(revision)));
  }

  @GET
  @Path("/log")
  @Operation(
      summary = "List a revision's commits, or those that changed one table, the newest first")
  public Page<Commit> listLog(
      @Context RoutingContext http,
      @QueryParam("rev") @Nullable String revision,
      @QueryParam("table") @Nullable String table,
      @QueryParam("author") @Nullable String author,
      @QueryParam("exclude") @Nullable String exclude,
      @QueryParam("limit") @Nullable String limit,
      @QueryParam("pageToken") @Nullable String token) {
    Access access = Callers.accessOf(http);
    String at = catalog.revisions().orDefault(revision);
    LogFilter filter = new LogFilter(Search.of(author), exclude);
    Paging paging = ApiRequests.paging(limit, token);
    return Replies.page(
        table == null
            ? catalog.logs().of(access, at, filter, paging)
            : catalog
                .logs()
                .versions(access, at, Name.parse(table), filter, paging)
                .map(Logs.TableVersion::commit),
        Replies::commit);
  }

  @GET
  @Path("/table-versions")
  @Operation(summary = "List a table's size after each commit that changed it, the newest first")
  public Page<TableVersion> listTableVersions(
      @Context RoutingContext http,
      @QueryParam("rev") @Nullable String revision,
      @QueryParam("table") @Parameter(required = true) @Nullable String table,
      @QueryParam("limit") @Nullable String limit,
      @QueryParam("pageToken") @Nullable String token) {
    return Replies.page(
        catalog
            .logs()
            .versions(
                Callers.accessOf(http),
                catalog.revisions().orDefault(revision),
                Name.parse(ApiRequests.required("table", table)),
                LogFilter.NONE,
                ApiRequests.paging(limit, token)),
        Replies::version);
  }

  @GET
  @Path("/comparison")
  @Operation(summary = "Count the commits that only one of two revisions has")
  public Comparison compare(
      @Context RoutingContext http,
      @QueryParam("from") @Nullable String from,
      @QueryParam("to") @Nullable String to) {
    Logs.Relation relation =
        catalog
            .logs()
            .relate(
                Callers.accessOf(http),
                ApiRequests.required("from", from),
                ApiRequests.required("to", to));
    return new Comparison(
        relation.from().id().toString(),
        relation.to().id().toString(),
        relation.mergeBases().stream().map(base -> base.id().toString()).toList(),
        relation.ahead(),
        relation.behind());
  }

  @GET
  @Path("/diff")
  @Operation(summary = "Say what happened to each namespace, table and view between two revisions")
  public Diff diff(
      @Context RoutingContext http,
      @QueryParam("from") @Nullable String from,
      @QueryParam("to") @Nullable String to,
      @QueryParam("table") @Nullable String table,
      @QueryParam("limit") @Nullable String limit,
      @QueryParam("pageToken") @Nullable String token) {
    String before = ApiRequests.required("from", from);
    String after = ApiRequests.required("to", to);
    Paging paging = ApiRequests.paging(limit, token);
    Diffs.Result diff =
        table == null
            ? catalog.diffs().between(Callers.accessOf(http), before, after, paging)
            : catalog.diffs().ofTable(Callers.accessOf(http), before, after, Name.parse(table));
    return new Diff(
        diff.from().id().toString(),
        diff.to().id().toString(),
        diff.page().map(EntryReplies::diff).items(),
        diff.page().nextToken());
  }
}
