package io.moraine.format.diff;

import static java.util.Objects.requireNonNullElse;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.jspecify.annotations.Nullable;

/**
 * The data and delete files that one snapshot has and another lacks, and the reverse.
 *
 * @param hasRenumberedFiles whether a file that both have differs in its sequence number
 */
public record FileDelta(
    List<ContentFile<?>> added, List<ContentFile<?>> removed, boolean hasRenumberedFiles) {

  /** Reads only the manifests that the two snapshots do not share. */
  public static FileDelta between(
      Manifests beforeReader,
      @Nullable Snapshot before,
      Manifests afterReader,
      @Nullable Snapshot after) {
    List<ManifestFile> beforeManifests = beforeReader.of(before);
    List<ManifestFile> afterManifests = afterReader.of(after);
    List<ManifestFile> gone = unshared(beforeManifests, afterManifests);
    List<ManifestFile> fresh = unshared(afterManifests, beforeManifests);
    if (after != null
        && isAppendTo(before, after)
        && onlyRegroups(gone, fresh, after.snapshotId())) {
      return new FileDelta(
          fresh.stream()
              .filter(ManifestFile::hasAddedFiles)
              .flatMap(manifest -> afterReader.addedFiles(manifest).stream())
              .toList(),
          List.of(),
          false);
    }
    Map<FileId, Listing> old = listings(beforeReader, gone);
    Map<FileId, Listing> now = listings(afterReader, fresh);
    boolean renumbered =
        now.entrySet().stream()
            .anyMatch(
                file ->
                    old.getOrDefault(file.getKey(), file.getValue()).sequenceNumber()
                        != file.getValue().sequenceNumber());
    return new FileDelta(onlyIn(now, old, afterReader), onlyIn(old, now, beforeReader), renumbered);
  }

  private static boolean isAppendTo(@Nullable Snapshot before, Snapshot after) {
    return DataOperations.APPEND.equals(after.operation())
        && Objects.equals(after.parentId(), before == null ? null : before.snapshotId());
  }

  /**
   * Now and then an append also merges all small manifests into one. Where the counts show that it
   * kept every file, the old entries need not be read.
   */
  private static boolean onlyRegroups(
      List<ManifestFile> gone, List<ManifestFile> fresh, long snapshotId) {
    return Stream.concat(gone.stream(), fresh.stream()).allMatch(Manifests::isCounted)
        && fresh.stream()
            .allMatch(
                manifest ->
                    Objects.equals(manifest.snapshotId(), snapshotId)
                        && !manifest.hasDeletedFiles()
                        && (manifest.content() == ManifestContent.DATA
                            || !manifest.hasAddedFiles()))
        && fresh.stream().mapToLong(ManifestFile::existingFilesCount).sum()
            == gone.stream().mapToLong(Manifests::statedFiles).sum();
  }

  private static List<ManifestFile> unshared(List<ManifestFile> own, List<ManifestFile> other) {
    Set<String> shared = other.stream().map(ManifestFile::path).collect(Collectors.toSet());
    return own.stream().filter(manifest -> !shared.contains(manifest.path())).toList();
  }

  private record Listing(ManifestFile manifest, long sequenceNumber) {}

  private static Map<FileId, Listing> listings(Manifests reader, List<ManifestFile> manifests) {
    Map<FileId, Listing> files = new LinkedHashMap<>();
    for (ManifestFile manifest : manifests) {
      reader.forEachLiveId(
          manifest,
          file ->
              files.put(
                  FileId.of(file),
                  new Listing(manifest, requireNonNullElse(file.dataSequenceNumber(), 0L))));
    }
    return files;
  }

  private static List<ContentFile<?>> onlyIn(
      Map<FileId, Listing> own, Map<FileId, Listing> other, Manifests reader) {
    Map<FileId, ContentFile<?>> files = new LinkedHashMap<>();
    own.entrySet().stream()
        .filter(file -> !other.containsKey(file.getKey()))
        .map(file -> file.getValue().manifest())
        .distinct()
        .forEach(
            manifest ->
                reader.forEachLiveFile(
                    manifest,
                    file -> {
                      if (!other.containsKey(FileId.of(file))) {
                        files.put(FileId.of(file), file);
                      }
                    }));
    return List.copyOf(files.values());
  }
}
