package io.moraine.format.merge;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.moraine.format.metadata.ImportMark;
import io.moraine.format.metadata.MetadataJson;
import java.util.List;
import java.util.Objects;
import java.util.function.LongPredicate;
import java.util.stream.Stream;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableProperties;
import org.jspecify.annotations.Nullable;

/** A table as it must look on the branch on which it arrives. */
public final class Arrival {
  private Arrival() {}

  /** Whether restoring an earlier version would change neither the rows nor the definition. */
  public static boolean isRestored(TableMetadata earlier, TableMetadata target) {
    TableMetadata restored = restoring(earlier, target, 0);
    return MergedTable.isSameDefinition(restored, target) && restored.refs().equals(target.refs());
  }

  /**
   * One version of a table, whole, but with the target's past. No counter falls below either
   * side's, so no id is given out twice.
   *
   * @param arriving the target or the source
   * @param target null if the table is new to the branch
   */
  public static TableMetadata of(
      TableMetadata arriving,
      @Nullable TableMetadata target,
      @Nullable TableMetadata source,
      long nowMillis) {
    ObjectNode json = MetadataJson.toTree(arriving);
    Stream.of(target, source).filter(Objects::nonNull).forEach(side -> raiseCounters(json, side));
    Snapshot current = arriving.currentSnapshot();
    List<HistoryEntry> log = target == null ? importedLog(arriving) : target.snapshotLog();
    stamp(
        json,
        target,
        log,
        id -> arriving.snapshot(id) != null,
        current == null ? null : current.snapshotId(),
        log.stream()
            .mapToLong(HistoryEntry::timestampMillis)
            .reduce(timeOn(target, nowMillis), Math::max));
    return TableMetadataParser.fromJson(json);
  }

  /** What readers saw in the catalog that a table came from is its past on every branch. */
  private static List<HistoryEntry> importedLog(TableMetadata table) {
    long untilMillis =
        ImportMark.of(table.properties()).map(ImportMark::untilMillis).orElse(Long.MIN_VALUE);
    return table.snapshotLog().stream()
        .takeWhile(entry -> entry.timestampMillis() <= untilMillis)
        .toList();
  }

  /**
   * An earlier version of a table, as its next. Where the ids agree it keeps the target's later
   * snapshots, as a rollback does, so that time travel to them still works.
   */
  public static TableMetadata restoring(
      TableMetadata earlier, @Nullable TableMetadata target, long nowMillis) {
    if (target == null || !extendsIdsOf(target, earlier)) {
      return of(earlier, target, null, nowMillis);
    }
    ObjectNode json = MetadataJson.toTree(earlier);
    ObjectNode later = MetadataJson.toTree(target);
    Stream.of("schemas", "partition-specs", "sort-orders")
        .forEach(list -> json.set(list, later.get(list)));
    json.set("last-partition-id", later.get("last-partition-id"));
    for (JsonNode snapshot : later.get("snapshots")) {
      if (earlier.snapshot(snapshot.get("snapshot-id").asLong()) == null) {
        json.withArray("snapshots").add(snapshot);
      }
    }
    raiseCounters(json, target);
    return of(TableMetadataParser.fromJson(json), target, null, nowMillis);
  }

  /** Iceberg cannot read a table with a spec on a column that the current schema lacks. */
  private static boolean extendsIdsOf(TableMetadata later, TableMetadata earlier) {
    return earlier.schemas().stream()
            .allMatch(
                schema ->
                    later.schemasById().containsKey(schema.schemaId())
                        && later.schemasById().get(schema.schemaId()).sameSchema(schema))
        && earlier.specs().stream().allMatch(spec -> spec.equals(later.spec(spec.specId())))
        && earlier.sortOrders().stream()
            .allMatch(order -> order.equals(later.sortOrdersById().get(order.orderId())))
        && later.specs().stream().allMatch(spec -> LayoutMerge.hasSources(spec, earlier.schema()))
        && (later.formatVersion() > 1
            || later.lastAssignedPartitionId() == earlier.lastAssignedPartitionId())
        && later.encryptionKeys().isEmpty();
  }

  /** Now, unless a writer's clock was ahead: Iceberg rejects a log that runs backwards. */
  static long timeOn(@Nullable TableMetadata target, long nowMillis) {
    return target == null
        ? nowMillis
        : target.snapshotLog().stream()
            .mapToLong(HistoryEntry::timestampMillis)
            .reduce(Math.max(nowMillis, target.lastUpdatedMillis()), Math::max);
  }

  /**
   * Gives metadata the target's logs. What was written on Monday and merged on Friday must not show
   * on Tuesday, so the snapshot log gets one entry, for the last snapshot, at the merge's time.
   */
  static void stamp(
      ObjectNode json,
      @Nullable TableMetadata target,
      List<HistoryEntry> past,
      LongPredicate hasSnapshot,
      @Nullable Long currentId,
      long timeMillis) {
    json.put("last-updated-ms", timeMillis);
    ArrayNode log = json.putArray("snapshot-log");
    Long last = null;
    for (HistoryEntry entry : past) {
      last = entry.snapshotId();
      log.addObject().put("timestamp-ms", entry.timestampMillis()).put("snapshot-id", last);
      if (!hasSnapshot.test(last)) {
        // With a gap in the log, time travel into the gap would find the snapshot before it.
        log.removeAll();
        last = null;
      }
    }
    if (currentId == null) {
      // No entry can say "empty from now on", and the last one would go on answering.
      log.removeAll();
    } else if (!currentId.equals(last)) {
      log.addObject().put("timestamp-ms", timeMillis).put("snapshot-id", currentId);
    }
    ArrayNode files = json.putArray("metadata-log");
    if (target != null) {
      int limit =
          Math.max(
              1,
              target.propertyTryAsInt(
                  TableProperties.METADATA_PREVIOUS_VERSIONS_MAX,
                  TableProperties.METADATA_PREVIOUS_VERSIONS_MAX_DEFAULT));
      target.previousFiles().stream()
          .skip(Math.max(0, target.previousFiles().size() + 1 - limit))
          .forEach(
              entry ->
                  files
                      .addObject()
                      .put("timestamp-ms", entry.timestampMillis())
                      .put("metadata-file", entry.file()));
      files
          .addObject()
          .put("timestamp-ms", target.lastUpdatedMillis())
          .put("metadata-file", target.metadataFileLocation());
    }
  }

  /** Keeps a table's counters from falling below those of another version of it. */
  public static void raiseCounters(ObjectNode json, TableMetadata side) {
    raise(json, "format-version", side.formatVersion());
    raise(json, "last-column-id", side.lastColumnId());
    raise(json, "last-sequence-number", side.lastSequenceNumber());
    raise(json, "next-row-id", side.nextRowId());
    // Format v1 wants partition field ids without gaps, so there the counter must match the specs.
    if (json.get("format-version").asInt() > 1) {
      raise(json, "last-partition-id", side.lastAssignedPartitionId());
    }
  }

  private static void raise(ObjectNode json, String counter, long atLeast) {
    json.put(counter, Math.max(json.path(counter).asLong(), atLeast));
  }
}
