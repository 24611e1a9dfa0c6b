package io.moraine.server.api;

import static java.util.Objects.requireNonNullElse;

import io.moraine.client.api.Column;
import io.moraine.client.api.ColumnChange;
import io.moraine.client.api.DataChange;
import io.moraine.client.api.Description;
import io.moraine.client.api.EntryDiff;
import io.moraine.client.api.TableSnapshot;
import io.moraine.client.api.ValueChange;
import io.moraine.core.entry.Content;
import io.moraine.core.entry.Entry;
import io.moraine.core.history.EntryDelta;
import io.moraine.format.diff.Definition;
import io.moraine.format.diff.Field;
import io.moraine.format.diff.RowCounts;
import io.moraine.format.metadata.Totals;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.view.ViewMetadata;
import org.jspecify.annotations.Nullable;

/** The API's records for tables, views and their differences. */
final class EntryReplies {
  private EntryReplies() {}

  static io.moraine.client.api.Entry entry(Entry entry) {
    Content.Metadata metadata = entry.content() instanceof Content.Metadata file ? file : null;
    Totals totals = metadata == null ? Totals.UNKNOWN : metadata.totals();
    return new io.moraine.client.api.Entry(
        Replies.word(entry.kind()),
        entry.name().toString(),
        entry.name().parts(),
        entry.id().toString(),
        metadata == null ? null : metadata.location(),
        totals.rows(),
        totals.dataFiles(),
        totals.deleteFiles(),
        totals.bytes());
  }

  static Description describe(String commit, Entry entry, TableMetadata table) {
    List<Snapshot> snapshots = new ArrayList<>(table.snapshots());
    Collections.reverse(snapshots);
    Map<String, String> refs = new TreeMap<>();
    table.refs().forEach((name, ref) -> refs.put(name, String.valueOf(ref.snapshotId())));
    return new Description(
        commit,
        entry(entry),
        table.formatVersion(),
        table.location(),
        columns(table.schema()),
        Definition.partitioning(table),
        Definition.sortOrder(table),
        new TreeMap<>(table.properties()),
        refs.get(SnapshotRef.MAIN_BRANCH),
        snapshots.size(),
        snapshots(snapshots),
        refs,
        Map.of());
  }

  static Description describe(String commit, Entry entry, ViewMetadata view) {
    return new Description(
        commit,
        entry(entry),
        view.formatVersion(),
        view.location(),
        columns(view.schema()),
        List.of(),
        List.of(),
        new TreeMap<>(view.properties()),
        null,
        0,
        List.of(),
        Map.of(),
        Definition.sql(view));
  }

  static EntryDiff diff(EntryDelta delta) {
    Entry entry = delta.entry();
    Entry before = delta.before();
    String previousName =
        before == null || before.name().equals(entry.name()) ? null : before.name().toString();
    Definition from = delta.definitionBefore();
    Definition to = delta.definitionAfter();
    RowCounts rows = delta.rows();
    return new EntryDiff(
        Replies.word(entry.kind()),
        entry.name().toString(),
        entry.name().parts(),
        entry.id().toString(),
        before == null
            ? "added"
            : delta.after() == null ? "dropped" : previousName != null ? "renamed" : "modified",
        previousName,
        from.fieldChanges(to).stream()
            .map(
                field ->
                    new ColumnChange(optionalColumn(field.before()), optionalColumn(field.after())))
            .toList(),
        values(from.settingChanges(to)),
        values(from.propertyChanges(to)),
        snapshots(delta.snapshotsAdded()),
        delta.snapshotsAdded().size(),
        delta.snapshotsRemoved(),
        rows.equals(RowCounts.NONE)
            ? null
            : new DataChange(
                rows.rowsAdded(),
                rows.rowsRemoved(),
                rows.filesAdded(),
                rows.filesRemoved(),
                rows.deleteFilesAdded(),
                rows.deleteFilesRemoved(),
                rows.equalityDeletes()),
        delta.warning());
  }

  private static List<ValueChange> values(List<Definition.Delta<String, String>> deltas) {
    return deltas.stream()
        .map(delta -> new ValueChange(delta.key(), delta.before(), delta.after()))
        .toList();
  }

  private static List<Column> columns(Schema schema) {
    return Field.allOf(schema).stream().map(EntryReplies::column).toList();
  }

  private static @Nullable Column optionalColumn(@Nullable Field field) {
    return field == null ? null : column(field);
  }

  private static Column column(Field field) {
    return new Column(
        field.id(), field.name(), field.type(), field.required(), field.identifier(), field.doc());
  }

  private static List<TableSnapshot> snapshots(List<Snapshot> snapshots) {
    return snapshots.stream()
        .limit(Replies.MAX_LISTED)
        .map(
            snapshot ->
                new TableSnapshot(
                    String.valueOf(snapshot.snapshotId()),
                    Objects.toString(snapshot.parentId(), null),
                    Instant.ofEpochMilli(snapshot.timestampMillis()),
                    snapshot.operation(),
                    requireNonNullElse(snapshot.summary(), Map.of())))
        .toList();
  }
}
