package io.moraine.format.plan;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.moraine.format.rows.DataException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.expressions.Binder;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.rest.requests.PlanTableScanRequest;
import org.apache.iceberg.rest.requests.PlanTableScanRequestParser;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/**
 * A scan with nothing left open. It names no file and no commit, so it can show only what the table
 * that it is run against holds.
 *
 * @param snapshotId null for a table without one
 * @param afterSnapshotId present in an incremental scan, which starts after it
 * @param schemaId the schema whose names the filter uses
 */
record Query(
    @Nullable Long snapshotId,
    @Nullable Long afterSnapshotId,
    int schemaId,
    Expression filter,
    boolean isCaseSensitive,
    Set<Integer> statsFieldIds) {

  /** A first request, and the rows that it would be content with; 0 for all. */
  record Asked(Query query, long rows) {}

  static Asked of(TableMetadata table, ObjectNode body) {
    try {
      ObjectNode withoutFilter = body.objectNode().setAll(body);
      withoutFilter.remove("filter");
      PlanTableScanRequest request = PlanTableScanRequestParser.fromJson(withoutFilter);
      Snapshot snapshot = snapshotOf(table, request);
      Schema schema =
          snapshot != null && request.useSnapshotSchema() && snapshot.schemaId() != null
              ? table.schemasById().getOrDefault(snapshot.schemaId(), table.schema())
              : table.schema();
      Expression filter =
          body.has("filter")
              ? FilterJson.parse(body.get("filter"), schema)
              : Expressions.alwaysTrue();
      Binder.bind(schema.asStruct(), filter, request.caseSensitive());
      // The columns change no task, but a wrong name is better refused than ignored.
      fieldIds(request.select(), schema, request);
      return new Asked(
          new Query(
              snapshot == null ? null : snapshot.snapshotId(),
              request.startSnapshotId(),
              schema.schemaId(),
              filter,
              request.caseSensitive(),
              fieldIds(request.statsFields(), schema, request)),
          Objects.requireNonNullElse(request.minRowsRequested(), 0L));
    } catch (DataException e) {
      throw e;
    } catch (RuntimeException e) {
      // Nothing above reads a file, so the request is at fault.
      throw new DataException("The scan cannot be planned: " + e.getMessage());
    }
  }

  private static @Nullable Snapshot snapshotOf(TableMetadata table, PlanTableScanRequest request) {
    Long id = request.snapshotId() == null ? request.endSnapshotId() : request.snapshotId();
    if (id == null) {
      return table.currentSnapshot();
    }
    Snapshot snapshot = table.snapshot(id);
    if (snapshot == null) {
      throw new DataException("The table has no snapshot " + id);
    }
    return snapshot;
  }

  private static Set<Integer> fieldIds(
      @Nullable List<String> names, Schema schema, PlanTableScanRequest request) {
    Set<Integer> ids = new TreeSet<>();
    for (String name : Objects.requireNonNullElse(names, List.<String>of())) {
      Types.NestedField field =
          request.caseSensitive() ? schema.findField(name) : schema.caseInsensitiveFindField(name);
      if (field != null) {
        ids.add(field.fieldId());
      } else if (name.equals("*")) {
        ids.addAll(TypeUtil.getProjectedIds(schema));
      } else if (!MetadataColumns.isMetadataColumn(name.split("\\.", 2)[0])) {
        throw new DataException("The table has no column '%s'".formatted(name));
      }
    }
    return ids;
  }

  /** The snapshots to read, newest first; empty if the table lacks what the scan names. */
  Optional<List<Snapshot>> snapshotsIn(TableMetadata table) {
    if (snapshotId == null || snapshotId.equals(afterSnapshotId)) {
      return Optional.of(List.of());
    }
    Snapshot last = table.snapshot(snapshotId);
    if (last == null || afterSnapshotId == null) {
      return Optional.ofNullable(last).map(List::of);
    }
    List<Snapshot> appends = new ArrayList<>();
    // Parents are the writers' word, and may form a circle.
    int left = table.snapshots().size();
    for (Snapshot snapshot : SnapshotUtil.ancestorsOf(snapshotId, table::snapshot)) {
      if (DataOperations.APPEND.equals(snapshot.operation())) {
        appends.add(snapshot);
      }
      if (afterSnapshotId.equals(snapshot.parentId())) {
        return Optional.of(appends);
      } else if (--left == 0) {
        break;
      }
    }
    return Optional.empty();
  }
}
