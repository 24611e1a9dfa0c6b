package io.moraine.server.api;

import io.moraine.client.api.RowChange;
import io.moraine.client.api.RowColumn;
import io.moraine.client.api.RowDiff;
import io.moraine.client.api.RowPreview;
import io.moraine.core.Catalog;
import io.moraine.core.entry.Name;
import io.moraine.core.rows.Rows;
import io.moraine.format.scan.Values;
import io.moraine.server.http.Callers;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

/** The rows of tables. */
@Path("/api/v1")
@Tag(name = "Rows")
public final class RowRoutes {
  private final Catalog catalog;

  RowRoutes(Catalog catalog) {
    this.catalog = catalog;
  }

  @GET
  @Path("/rows")
  @Operation(summary = "Get the first rows of a table")
  public RowPreview previewRows(
      @Context RoutingContext http,
      @QueryParam("rev") @Nullable String revision,
      @QueryParam("table") @Parameter(required = true) @Nullable String table,
      @QueryParam("columns") @Nullable String columns,
      @QueryParam("filter") @Nullable String filter,
      @QueryParam("limit") @Nullable String limit) {
    var request =
        new Rows.PreviewRequest(
            catalog.revisions().orDefault(revision),
            Name.parse(ApiRequests.required("table", table)),
            columns,
            filter);
    Rows.Preview preview =
        catalog
            .rows()
            .preview(Callers.accessOf(http), request, ApiRequests.paging(limit, null).limit());
    return new RowPreview(
        preview.commit().toString(),
        columns(preview.columns()),
        preview.rows().stream().map(RowRoutes::values).toList(),
        preview.isTruncated());
  }

  @GET
  @Path("/row-diff")
  @Operation(summary = "List the rows of a table that differ between two revisions")
  public RowDiff diffRows(
      @QueryParam("from") @Nullable String from,
      @QueryParam("to") @Nullable String to,
      @QueryParam("table") @Parameter(required = true) @Nullable String table,
      @QueryParam("key") @Nullable String key,
      @QueryParam("limit") @Nullable String limit,
      @QueryParam("pageToken") @Nullable String token,
      @Context RoutingContext http) {
    var request =
        new Rows.DiffRequest(
            ApiRequests.required("from", from),
            ApiRequests.required("to", to),
            Name.parse(ApiRequests.required("table", table)),
            // The framework hands over an empty value as an absent one.
            key == null && http.queryParams().contains("key") ? "" : key);
    Rows.DiffPage diff =
        catalog.rows().diff(Callers.accessOf(http), request, ApiRequests.paging(limit, token));
    return new RowDiff(
        diff.from().toString(),
        diff.to().toString(),
        columns(diff.columns()),
        diff.key(),
        diff.addedColumns(),
        diff.droppedColumns(),
        diff.totals().added(),
        diff.totals().removed(),
        diff.totals().changed(),
        diff.totals().unpairedKeys(),
        diff.page().map(change -> change(change, diff.columns())).items(),
        diff.page().nextToken());
  }

  private static RowChange change(io.moraine.format.rowdiff.RowChange change, Schema schema) {
    Record before = change.before();
    Record after = change.after();
    return new RowChange(
        change.kind().word(),
        before == null ? null : values(before),
        after == null ? null : values(after),
        change.changedColumns().stream().map(at -> schema.columns().get(at).name()).toList());
  }

  private static List<RowColumn> columns(Schema schema) {
    return schema.columns().stream()
        .map(
            column ->
                new RowColumn(
                    column.name(),
                    column.type().isNestedType()
                        ? Replies.word(column.type().typeId())
                        : column.type().toString()))
        .toList();
  }

  private static List<@Nullable Object> values(Record row) {
    List<@Nullable Object> values = new ArrayList<>();
    for (int column = 0; column < row.size(); column++) {
      values.add(Values.apiJson(row.get(column)));
    }
    return values;
  }
}
