package io.moraine.format.diff;

import static java.util.Objects.requireNonNull;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.ContentFile;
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
    Map<FileId, ContentFile<?>> removed = unshared(beforeReader, beforeManifests, afterManifests);
    Map<FileId, ContentFile<?>> added = unshared(afterReader, afterManifests, beforeManifests);
    Set<FileId> kept = new HashSet<>(added.keySet());
    kept.retainAll(removed.keySet());
    boolean renumbered =
        kept.stream()
            .anyMatch(
                id ->
                    !Objects.equals(
                        requireNonNull(added.get(id)).dataSequenceNumber(),
                        requireNonNull(removed.get(id)).dataSequenceNumber()));
    added.keySet().removeAll(kept);
    removed.keySet().removeAll(kept);
    return new FileDelta(List.copyOf(added.values()), List.copyOf(removed.values()), renumbered);
  }

  private static Map<FileId, ContentFile<?>> unshared(
      Manifests reader, List<ManifestFile> own, List<ManifestFile> other) {
    Set<String> shared = other.stream().map(ManifestFile::path).collect(Collectors.toSet());
    Map<FileId, ContentFile<?>> files = new LinkedHashMap<>();
    for (ManifestFile manifest : own) {
      if (!shared.contains(manifest.path())) {
        reader.liveFiles(manifest).forEach(file -> files.put(FileId.of(file), file));
      }
    }
    return files;
  }
}
