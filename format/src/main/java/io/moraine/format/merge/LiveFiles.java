package io.moraine.format.merge;

import static java.util.Objects.requireNonNull;

import io.moraine.format.diff.FileId;
import io.moraine.format.diff.Manifests;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.TableMetadata;

/** The files of one snapshot. A look-up opens only the manifests that may hold its partition. */
final class LiveFiles {
  private static final long SMALL_MANIFESTS_BYTES = 256 << 10;

  private final MergeFiles files;
  private final TableMetadata home;
  private final List<ManifestFile> manifests;
  private final Map<ManifestFile, Map<FileId, TrackedFile>> indexes = new HashMap<>();

  /** A live file, and the manifest that lists it. */
  record Found(TrackedFile file, ManifestFile manifest) {}

  LiveFiles(MergeFiles files, TableMetadata home, List<ManifestFile> manifests) {
    this.files = files;
    this.home = home;
    this.manifests = manifests.stream().filter(Manifests::hasLiveFiles).toList();
  }

  List<ManifestFile> manifests() {
    return manifests;
  }

  Optional<Found> find(TrackedFile file) {
    return find(
        file.id(),
        file.partition(),
        file.is(FileContent.DATA) ? ManifestContent.DATA : ManifestContent.DELETES);
  }

  Optional<TrackedFile> findData(String path, Partition partition) {
    return find(FileId.ofData(path), partition, ManifestContent.DATA).map(Found::file);
  }

  /** The data files that may lie in a partition and are older than a sequence number. */
  Stream<TrackedFile> dataBefore(long sequenceNumber, Partition partition) {
    return in(
            candidates(partition, ManifestContent.DATA)
                .filter(manifest -> manifest.minSequenceNumber() < sequenceNumber),
            partition)
        .filter(file -> file.sequenceNumber() < sequenceNumber);
  }

  /** The position deletes and deletion vectors that name a data file. */
  List<TrackedFile> positionDeletesOf(String path, Partition partition) {
    return in(candidates(partition, ManifestContent.DELETES), partition)
        .filter(
            deletes ->
                deletes.is(FileContent.POSITION_DELETES)
                    && deletes.partition().equals(partition)
                    && files.referencedBy(deletes).contains(path))
        .toList();
  }

  /** An equality delete that may hide rows of a data file with this sequence number. */
  Optional<TrackedFile> equalityDeleteOf(TrackedFile data, long sequenceNumber) {
    return in(candidates(data.partition(), ManifestContent.DELETES), data.partition())
        .filter(
            deletes ->
                deletes.is(FileContent.EQUALITY_DELETES)
                    && deletes.sequenceNumber() > sequenceNumber
                    && files.bounds().couldDelete(deletes, data))
        .findFirst();
  }

  /** Whether a partition has no data file, as far as a few small manifests can tell. */
  boolean isKnownEmpty(Partition partition) {
    List<ManifestFile> candidates = candidates(partition, ManifestContent.DATA).toList();
    return candidates.stream().mapToLong(ManifestFile::length).sum() <= SMALL_MANIFESTS_BYTES
        && in(candidates.stream(), partition).findAny().isEmpty();
  }

  /** The manifests that may list a partition; those of other specs always may. */
  private Stream<ManifestFile> candidates(Partition partition, ManifestContent content) {
    return manifests.stream()
        .filter(
            manifest ->
                manifest.content() == content
                    && (!hasSpecOf(manifest, partition)
                        || partition.mayBeIn(manifest, specOf(manifest))));
  }

  private Optional<Found> find(FileId id, Partition partition, ManifestContent content) {
    return candidates(partition, content)
        .filter(manifest -> hasSpecOf(manifest, partition))
        .flatMap(
            manifest ->
                Stream.ofNullable(index(manifest).get(id)).map(file -> new Found(file, manifest)))
        .findFirst();
  }

  private Map<FileId, TrackedFile> index(ManifestFile manifest) {
    return indexes.computeIfAbsent(
        manifest,
        unread ->
            files.in(manifest, home).stream()
                .collect(
                    Collectors.toMap(TrackedFile::id, file -> file, (first, second) -> first)));
  }

  private Stream<TrackedFile> in(Stream<ManifestFile> candidates, Partition partition) {
    return candidates
        .flatMap(manifest -> files.in(manifest, home).stream())
        .filter(file -> file.partition().overlaps(partition));
  }

  private boolean hasSpecOf(ManifestFile manifest, Partition partition) {
    return LayoutMerge.contentOf(specOf(manifest)).equals(partition.spec());
  }

  private PartitionSpec specOf(ManifestFile manifest) {
    return requireNonNull(files.specsOf(home).get(manifest.partitionSpecId()));
  }
}
