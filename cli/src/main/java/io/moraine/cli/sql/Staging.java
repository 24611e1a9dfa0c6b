package io.moraine.cli.sql;

import io.moraine.format.scan.ParquetExport;
import io.moraine.format.scan.ParquetFooter;
import io.moraine.format.scan.TaskReader;
import io.moraine.format.storage.EngineFileIO;
import io.moraine.format.storage.Locations;
import io.moraine.format.storage.WarehouseException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.types.Types;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** Brings some columns of a table's files to where DuckDB can read them. Thread-safe. */
final class Staging {
  /** Iceberg's readers and writers hold whole row groups, so few may run at once. */
  private static final int DECODERS = 2;

  /**
   * Files of one shape can share a call of {@code read_parquet}.
   *
   * @param physical tells apart the schemas of files
   * @param width how many top-level columns the file has
   */
  record Shape(String physical, int width, List<String> expressions) {}

  record Staged(Path file, Shape shape, PositionDeleteIndex deleted) {}

  private final Table table;
  private final Schema columns;
  private final Database database;
  private final TaskReader reader;
  private final @Nullable NameMapping mapping;
  private final Semaphore decoders = new Semaphore(DECODERS);

  Staging(Table table, Schema columns, Database database) {
    this.table = table;
    this.columns = columns;
    this.database = database;
    this.reader = TaskReader.of(table);
    this.mapping = TaskReader.nameMapping(table.properties());
  }

  Staged stage(FileScanTask task) {
    DataFile file = task.file();
    if (file.format() == FileFormat.PARQUET) {
      ParquetFooter footer = ParquetFooter.read(table.io(), file);
      MessageType physical = footer.schema();
      Optional<DirectRead> direct =
          footer
              .schemaWithIds(mapping)
              .flatMap(
                  schema -> DirectRead.of(columns, schema, TaskReader.constants(task, columns)));
      // DuckDB asks a bloom filter only for 0.0, and so would miss the rows with -0.0.
      if (direct.isPresent() && !footer.hasFloatingBloomFilter(direct.get().stored())) {
        return new Staged(
            reachable(file.location(), footer, direct.get()),
            new Shape(
                physical.getFields().toString(),
                physical.getFieldCount(),
                direct.get().expressions()),
            deleted(task));
      }
    }
    return decoding(
        () -> {
          try (CloseableIterable<Record> rows = reader.liveRows(task, columns)) {
            return rewrite(file.location(), rows.iterator());
          } catch (IOException e) {
            throw new WarehouseException("read", file.location(), e);
          }
        });
  }

  long countLive(FileScanTask task) {
    long stored = task.file().recordCount();
    var live = new AtomicLong(stored);
    deleted(task).forEach(position -> live.addAndGet(position < stored ? -1 : 0));
    return live.get();
  }

  /** Writes rows of these columns to a temporary file. */
  Staged rewrite(String origin, Iterator<Record> rows) {
    Types.StructType stored = SqlTypes.stored(columns.asStruct()).asStructType();
    Path file = database.newFile(origin);
    try (var export = new ParquetExport(file, stored.asSchema())) {
      rows.forEachRemaining(row -> export.add(SqlTypes.storedRecord(stored, row)));
    } catch (IOException | UncheckedIOException e) {
      throw new WarehouseException("write", file.toString(), e);
    }
    int width = stored.fields().size();
    List<String> expressions = IntStream.range(0, width).mapToObj(at -> "c" + at).toList();
    return new Staged(
        file, new Shape("rewritten", width, expressions), PositionDeleteIndex.empty());
  }

  private PositionDeleteIndex deleted(FileScanTask task) {
    return task.deletes().isEmpty()
        ? PositionDeleteIndex.empty()
        : decoding(() -> reader.deletedPositions(task));
  }

  private Path reachable(String location, ParquetFooter footer, DirectRead read) {
    // Any other FileIO may have rules of its own for what a location means.
    boolean isLocal = table.io() instanceof EngineFileIO && Locations.isLocal(location);
    Path local =
        isLocal ? Path.of(Locations.normalize(location).substring("file://".length())) : null;
    if (local != null && database.canOpen(local)) {
      return local;
    }
    Path copy = database.newFile(location);
    if (local == null || !link(copy, local)) {
      footer.copyColumns(read.stored(), copy);
    }
    return copy;
  }

  private static boolean link(Path link, Path file) {
    try {
      Files.createLink(link, file.toRealPath());
      return true;
    } catch (IOException | UnsupportedOperationException e) {
      // It is on another file system, or belongs to another user.
      return false;
    }
  }

  private <T> T decoding(Supplier<T> work) {
    decoders.acquireUninterruptibly();
    try {
      return work.get();
    } finally {
      decoders.release();
    }
  }
}
