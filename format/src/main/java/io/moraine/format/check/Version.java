package io.moraine.format.check;

import static java.util.Objects.requireNonNullElse;

import io.moraine.format.diff.Manifests;
import io.moraine.format.rows.DataException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.ObjIntConsumer;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.MoraineDeleteIndex;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/** The files of one version of a table, listed only as far as asked. For one thread. */
final class Version {
  /** A data file without statistics, or a delete file with its few. */
  static final int FILE_BYTES = 1024;

  static final String FILE_LIST = "the list of the table's files; compact the table";

  private final TableMetadata table;
  private final FileIO io;
  private final Meter meter;
  private final Manifests reader;
  private final List<ManifestFile> manifests;
  private final MoraineDeleteIndex noDeletes;
  private final long lastDeleteSequence;
  private @Nullable MoraineDeleteIndex deletes;

  /** Some live files of a data manifest, by their places among its live files. */
  record Part(ManifestFile manifest, IntPredicate includes) {
    static Part whole(ManifestFile manifest) {
      return new Part(manifest, at -> true);
    }
  }

  Version(TableMetadata table, FileIO io, Meter meter) {
    this.table = table;
    this.io = io;
    this.meter = meter;
    reader = new Manifests(io, table.specsById());
    manifests =
        reader.of(table.currentSnapshot()).stream()
            .filter(Manifests::hasLiveFiles)
            .sorted(Comparator.comparingLong(ManifestFile::sequenceNumber).reversed())
            .toList();
    noDeletes = new MoraineDeleteIndex(table, List.of());
    lastDeleteSequence =
        manifests(ManifestContent.DELETES).stream()
            .mapToLong(ManifestFile::sequenceNumber)
            .max()
            .orElse(Long.MIN_VALUE);
  }

  TableMetadata table() {
    return table;
  }

  FileIO io() {
    return io;
  }

  Meter meter() {
    return meter;
  }

  /** The newest first. */
  List<ManifestFile> manifests(ManifestContent content) {
    return manifests.stream().filter(manifest -> manifest.content() == content).toList();
  }

  List<Part> everything() {
    return manifests(ManifestContent.DATA).stream().map(Part::whole).toList();
  }

  /** False only where no delete reaches a file of the manifest. None reaches a newer file. */
  boolean mayHaveDeletes(ManifestFile manifest) {
    return manifest.minSequenceNumber() <= lastDeleteSequence;
  }

  /** Passes on the files that have rows, with their statistics, which are too large to keep. */
  void forEachFile(List<Part> parts, Consumer<DataFile> action) {
    for (Part part : parts) {
      forEachEntry(
          part.manifest(),
          (file, at) -> {
            if (part.includes().test(at) && file.recordCount() != 0) {
              action.accept((DataFile) file);
            }
          });
    }
  }

  void forEachEntry(ManifestFile manifest, ObjIntConsumer<ContentFile<?>> action) {
    var next = new AtomicInteger();
    reader.forEachLiveFile(
        manifest,
        file -> {
          meter.tick();
          if (file.recordCount() < 0) {
            throw new DataException(
                "The manifest %s has no row count for %s"
                    .formatted(manifest.path(), file.location()));
          }
          action.accept(file, next.getAndIncrement());
        });
  }

  /** The file with its deletes. The first that may have any loads all delete manifests. */
  FileScanTask taskOf(DataFile file) {
    if (requireNonNullElse(file.dataSequenceNumber(), 0L) > lastDeleteSequence) {
      return noDeletes.taskOf(file);
    } else if (deletes == null) {
      List<DeleteFile> files = new ArrayList<>();
      for (ManifestFile manifest : manifests(ManifestContent.DELETES)) {
        forEachEntry(
            manifest,
            (delete, at) -> {
              meter.hold(FILE_BYTES, FILE_LIST);
              files.add((DeleteFile) delete);
            });
      }
      deletes = new MoraineDeleteIndex(table, files);
    }
    return deletes.taskOf(file);
  }

  /** As {@link #taskOf}, for a task that is kept. */
  FileScanTask keptTaskOf(DataFile file) {
    FileScanTask task = taskOf(file);
    meter.hold(FILE_BYTES + (long) Long.BYTES * task.deletes().size(), FILE_LIST);
    return task;
  }

  /** For a caller that gives back the memory that was counted for them. */
  void forgetDeletes() {
    deletes = null;
  }
}
