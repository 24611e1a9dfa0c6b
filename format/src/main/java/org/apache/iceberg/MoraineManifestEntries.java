package org.apache.iceberg;

import org.apache.iceberg.io.CloseableIterable;
import org.jspecify.annotations.NullMarked;

/**
 * The files of a manifest as Iceberg's own scans read them. Unlike the public iterator this copies
 * nothing: a file holds only until the next one is read.
 */
@NullMarked
public final class MoraineManifestEntries {
  private MoraineManifestEntries() {}

  public static <F extends ContentFile<F>> CloseableIterable<F> live(ManifestReader<F> reader) {
    return CloseableIterable.transform(reader.liveEntries(), ManifestEntry::file);
  }

  public static CloseableIterable<DataFile> addedBy(
      ManifestReader<DataFile> reader, long snapshotId) {
    return CloseableIterable.transform(
        CloseableIterable.filter(
            reader.liveEntries(),
            entry ->
                entry.status() == ManifestEntry.Status.ADDED && entry.snapshotId() == snapshotId),
        ManifestEntry::file);
  }
}
