package io.moraine.server.api;

import io.moraine.client.api.CheckRun;
import io.moraine.client.api.Page;
import io.moraine.core.Catalog;
import io.moraine.core.access.Access;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.revision.Paging;
import io.moraine.server.http.Callers;
import io.moraine.server.runs.CheckRuns;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.ref.RefName;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

/** The checks that were run. */
@Path("/api/v1")
@Tag(name = "Checks")
public final class CheckRunRoutes {
  private final Catalog catalog;
  private final CheckRuns runs;
  private final CheckReplies replies;

  CheckRunRoutes(Catalog catalog, CheckRuns runs, CheckReplies replies) {
    this.replies = replies;
    this.catalog = catalog;
    this.runs = runs;
  }

  @GET
  @Path("/check-runs")
  @Operation(
      summary = "List the check runs of either a commit or a target branch, the newest first")
  public Page<CheckRun> listCheckRuns(
      @Context RoutingContext http,
      @QueryParam("commit") @Nullable String commit,
      @QueryParam("branch") @Nullable String branch,
      @QueryParam("limit") @Nullable String limit,
      @QueryParam("pageToken") @Nullable String token) {
    Access access = Callers.accessOf(http);
    Paging paging = ApiRequests.paging(limit, token);
    if (commit != null && branch == null) {
      return Replies.page(
          runs.ofCommit(idOf(access, commit), paging), run -> replies.shown(run, access));
    }
    if (branch != null && commit == null) {
      // The reflog refuses a name that never was a ref, and still knows a deleted one.
      RefName name =
          catalog.refs().reflog(access, branch, new Paging(1, null)).items().get(0).name();
      return Replies.page(runs.ofBranch(name, paging), run -> replies.shown(run, access));
    }
    throw CatalogException.invalid("Give either 'commit' or 'branch'");
  }

  /** Runs outlive their commit's files. They are then found by its whole id, as the log has it. */
  private Hash idOf(Access access, String revision) {
    try {
      return catalog.revisions().sights().look(access, revision).commit().id();
    } catch (CatalogException e) {
      if (e.code() == ErrorCode.PAST_RETENTION && revision.matches("\\p{XDigit}{64}")) {
        if (catalog.revisions().sights().scopeAt(access, Hash.parse(revision)).isEmpty()) {
          access.requireToReadEverything();
        }
        return Hash.parse(revision);
      }
      throw e;
    }
  }
}
