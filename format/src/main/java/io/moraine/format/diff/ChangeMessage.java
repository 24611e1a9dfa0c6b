package io.moraine.format.diff;

import static io.moraine.format.text.Phrases.count;
import static io.moraine.format.text.Phrases.list;
import static java.util.Objects.requireNonNullElse;

import io.moraine.format.metadata.Totals;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;

/** Says in one line what an engine's commit does to a table. */
public final class ChangeMessage {

  private final String table;
  private final TableMetadata after;
  private final List<Snapshot> snapshots;

  /** The metadata must still carry the changes that made it. */
  private ChangeMessage(String table, TableMetadata after) {
    this.table = table;
    this.after = after;
    this.snapshots =
        changes(MetadataUpdate.AddSnapshot.class)
            .map(MetadataUpdate.AddSnapshot::snapshot)
            .toList();
  }

  public static String ofCreate(String table, TableMetadata created) {
    long rows = new ChangeMessage(table, created).sum(SnapshotSummary.ADDED_RECORDS_PROP);
    return "Create table " + table + (rows > 0 ? " with " + count(rows, "row") : "");
  }

  public static String ofUpdate(String table, TableMetadata before, TableMetadata after) {
    ChangeMessage message = new ChangeMessage(table, after);
    List<String> clauses =
        Stream.of(message.data(before), message.columns(before), message.layout(before))
            .flatMap(Optional::stream)
            .toList();
    return clauses.isEmpty() ? message.upkeep(before) : String.join("; ", clauses);
  }

  private Optional<String> data(TableMetadata before) {
    Snapshot current = after.currentSnapshot();
    if (snapshots.isEmpty()) {
      if (Objects.equals(current, before.currentSnapshot())) {
        return Optional.empty();
      }
      return Optional.of(
          current == null
              ? "Empty " + table
              : "Set %s to snapshot %d".formatted(table, current.snapshotId()));
    }
    if (current == null || !snapshots.contains(current)) {
      String place =
          changes(MetadataUpdate.SetSnapshotRef.class)
              .findFirst()
              .map(ref -> " on its ref " + ref.name())
              .orElse(" as a staged snapshot");
      return Optional.of(rows() + place);
    }
    if (before.currentSnapshot() != null && snapshots.get(0).parentId() == null) {
      return Optional.of(
          "Replace %s with %s"
              .formatted(table, count(sum(SnapshotSummary.ADDED_RECORDS_PROP), "row")));
    }
    return Optional.of(rows());
  }

  private String rows() {
    long added = sum(SnapshotSummary.ADDED_RECORDS_PROP);
    long removed =
        sum(SnapshotSummary.DELETED_RECORDS_PROP)
            + sum(SnapshotSummary.ADDED_POS_DELETES_PROP)
            - sum(SnapshotSummary.REMOVED_POS_DELETES_PROP);
    long equalityDeletes = sum(SnapshotSummary.ADDED_EQ_DELETES_PROP);
    if (allAre(DataOperations.APPEND)) {
      return added > 0
          ? "Append %s to %s".formatted(count(added, "row"), table)
          : "Append to " + table;
    }
    if (allAre(DataOperations.REPLACE)) {
      long rewritten = sum(SnapshotSummary.DELETED_FILES_PROP);
      return rewritten == 0
          ? "Rewrite the manifests or delete files of " + table
          : "Compact %s of %s into %d"
              .formatted(count(rewritten, "file"), table, sum(SnapshotSummary.ADDED_FILES_PROP));
    }
    if (equalityDeletes > 0) {
      return "Update %s: %s written, %s"
          .formatted(table, count(added, "row"), count(equalityDeletes, "equality delete"));
    }
    return added == 0
        ? "Delete %s from %s".formatted(count(Math.max(0, removed), "row"), table)
        : "Overwrite %s of %s with %s"
            .formatted(count(Math.max(0, removed), "row"), table, count(added, "row"));
  }

  private Optional<String> columns(TableMetadata before) {
    if (before.currentSchemaId() == after.currentSchemaId()) {
      return Optional.empty();
    }
    List<Definition.Delta<Integer, Field>> deltas =
        Definition.of(before).fieldChanges(Definition.of(after));
    List<String> names =
        deltas.stream()
            .map(delta -> requireNonNullElse(delta.after(), delta.before()).name())
            .toList();
    String columns = (names.size() == 1 ? "column " : "columns ") + list(names);
    if (deltas.isEmpty()) {
      return Optional.of("Change the schema of " + table);
    }
    if (deltas.stream().allMatch(delta -> delta.before() == null)) {
      return Optional.of("Add %s to %s".formatted(columns, table));
    }
    return Optional.of(
        (deltas.stream().allMatch(delta -> delta.after() == null)
                ? "Drop %s from %s"
                : "Change %s of %s")
            .formatted(columns, table));
  }

  private Optional<String> layout(TableMetadata before) {
    if (before.defaultSpecId() != after.defaultSpecId()) {
      List<String> partitioning = Definition.partitioning(after);
      return Optional.of(
          partitioning.isEmpty()
              ? "Stop partitioning " + table
              : "Partition %s by %s".formatted(table, list(partitioning)));
    }
    if (before.defaultSortOrderId() != after.defaultSortOrderId()) {
      return Optional.of("Change the sort order of " + table);
    }
    return before.formatVersion() == after.formatVersion()
        ? Optional.empty()
        : Optional.of("Upgrade %s to format v%d".formatted(table, after.formatVersion()));
  }

  private String upkeep(TableMetadata before) {
    int expired = before.snapshots().size() - after.snapshots().size();
    if (expired > 0) {
      return "Expire %s of %s".formatted(count(expired, "snapshot"), table);
    }
    List<String> keys =
        Definition.ofProperties(before.properties())
            .propertyChanges(Definition.ofProperties(after.properties()))
            .stream()
            .map(Definition.Delta::key)
            .toList();
    if (!keys.isEmpty()) {
      return "Change %s %s of %s"
          .formatted(keys.size() == 1 ? "property" : "properties", list(keys), table);
    }
    return (before.refs().equals(after.refs()) ? "Update the metadata of " : "Change the refs of ")
        + table;
  }

  private boolean allAre(String operation) {
    return snapshots.stream().allMatch(snapshot -> operation.equals(snapshot.operation()));
  }

  private long sum(String key) {
    return snapshots.stream()
        .mapToLong(snapshot -> requireNonNullElse(Totals.count(snapshot, key), 0L))
        .sum();
  }

  private <U extends MetadataUpdate> Stream<U> changes(Class<U> type) {
    return after.changes().stream().filter(type::isInstance).map(type::cast);
  }
}
