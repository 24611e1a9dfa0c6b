package io.moraine.format.rowdiff;

import io.moraine.format.cells.Meter;
import io.moraine.format.diff.Manifests;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.MoraineDeleteIndex;
import org.apache.iceberg.types.Types;

/** The manifests of one side, read only as far as asked. For one thread. */
final class SideFiles {
  /** A data file without statistics, or a delete file with its few. */
  static final int FILE_BYTES = 1024;

  private final DiffSide side;
  private final Manifests reader;
  private final Meter meter;
  private final List<ManifestFile> manifests;
  private final Map<String, List<DeleteFile>> deletesByManifest = new HashMap<>();
  private final int orderingColumn;

  /**
   * A data file, and a guess at where its rows stand among those of its partition. A rewritten file
   * tends to start where the one that it replaces did.
   */
  record Listed(DiffSide side, FileScanTask task, String partition, long lowerBound) {
    static final Comparator<Listed> LIKELY_ORDER =
        Comparator.comparing(Listed::partition)
            .thenComparingLong(Listed::lowerBound)
            .thenComparingLong(listed -> listed.task.file().recordCount());
  }

  SideFiles(DiffSide side, Meter meter) {
    this.side = side;
    this.meter = meter;
    this.reader = new Manifests(side.version().io(), side.table().specsById());
    this.manifests =
        reader.of(side.table().currentSnapshot()).stream().filter(Manifests::hasLiveFiles).toList();
    this.orderingColumn =
        side.columns().columns().stream()
            .filter(
                column ->
                    switch (column.type().typeId()) {
                      case INTEGER, LONG, DATE, TIMESTAMP -> true;
                      default -> false;
                    })
            .mapToInt(Types.NestedField::fieldId)
            .findFirst()
            .orElse(-1);
  }

  DiffSide side() {
    return side;
  }

  List<ManifestFile> manifests(ManifestContent content) {
    return manifests.stream().filter(manifest -> manifest.content() == content).toList();
  }

  List<DeleteFile> deletesIn(List<ManifestFile> deleteManifests) {
    return deleteManifests.stream()
        .flatMap(
            manifest ->
                deletesByManifest
                    .computeIfAbsent(
                        manifest.path() + " " + manifest.sequenceNumber(),
                        key -> readDeletes(manifest))
                    .stream())
        .toList();
  }

  private List<DeleteFile> readDeletes(ManifestFile manifest) {
    List<DeleteFile> files = new ArrayList<>();
    reader.forEachLiveFile(
        manifest,
        file -> {
          meter.hold(FILE_BYTES);
          files.add((DeleteFile) file);
        });
    return files;
  }

  /** The deletes that can reach files in these manifests. None reaches a file newer than itself. */
  MoraineDeleteIndex deletesFor(List<ManifestFile> dataManifests) {
    long oldest =
        dataManifests.stream()
            .mapToLong(ManifestFile::minSequenceNumber)
            .min()
            .orElse(Long.MAX_VALUE);
    return new MoraineDeleteIndex(
        side.table(),
        deletesIn(
            manifests(ManifestContent.DELETES).stream()
                .filter(manifest -> manifest.sequenceNumber() >= oldest)
                .toList()));
  }

  List<Listed> dataIn(List<ManifestFile> dataManifests, MoraineDeleteIndex deletes, Meter held) {
    List<Listed> files = new ArrayList<>();
    for (ManifestFile manifest : dataManifests) {
      reader.forEachLiveFile(
          manifest,
          file -> {
            FileScanTask task = deletes.taskOf((DataFile) file);
            held.hold(FILE_BYTES + 2L * Integer.BYTES * task.deletes().size());
            files.add(new Listed(side, task, file.partition().toString(), lowerBoundOf(file)));
          });
    }
    return files;
  }

  private long lowerBoundOf(ContentFile<?> file) {
    ByteBuffer bound = file.lowerBounds() == null ? null : file.lowerBounds().get(orderingColumn);
    if (bound == null || bound.remaining() < Integer.BYTES) {
      return 0;
    }
    ByteBuffer number = bound.duplicate().order(ByteOrder.LITTLE_ENDIAN);
    return number.remaining() < Long.BYTES ? number.getInt() : number.getLong();
  }
}
