package io.moraine.format.merge;

import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.FileContent;

/** The files that a step added and removed. */
record Effect(Step step, List<TrackedFile> added, List<TrackedFile> removed) {

  List<TrackedFile> added(FileContent content) {
    return added.stream().filter(file -> file.is(content)).toList();
  }

  List<TrackedFile> removed(FileContent content) {
    return removed.stream().filter(file -> file.is(content)).toList();
  }

  Stream<TrackedFile> all() {
    return Stream.concat(added.stream(), removed.stream());
  }

  /** The position deletes through which it deletes rows or, as an undo, brings them back. */
  List<TrackedFile> rowDeletes() {
    return (step.isUndo() ? all() : added.stream())
        .filter(file -> file.is(FileContent.POSITION_DELETES))
        .toList();
  }

  /** The equality deletes that it adds or, as an undo, takes back. */
  Stream<TrackedFile> equalityDeletes() {
    return (step.isUndo() ? all() : added.stream())
        .filter(file -> file.is(FileContent.EQUALITY_DELETES));
  }

  /** Whether it is a compaction that moves rows to another partition spec. */
  boolean repartitions() {
    return all()
            .filter(file -> file.is(FileContent.DATA))
            .map(file -> file.partition().spec())
            .distinct()
            .count()
        > 1;
  }
}
