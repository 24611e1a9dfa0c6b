package io.moraine.core.table;

import io.moraine.core.entry.Content;
import io.moraine.core.entry.Entry;
import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Name;
import io.moraine.core.write.Draft;
import io.moraine.format.diff.ChangeMessage;
import io.moraine.format.metadata.MetadataFile;
import io.moraine.format.text.Phrases;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.rest.requests.UpdateTableRequest;

/**
 * A table inside a transaction.
 *
 * @param base absent if the transaction creates it
 */
record PendingTable(Name name, Optional<Base> base, TableMetadata metadata) {
  private static final int MAX_MESSAGE_LINES = 50;
  private static final int MAX_LINE_CHARS = 300;
  private static final int MAX_PROPERTY_CHARS = 200;

  /** What engines put into a snapshot's summary to say who they are. */
  private static final List<String> ENGINE_KEYS =
      List.of("engine-name", "engine-version", "app-id", "app-name");

  record Base(Entry entry, TableMetadata metadata, FieldIds.Mark mark) {}

  static PendingTable created(Name name, TableMetadata metadata) {
    return new PendingTable(name, Optional.empty(), metadata);
  }

  static PendingTable existing(Entry entry, TableMetadata metadata, FieldIds.Mark mark) {
    return new PendingTable(
        entry.name(),
        Optional.of(new Base(entry, metadata, mark)),
        FieldIds.raised(metadata, mark));
  }

  PendingTable with(TableMetadata updated) {
    return new PendingTable(name, base, updated);
  }

  UpdateTableRequest asServed(UpdateTableRequest request) {
    return base.map(old -> FieldIds.asServed(request, old.metadata().lastColumnId(), old.mark()))
        .orElse(request);
  }

  void claimFieldIds(Draft draft) {
    base.ifPresent(old -> FieldIds.claim(old.metadata(), metadata, old.mark(), draft));
  }

  boolean isChanged() {
    return !metadata.changes().isEmpty();
  }

  boolean hasNewLocation() {
    return base.filter(old -> old.metadata().location().equals(metadata.location())).isEmpty();
  }

  /** Puts the table into the draft, and returns the location of its metadata. */
  String addTo(Draft draft, MetadataFile<TableMetadata> file) {
    Content content = Content.Metadata.ofTable(file);
    base.ifPresentOrElse(
        old -> draft.update(old.entry(), name, content),
        () -> draft.create(EntryKind.TABLE, UUID.fromString(metadata.uuid()), name, content));
    return file.location();
  }

  /** Gives a draft its message, and notes which engine wrote it. */
  static void describeAll(List<PendingTable> tables, Draft draft) {
    String lines =
        tables.stream()
            .limit(MAX_MESSAGE_LINES)
            .map(PendingTable::message)
            .collect(Collectors.joining("\n"));
    List<String> names = tables.stream().map(table -> table.name().toString()).toList();
    draft.describe(
        tables.size() == 1
            ? lines
            : "Change %s: %s\n\n%s"
                .formatted(Phrases.count(tables.size(), "table"), Phrases.list(names), lines));
    tables.stream()
        .flatMap(table -> table.metadata().changes().stream())
        .flatMap(
            change ->
                change instanceof MetadataUpdate.AddSnapshot add
                    ? Stream.ofNullable(add.snapshot().summary())
                    : Stream.empty())
        .findFirst()
        .ifPresent(summary -> noteEngine(summary, draft));
  }

  private static void noteEngine(Map<String, String> summary, Draft draft) {
    for (String key : ENGINE_KEYS) {
      String value = summary.get(key);
      if (value != null && !value.isBlank() && value.length() <= MAX_PROPERTY_CHARS) {
        draft.setProperty(key, value);
        if (key.equals("engine-name")) {
          draft.setEngine(value);
        }
      }
    }
  }

  /** A line names columns and properties, which can be of any length. */
  private String message() {
    String line =
        base.map(old -> ChangeMessage.ofUpdate(name.toString(), old.metadata(), metadata))
            .orElseGet(() -> ChangeMessage.ofCreate(name.toString(), metadata));
    return line.codePointCount(0, line.length()) <= MAX_LINE_CHARS
        ? line
        : line.substring(0, line.offsetByCodePoints(0, MAX_LINE_CHARS)) + "...";
  }
}
