package io.moraine.format.compact;

import static java.util.Objects.requireNonNull;

import io.moraine.format.storage.WarehouseException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestWriter;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.types.Comparators;
import org.jspecify.annotations.Nullable;

/**
 * Writes entries into manifests of a target size. It sorts as many by partition as memory holds, so
 * that a query opens few of them.
 */
final class RollingManifests<F extends ContentFile<F>> implements AutoCloseable {
  private final Supplier<OutputFile> files;
  private final Function<OutputFile, ManifestWriter<F>> opener;
  private final Comparator<StructLike> partitionOrder;
  private final long targetBytes;
  private final int maxWaiting;
  private final List<Waiting<F>> waiting = new ArrayList<>();
  private final List<ManifestFile> written = new ArrayList<>();
  private @Nullable ManifestWriter<F> writer;
  private String location = "";

  private record Waiting<F extends ContentFile<F>>(
      StructLike partition, Consumer<ManifestWriter<F>> write) {}

  RollingManifests(
      PartitionSpec spec,
      Supplier<OutputFile> files,
      Function<OutputFile, ManifestWriter<F>> opener,
      long targetBytes,
      int maxWaiting) {
    this.files = files;
    this.opener = opener;
    this.partitionOrder = Comparators.forType(spec.partitionType());
    this.targetBytes = targetBytes;
    this.maxWaiting = maxWaiting;
  }

  void add(F file, long sequenceNumber) {
    queue(file, manifest -> manifest.add(file, sequenceNumber));
  }

  void keep(F file, long snapshotId) {
    long number = Listing.of(file).sequenceNumber();
    queue(file, manifest -> manifest.existing(file, snapshotId, number, file.fileSequenceNumber()));
  }

  /** An engine's commit finds by such an entry that a file it deletes from is gone. */
  void remove(F file) {
    long number = Listing.of(file).sequenceNumber();
    queue(file, manifest -> manifest.delete(file, number, file.fileSequenceNumber()));
  }

  List<ManifestFile> finish() {
    flush();
    close();
    return written;
  }

  @Override
  public void close() {
    ManifestWriter<F> open = writer;
    writer = null;
    if (open != null) {
      try {
        open.close();
      } catch (IOException | RuntimeException e) {
        throw new WarehouseException("write", location, e);
      }
      written.add(open.toManifestFile());
    }
  }

  private void queue(F file, Consumer<ManifestWriter<F>> write) {
    waiting.add(new Waiting<>(file.partition(), write));
    if (waiting.size() >= maxWaiting) {
      flush();
    }
  }

  private void flush() {
    waiting.sort(Comparator.comparing(Waiting::partition, partitionOrder));
    for (Waiting<F> entry : waiting) {
      if (write(entry) >= targetBytes) {
        close();
      }
    }
    waiting.clear();
  }

  /** Returns the manifest's length so far. */
  private long write(Waiting<F> entry) {
    OutputFile next = writer == null ? files.get() : null;
    try {
      if (next != null) {
        location = next.location();
        writer = opener.apply(next);
      }
      entry.write().accept(requireNonNull(writer));
      return requireNonNull(writer).length();
    } catch (RuntimeException e) {
      throw new WarehouseException("write", location, e);
    }
  }
}
