package io.moraine.format.merge;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.moraine.format.metadata.MetadataJson;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableProperties;
import org.jspecify.annotations.Nullable;

/** One side's whole table, as it must look on the branch that takes it. */
public final class Arrival {
  private Arrival() {}

  /**
   * The arriving table with the target's past. What was written on Monday and merged on Friday must
   * not show on Tuesday, so the snapshot log is the target's, with one new entry. No counter falls
   * below either side's, so no id is given out twice.
   *
   * @param arriving the target or the source
   * @param target null if the table is new to the branch
   */
  public static TableMetadata of(
      TableMetadata arriving,
      @Nullable TableMetadata target,
      @Nullable TableMetadata source,
      long nowMillis) {
    long time = Math.max(nowMillis, target == null ? 0 : lastLoggedMillis(target));
    ObjectNode json = MetadataJson.toTree(arriving).put("last-updated-ms", time);
    writeSnapshotLog(json.putArray("snapshot-log"), arriving, target, time);
    ArrayNode metadataLog = json.putArray("metadata-log");
    if (target != null) {
      int limit =
          Math.max(
              1,
              arriving.propertyTryAsInt(
                  TableProperties.METADATA_PREVIOUS_VERSIONS_MAX,
                  TableProperties.METADATA_PREVIOUS_VERSIONS_MAX_DEFAULT));
      target.previousFiles().stream()
          .skip(Math.max(0, target.previousFiles().size() + 1 - limit))
          .forEach(
              entry ->
                  metadataLog
                      .addObject()
                      .put("timestamp-ms", entry.timestampMillis())
                      .put("metadata-file", entry.file()));
      metadataLog
          .addObject()
          .put("timestamp-ms", target.lastUpdatedMillis())
          .put("metadata-file", target.metadataFileLocation());
    }
    Stream.of(target, source).filter(Objects::nonNull).forEach(side -> raiseCounters(json, side));
    return TableMetadataParser.fromJson(json);
  }

  private static long lastLoggedMillis(TableMetadata table) {
    return table.snapshotLog().stream()
        .mapToLong(HistoryEntry::timestampMillis)
        .reduce(table.lastUpdatedMillis(), Math::max);
  }

  private static void writeSnapshotLog(
      ArrayNode log, TableMetadata arriving, @Nullable TableMetadata target, long time) {
    Long last = null;
    for (HistoryEntry entry : target == null ? List.<HistoryEntry>of() : target.snapshotLog()) {
      last = entry.snapshotId();
      log.addObject().put("timestamp-ms", entry.timestampMillis()).put("snapshot-id", last);
      if (arriving.snapshot(last) == null) {
        // With a gap in the log, time travel into the gap would find the snapshot before it.
        log.removeAll();
        last = null;
      }
    }
    Snapshot current = arriving.currentSnapshot();
    if (current != null && !Objects.equals(last, current.snapshotId())) {
      log.addObject().put("timestamp-ms", time).put("snapshot-id", current.snapshotId());
    }
  }

  private static void raiseCounters(ObjectNode json, TableMetadata side) {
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
