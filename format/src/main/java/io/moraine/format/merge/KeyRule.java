package io.moraine.format.merge;

import io.moraine.format.merge.Touches.Touch;
import io.moraine.format.scan.RowReader;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.TypeUtil;

/** In a table that declares identifier fields, both sides must not add the same key. */
final class KeyRule {
  private static final long MAX_HELD_KEYS = 10_000_000;

  private final MergeFiles files;
  private final Schema schema;
  private final Set<Integer> key;

  KeyRule(MergeFiles files) {
    this.files = files;
    this.schema = files.schema();
    this.key = schema.identifierFieldIds();
  }

  Optional<TableConflict> check(RowChanges ours, RowChanges theirs) {
    return key.isEmpty()
        ? Optional.empty()
        : compare(
            ours.survivingFiles(),
            theirs.survivingFiles(),
            shared -> "Both sides added a row with the key " + shared);
  }

  /** A key that was free on the source may be so only by a delete that the target does not get. */
  Optional<TableConflict> checkLeftOut(List<Step> leftOut, RowChanges theirs) {
    if (key.isEmpty()) {
      return Optional.empty();
    }
    List<Touch> freed =
        new RowChanges(files, leftOut)
            .removals()
            .all()
            .flatMap(
                removal ->
                    holdersOfRemovedKeys(removal).map(file -> new Touch(file, removal.step())))
            .toList();
    return compare(
        freed,
        theirs.survivingFiles(),
        shared ->
            "The source added the key "
                + shared
                + ", which a commit that the target lacks may have deleted");
  }

  private Stream<TrackedFile> holdersOfRemovedKeys(Touch removal) {
    TrackedFile file = removal.file();
    if (file.is(FileContent.DATA)
        || (file.is(FileContent.EQUALITY_DELETES)
            && file.file().equalityFieldIds().containsAll(key))) {
      return Stream.of(file);
    }
    LiveFiles before = files.at(removal.step().from());
    return file.is(FileContent.POSITION_DELETES)
        ? files.referencedBy(file).stream()
            .flatMap(path -> before.findData(path, file.partition()).stream())
        : before
            .dataBefore(file.sequenceNumber(), file.partition())
            .filter(data -> files.bounds().couldDelete(file, data));
  }

  private Optional<TableConflict> compare(
      List<Touch> ours, List<Touch> theirs, UnaryOperator<String> messageOfKey) {
    List<Touch> ourFiles = overlapping(ours, theirs);
    List<Touch> theirFiles = overlapping(theirs, ourFiles);
    if (ourFiles.isEmpty()) {
      return Optional.empty();
    }
    List<Touch> held = rows(ourFiles) <= rows(theirFiles) ? ourFiles : theirFiles;
    List<Touch> probed = rows(ourFiles) <= rows(theirFiles) ? theirFiles : ourFiles;
    if (rows(held) > MAX_HELD_KEYS
        || !Stream.concat(held.stream(), probed.stream())
            .allMatch(touch -> RowReader.canRead(touch.file().file()))) {
      return Optional.of(
          conflict(
              "Both sides added keys in the same range, and they cannot be compared: each has over"
                  + " 10 million, or a file is neither Parquet nor Avro",
              ourFiles.get(0),
              theirFiles.get(0)));
    }
    Schema columns = TypeUtil.select(schema, key);
    RowHashes keys = files.hashes(held.stream().map(Touch::file).toList(), columns);
    for (Touch touch : probed) {
      Optional<Record> shared = files.find(touch.file(), columns, keys::contains);
      if (shared.isPresent()) {
        return Optional.of(
            conflict(
                messageOfKey.apply(describe(shared.get())),
                holder(ourFiles, columns, shared.get()),
                holder(theirFiles, columns, shared.get())));
      }
    }
    return Optional.empty();
  }

  private List<Touch> overlapping(List<Touch> touches, List<Touch> others) {
    return touches.stream()
        .filter(touch -> others.stream().anyMatch(other -> mayShareKey(touch.file(), other.file())))
        .toList();
  }

  private boolean mayShareKey(TrackedFile one, TrackedFile other) {
    return files.bounds().mayShareValues(one, other, key);
  }

  private Touch holder(List<Touch> touches, Schema columns, Record row) {
    return touches.stream()
        .filter(touch -> files.find(touch.file(), columns, row::equals).isPresent())
        .findFirst()
        .orElse(touches.get(0));
  }

  private static String describe(Record row) {
    return row.struct().fields().stream()
        .map(field -> field.name() + "=" + row.getField(field.name()))
        .collect(Collectors.joining(", "));
  }

  private static long rows(List<Touch> touches) {
    return touches.stream().mapToLong(touch -> touch.file().file().recordCount()).sum();
  }

  private static TableConflict conflict(String message, Touch ours, Touch theirs) {
    return new TableConflict(Rule.KEY, message, ours.step().change(), theirs.step().change());
  }
}
