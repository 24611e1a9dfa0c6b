package io.moraine.format.plan;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.MoraineDeleteIndex;
import org.apache.iceberg.MoraineManifestEntries;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.ContentFileUtil;
import org.apache.iceberg.util.PartitionSet;

/** Picks the delete files that may concern some data files, so that the others are never held. */
final class PageDeletes {
  private final TableMetadata table;
  private final Set<String> locations = new HashSet<>();
  private final PartitionSet partitions;
  private final long oldestSequence;
  private final int limit;
  private final List<DeleteFile> kept = new ArrayList<>();

  PageDeletes(TableMetadata table, List<DataFile> files, int limit) {
    this.table = table;
    this.limit = limit;
    partitions = PartitionSet.create(table.specsById());
    for (DataFile file : files) {
      locations.add(file.location());
      partitions.add(file.specId(), file.partition());
    }
    oldestSequence =
        files.stream().mapToLong(DataFile::dataSequenceNumber).min().orElse(Long.MAX_VALUE);
  }

  /**
   * Empty if more than the limit may apply. Deletes are not pruned by the filter's statistics: an
   * equality delete's need not be its rows'.
   */
  Optional<MoraineDeleteIndex> index(List<ManifestFile> manifests, FileIO io) {
    for (ManifestFile manifest : manifests) {
      if (manifest.sequenceNumber() >= oldestSequence) {
        try (var files =
            MoraineManifestEntries.live(
                ManifestFiles.readDeleteManifest(manifest, io, table.specsById()))) {
          for (DeleteFile file : files) {
            offer(file);
            if (kept.size() > limit) {
              return Optional.empty();
            }
          }
        } catch (IOException | RuntimeException e) {
          throw TablePlanner.unreadable(manifest, e);
        }
      }
    }
    return Optional.of(new MoraineDeleteIndex(table, kept));
  }

  private void offer(DeleteFile file) {
    if (file.dataSequenceNumber() >= oldestSequence && concernsThePage(file)) {
      kept.add(MoraineDeleteIndex.slim(file));
    }
  }

  private boolean concernsThePage(DeleteFile file) {
    String target = ContentFileUtil.referencedDataFileLocation(file);
    if (target != null) {
      return locations.contains(target);
    }
    return table.spec(file.specId()).isUnpartitioned()
        || partitions.contains(file.specId(), file.partition());
  }
}
