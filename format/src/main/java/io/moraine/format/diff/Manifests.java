package io.moraine.format.diff;

import io.moraine.format.storage.WarehouseException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.MoraineInternals;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/** Reads one table's manifests. Every failure is a {@link WarehouseException} naming the file. */
public final class Manifests {
  private final FileIO io;
  private final Map<Integer, PartitionSpec> specs;

  public Manifests(FileIO io, Map<Integer, PartitionSpec> specs) {
    this.io = io;
    this.specs = specs;
  }

  /** The manifests of a snapshot; none for a table without one. */
  public List<ManifestFile> of(@Nullable Snapshot snapshot) {
    if (snapshot == null) {
      return List.of();
    }
    try {
      // A snapshot keeps what it has read, and this one may sit in a cache that is bounded by size.
      return SnapshotParser.fromJson(SnapshotParser.toJson(snapshot)).allManifests(io);
    } catch (RuntimeException e) {
      throw new WarehouseException(
          "read the manifest list", String.valueOf(snapshot.manifestListLocation()), e);
    }
  }

  /** The data files that a manifest holds as added. */
  List<ContentFile<?>> addedFiles(ManifestFile manifest) {
    try {
      List<ContentFile<?>> files =
          MoraineInternals.addedFiles(
              ManifestFiles.read(manifest, io, specs), manifest.addedFilesCount());
      if (files.size() < manifest.addedFilesCount()) {
        throw new IOException("it holds fewer added files than its manifest list states");
      }
      return files;
    } catch (IOException | RuntimeException e) {
      throw new WarehouseException("read the manifest", manifest.path(), e);
    }
  }

  /** The files that a manifest holds as added or existing. */
  public List<ContentFile<?>> liveFiles(ManifestFile manifest) {
    List<ContentFile<?>> files = new ArrayList<>();
    try (CloseableIterable<? extends ContentFile<?>> reader =
        manifest.content() == ManifestContent.DATA
            ? ManifestFiles.read(manifest, io, specs)
            : ManifestFiles.readDeleteManifest(manifest, io, specs)) {
      reader.forEach(files::add);
      // Avro takes a file that was cut off between two blocks for a whole one.
      if (manifest.addedFilesCount() != null
          && manifest.existingFilesCount() != null
          && files.size() != manifest.addedFilesCount() + manifest.existingFilesCount()) {
        throw new IOException(
            "it holds %d live files, not the number that its manifest list states"
                .formatted(files.size()));
      }
      return files;
    } catch (IOException | RuntimeException e) {
      throw new WarehouseException("read the manifest", manifest.path(), e);
    }
  }
}
