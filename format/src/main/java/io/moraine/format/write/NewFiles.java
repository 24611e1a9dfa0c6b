package io.moraine.format.write;

import io.moraine.format.rows.DataException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.io.OutputFile;
import org.jspecify.annotations.Nullable;

/** Names the files of one write, and removes them again unless a commit may have taken them. */
public final class NewFiles implements AutoCloseable {
  /** File systems allow 255 bytes in a name, and S3 1,024 in a whole key. */
  private static final int MAX_PARTITION_PATH_CHARS = 250;

  private final FileIO io;
  private final LocationProvider provider;
  private final String suffix;
  private final UUID writeId = UUID.randomUUID();
  private final List<String> locations = new ArrayList<>();
  private final Thread onExit = new Thread(this::discard);
  private boolean isKept;
  private boolean isDiscarded;

  public NewFiles(Table table) {
    this(table.io(), table.locationProvider(), "");
  }

  /** The names of data files end in the write's UUID, then the suffix, then {@code .parquet}. */
  public NewFiles(FileIO io, LocationProvider provider, String suffix) {
    this.io = io;
    this.provider = provider;
    this.suffix = suffix;
    Runtime.getRuntime().addShutdownHook(onExit);
  }

  synchronized OutputFile next(PartitionSpec spec, @Nullable StructLike partition) {
    String name = "%05d-%s%s.parquet".formatted(locations.size(), writeId, suffix);
    String location =
        partition == null
                || spec.isUnpartitioned()
                || spec.partitionToPath(partition).length() > MAX_PARTITION_PATH_CHARS
            ? provider.newDataLocation(name)
            : provider.newDataLocation(spec, partition, name);
    return at(location);
  }

  /** Any other file of the write, such as a manifest. */
  public synchronized OutputFile at(String location) {
    checkNotDiscarded();
    OutputFile file = io.newOutputFile(location);
    locations.add(location);
    return file;
  }

  /** Call this when the commit has landed without some of the files. */
  public synchronized void removeAllBut(Set<String> used) {
    remove(locations.stream().filter(location -> !used.contains(location)).toList());
  }

  /** Call this before a commit is sent. */
  public synchronized void keep() {
    checkNotDiscarded();
    isKept = true;
  }

  /** Call this when the commit has certainly not landed. */
  public synchronized void release() {
    isKept = false;
  }

  @Override
  public void close() {
    discard();
    try {
      Runtime.getRuntime().removeShutdownHook(onExit);
    } catch (IllegalStateException e) {
      // The JVM is ending already, and the hook finds nothing left.
    }
  }

  private void checkNotDiscarded() {
    if (isDiscarded) {
      throw new DataException("Interrupted. Nothing was committed");
    }
  }

  private synchronized void discard() {
    if (isKept || isDiscarded) {
      return;
    }
    isDiscarded = true;
    remove(locations);
  }

  private void remove(List<String> unused) {
    try {
      unused.forEach(io::deleteFile);
    } catch (RuntimeException e) {
      // A writer need not have the right to delete, and no snapshot names these files.
    }
  }
}
