package io.moraine.core.merge;

import io.moraine.core.entry.Content;
import io.moraine.core.entry.Entry;
import io.moraine.core.entry.EntryKind;
import io.moraine.core.revision.Fence;
import io.moraine.core.write.Draft;
import io.moraine.format.merge.Arrival;
import io.moraine.format.merge.MergeInput;
import io.moraine.format.merge.TableChange;
import io.moraine.format.merge.TableConflict;
import io.moraine.format.merge.TableMerge;
import io.moraine.format.merge.TableResult;
import io.moraine.format.merge.ViewMerge;
import io.moraine.format.metadata.MetadataFiles;
import io.moraine.format.storage.TableFiles;
import io.moraine.versionstore.graph.ChangeRecord;
import io.moraine.versionstore.graph.History;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.view.ViewMetadata;
import org.jspecify.annotations.Nullable;

/** Opens the versions of tables and views that a merge compares, and writes its results. */
final class Versions {
  private final History history;
  private final Fence fence;
  private final MetadataFiles files;
  private final TableFiles io;
  private final Draft draft;
  private final long nowMillis;

  Versions(
      History history,
      Fence fence,
      MetadataFiles files,
      TableFiles io,
      Draft draft,
      long nowMillis) {
    this.fence = fence;
    this.history = history;
    this.files = files;
    this.io = io;
    this.draft = draft;
    this.nowMillis = nowMillis;
  }

  static Entry after(ChangeRecord record) {
    return Entry.decode(record.change().value());
  }

  /** The live version that a change started from; empty if it created the entry. */
  Optional<Entry> before(ChangeRecord record) {
    return record.parents().stream()
        .findFirst()
        .map(history.changes()::get)
        .map(Versions::after)
        .filter(Entry::isLive);
  }

  /** Whether a change created or dropped the entry. */
  boolean isGap(ChangeRecord record) {
    return !after(record).isLive() || before(record).isEmpty();
  }

  TableMetadata table(Entry entry) {
    return files.table(retainedLocation(entry)).metadata();
  }

  ViewMetadata view(Entry entry) {
    return files.view(retainedLocation(entry)).metadata();
  }

  /** The metadata of an expired version may still be there, and name data files that are not. */
  private String retainedLocation(Entry entry) {
    if (draft.fence().epoch() > 0 && fence.isExpired(entry.change())) {
      throw new ExpiredVersion(entry.metadataLocation());
    }
    return entry.metadataLocation();
  }

  /** None of the records may be a gap. */
  List<TableChange> tableChanges(List<ChangeRecord> records) {
    return records.stream()
        .map(
            record ->
                new TableChange(
                    record.id(),
                    version(before(record).orElseThrow()),
                    version(after(record)),
                    false))
        .toList();
  }

  TableChange.Version version(Entry entry) {
    return new TableChange.Version(
        ((Content.Metadata) entry.content()).snapshotId(), () -> table(entry));
  }

  TableResult merge(MergeInput input) {
    return TableMerge.merge(
        input, io.of(input.ours().head(), input.theirs().head()), draft::wroteFile, nowMillis);
  }

  Optional<TableConflict> checkReplaced(
      MergeInput.Side target, Expression filter, Schema filterSchema) {
    return TableMerge.checkReplaced(target, filter, filterSchema, io.of(target.head()));
  }

  Optional<ViewMetadata> merge(List<Entry> bases, Entry ours, Entry theirs) {
    return ViewMerge.merge(
        bases.stream().map(this::view).toList(), view(ours), view(theirs), nowMillis);
  }

  /** One side's whole version, as it arrives on the target. */
  MergeStep.Next whole(Entry kept, @Nullable Entry ours, @Nullable Entry theirs) {
    if (kept.kind() != EntryKind.TABLE || !kept.isLive()) {
      return MergeStep.Next.of(kept.content());
    }
    return writing(
        () -> Arrival.of(table(kept), tableOrNull(ours), tableOrNull(theirs), nowMillis));
  }

  /** An earlier version as the target's next. */
  MergeStep.Next restoring(Entry earlier, @Nullable Entry ours) {
    if (earlier.kind() != EntryKind.TABLE || !earlier.isLive()) {
      return MergeStep.Next.of(earlier.content());
    }
    return writing(() -> Arrival.restoring(table(earlier), tableOrNull(ours), nowMillis));
  }

  MergeStep.Next writing(Supplier<TableMetadata> table) {
    return new MergeStep.Next(
        true, () -> Content.Metadata.ofTable(draft.wrote(files.write(table.get()))));
  }

  MergeStep.Next writing(ViewMetadata view, Entry ours) {
    return new MergeStep.Next(
        true,
        () -> Content.Metadata.ofView(draft.wrote(files.write(view, ours.metadataLocation()))));
  }

  private @Nullable TableMetadata tableOrNull(@Nullable Entry entry) {
    return entry == null || !entry.isLive() ? null : table(entry);
  }
}
