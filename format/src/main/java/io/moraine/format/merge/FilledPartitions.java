package io.moraine.format.merge;

import io.moraine.format.text.Phrases;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.TableMetadata;

/**
 * Finds a sign that two jobs each meant to overwrite a new partition, which metadata calls an
 * append.
 */
final class FilledPartitions {
  private static final int MAX_PARTITIONS = 100;

  private FilledPartitions() {}

  /** Warns of partitions that both sides filled, and that were empty before. */
  static Optional<String> warning(
      RowChanges ours, RowChanges theirs, MergeFiles files, TableMetadata base) {
    Set<Partition> seen = new HashSet<>();
    List<TrackedFile> shared =
        theirs
            .addedFiles()
            .all()
            .map(Touches.Touch::file)
            .filter(file -> seen.add(file.partition()))
            .filter(
                file ->
                    ours.addedFiles()
                        .overlapping(file.partition())
                        .anyMatch(other -> other.file().partition().equals(file.partition())))
            .limit(MAX_PARTITIONS)
            .toList();
    if (shared.isEmpty()) {
      return Optional.empty();
    }
    LiveFiles before = files.at(SnapshotAt.current(base));
    List<String> places =
        shared.stream()
            .filter(file -> before.isKnownEmpty(file.partition()))
            .map(TrackedFile::place)
            .toList();
    return places.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "Both sides filled %s, which was empty, and both sides' rows stay. If each meant to overwrite it, merge with --replaces"
                .formatted(Phrases.list(places)));
  }
}
