package org.apache.iceberg;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjLongConsumer;
import java.util.function.Predicate;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.CloseableIterator;
import org.jspecify.annotations.NullMarked;

/** The entries of a manifest, which Iceberg's public reader hides behind copies of their files. */
@NullMarked
public final class MoraineManifestEntries {
  private MoraineManifestEntries() {}

  /** It copies nothing: a file holds only until the next one is read. */
  public static <F extends ContentFile<F>> CloseableIterable<F> live(ManifestReader<F> reader) {
    return CloseableIterable.transform(reader.liveEntries(), ManifestEntry::file);
  }

  /** As {@link #live}, with only the files that one snapshot added. */
  public static CloseableIterable<DataFile> addedBy(
      ManifestReader<DataFile> reader, long snapshotId) {
    return CloseableIterable.transform(
        CloseableIterable.filter(
            reader.liveEntries(),
            entry ->
                entry.status() == ManifestEntry.Status.ADDED && entry.snapshotId() == snapshotId),
        ManifestEntry::file);
  }

  /** Copies a manifest's live entries with their numbers, and marks some of them as deleted. */
  public static <F extends ContentFile<F>> ManifestFile copyEntries(
      ManifestReader<F> reader, ManifestWriter<F> writer, Predicate<ContentFile<?>> isRemoved)
      throws IOException {
    try (reader;
        writer;
        CloseableIterable<ManifestEntry<F>> entries = reader.liveEntries()) {
      for (ManifestEntry<F> entry : entries) {
        if (isRemoved.test(entry.file())) {
          writer.delete(entry);
        } else {
          writer.existing(entry);
        }
      }
    }
    return writer.toManifestFile();
  }

  /** Passes on each live file of a manifest, with the id of the snapshot that added it. */
  public static <F extends ContentFile<F>> void forEachLiveEntry(
      ManifestReader<F> reader, ObjLongConsumer<ContentFile<?>> action) throws IOException {
    try (reader;
        CloseableIterable<ManifestEntry<F>> entries = reader.liveEntries()) {
      for (ManifestEntry<F> entry : entries) {
        action.accept(entry.file().copy(), entry.snapshotId());
      }
    }
  }

  /** Up to {@code count} files that a manifest lists as added. It reads no further than those. */
  public static <F extends ContentFile<F>> List<ContentFile<?>> addedFiles(
      ManifestReader<F> reader, int count) throws IOException {
    List<ContentFile<?>> files = new ArrayList<>();
    try (reader;
        CloseableIterator<ManifestEntry<F>> entries = reader.entries().iterator()) {
      while (files.size() < count && entries.hasNext()) {
        ManifestEntry<F> entry = entries.next();
        if (entry.status() == ManifestEntry.Status.ADDED) {
          files.add(entry.file().copy());
        }
      }
    }
    return files;
  }
}
