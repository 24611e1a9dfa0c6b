package io.moraine.format.diff;

import static java.util.Objects.requireNonNullElse;

import io.moraine.format.metadata.Totals;
import io.moraine.format.storage.WarehouseException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.MoraineManifestEntries;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/** Reads one table's manifests. Every failure is a {@link WarehouseException} naming the file. */
public final class Manifests {
  private static final List<String> ID_COLUMNS = List.of("file_path", "record_count");

  private final FileIO io;
  private final Map<Integer, PartitionSpec> specs;

  public Manifests(FileIO io, Map<Integer, PartitionSpec> specs) {
    this.io = io;
    this.specs = specs;
  }

  public static boolean hasLiveFiles(ManifestFile manifest) {
    return manifest.hasAddedFiles() || manifest.hasExistingFiles();
  }

  /** The live files that the manifest list states. What an old writer did not count is 0. */
  public static long statedFiles(ManifestFile manifest) {
    return (long) requireNonNullElse(manifest.addedFilesCount(), 0)
        + requireNonNullElse(manifest.existingFilesCount(), 0);
  }

  /** Whether the manifest list states all of its live files. */
  public static boolean isCounted(ManifestFile manifest) {
    return manifest.addedFilesCount() != null && manifest.existingFilesCount() != null;
  }

  /** The manifests of a snapshot; none for a table without one. */
  public List<ManifestFile> of(@Nullable Snapshot snapshot) {
    if (snapshot == null) {
      return List.of();
    }
    try {
      // A snapshot keeps what it has read, and this one may sit in a cache that is bounded by size.
      List<ManifestFile> manifests =
          SnapshotParser.fromJson(SnapshotParser.toJson(snapshot)).allManifests(io);
      checkWhole(snapshot, manifests);
      return manifests;
    } catch (IOException | RuntimeException e) {
      throw new WarehouseException(
          "read the manifest list", String.valueOf(snapshot.manifestListLocation()), e);
    }
  }

  /**
   * Avro reads a file that was cut off as a shorter one, so the snapshot would seem to have removed
   * files. Writers' totals can be wrong too, so they only say when to look at the file's end.
   */
  private void checkWhole(Snapshot snapshot, List<ManifestFile> manifests) throws IOException {
    Long dataFiles = Totals.count(snapshot, SnapshotSummary.TOTAL_DATA_FILES_PROP);
    Long deleteFiles = Totals.count(snapshot, SnapshotSummary.TOTAL_DELETE_FILES_PROP);
    long listed = manifests.stream().mapToLong(Manifests::statedFiles).sum();
    String location = snapshot.manifestListLocation();
    if (location == null
        || (dataFiles != null && deleteFiles != null && listed == dataFiles + deleteFiles)) {
      return;
    }
    boolean lacksAll = manifests.isEmpty() && dataFiles != null && dataFiles > 0;
    if (lacksAll || !AvroFraming.endsWithMarker(io.newInputFile(location))) {
      throw new IOException("it was cut off");
    }
  }

  /** The data or delete files that a manifest holds as added. */
  public List<String> addedLocations(ManifestFile manifest) {
    int count = requireNonNullElse(manifest.addedFilesCount(), Integer.MAX_VALUE);
    try {
      List<ContentFile<?>> files =
          manifest.content() == ManifestContent.DATA
              ? MoraineManifestEntries.addedFiles(
                  ManifestFiles.read(manifest, io, specs).select(ID_COLUMNS), count)
              : MoraineManifestEntries.addedFiles(
                  ManifestFiles.readDeleteManifest(manifest, io, specs), count);
      return files.stream().map(ContentFile::location).toList();
    } catch (IOException | RuntimeException e) {
      throw new WarehouseException("read the manifest", manifest.path(), e);
    }
  }

  /** The data files that a manifest holds as added. */
  List<ContentFile<?>> addedFiles(ManifestFile manifest) {
    try {
      List<ContentFile<?>> files =
          MoraineManifestEntries.addedFiles(
              ManifestFiles.read(manifest, io, specs), manifest.addedFilesCount());
      if (files.size() < manifest.addedFilesCount()) {
        throw new IOException("it holds fewer added files than its manifest list states");
      }
      return files;
    } catch (IOException | RuntimeException e) {
      throw new WarehouseException("read the manifest", manifest.path(), e);
    }
  }

  /**
   * Passes on the files that a manifest holds as added or existing. With their statistics they take
   * kilobytes each, and one manifest can list 100,000, so callers keep only what they need.
   */
  public void forEachLiveFile(ManifestFile manifest, Consumer<ContentFile<?>> action) {
    read(manifest, List.of("*"), action);
  }

  /** As {@link #forEachLiveFile}, but quicker: with only what identifies each file. */
  public void forEachLiveId(ManifestFile manifest, Consumer<ContentFile<?>> action) {
    read(manifest, ID_COLUMNS, action);
  }

  private void read(ManifestFile manifest, List<String> columns, Consumer<ContentFile<?>> action) {
    try (CloseableIterable<? extends ContentFile<?>> reader =
        manifest.content() == ManifestContent.DATA
            ? ManifestFiles.read(manifest, io, specs).select(columns)
            : ManifestFiles.readDeleteManifest(manifest, io, specs)) {
      int count = 0;
      for (ContentFile<?> file : reader) {
        action.accept(file);
        count++;
      }
      // Avro takes a file that was cut off between two blocks for a whole one.
      if (isCounted(manifest) && count != statedFiles(manifest)) {
        throw new IOException(
            "it holds %d live files, not the number that its manifest list states"
                .formatted(count));
      }
    } catch (IOException | RuntimeException e) {
      throw new WarehouseException("read the manifest", manifest.path(), e);
    }
  }
}
