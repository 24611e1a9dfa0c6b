package io.moraine.format.cells;

import com.github.luben.zstd.ZstdDecompressCtx;
import io.moraine.format.scan.TaskReader;
import io.moraine.format.storage.WarehouseException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.jspecify.annotations.Nullable;

/**
 * Reads rows of one data file by position, deleted or not. Positions must rise from call to call.
 * For one thread. Every failure is a {@link WarehouseException} that names the file.
 */
public final class FileCells implements AutoCloseable {
  public static final int BATCH_ROWS = ColumnCursor.BATCH_ROWS;
  public static final int MAX_KEPT_BYTES = ColumnCursor.MAX_KEPT_BYTES;

  private static final int ALL_READ_AHEAD_BYTES = 8 << 20;
  private static final int MIN_READ_AHEAD_BYTES = 16 << 10;
  private static final int MAX_READ_AHEAD_BYTES = 1 << 20;

  private final DataSource source;
  private final Holding held;
  private final StockColumns stock;
  private final List<ColumnCursor> columns = new ArrayList<>();
  private final RowCells rows;
  private @Nullable SeekableInputStream in;
  private @Nullable ZstdDecompressCtx zstd;

  public FileCells(DataSource source, Schema schema, Meter meter) {
    this.source = source;
    this.held = new Holding(meter);
    this.stock = new StockColumns(source, held);
    DataFile file = source.file();
    try {
      if (file.format() == FileFormat.PARQUET) {
        in = source.reader().io().newInputFile(file.location(), file.fileSizeInBytes()).newStream();
        addParquetColumns(schema, in);
      } else {
        schema.columns().forEach(field -> columns.add(stock.add(field, nextHash())));
      }
    } catch (IOException | RuntimeException e) {
      close();
      throw failure(e);
    }
    this.rows = new RowCells(file.location(), columns);
  }

  private void addParquetColumns(Schema schema, SeekableInputStream stream) throws IOException {
    Footer footer = Footer.read(stream, source.file(), held);
    Map<Integer, org.apache.parquet.schema.Type> storedById = new HashMap<>();
    footer.withIds(source.reader().mapping()).getFields().stream()
        .filter(stored -> stored.getId() != null)
        .forEach(stored -> storedById.put(stored.getId().intValue(), stored));
    Map<String, List<ColumnChunkMetaData>> chunksByName = footer.chunks();
    Map<Integer, @Nullable Object> constants = TaskReader.constants(source.task(), schema);
    var scratch = new PageCursor.Scratch();
    int readAhead =
        Math.max(
            MIN_READ_AHEAD_BYTES,
            Math.min(MAX_READ_AHEAD_BYTES, ALL_READ_AHEAD_BYTES / (schema.columns().size() + 1)));
    for (Types.NestedField field : schema.columns()) {
      var stored = storedById.get(field.fieldId());
      Type type = field.type();
      if (stored == null) {
        Object value = constants.getOrDefault(field.fieldId(), field.initialDefault());
        columns.add(new ConstantColumn(type, value, nextHash()));
      } else {
        List<ColumnChunkMetaData> chunks = chunksByName.getOrDefault(stored.getName(), List.of());
        if (Footer.isFlat(stored, type, chunks)) {
          var pages = new PageStream(stream, readAhead, this::zstd, held);
          columns.add(
              new FlatColumn(
                  stored.asPrimitiveType(), type, chunks, pages, nextHash(), scratch, held));
        } else {
          held.hold(largestRowGroupBytes(chunks));
          columns.add(stock.add(field, nextHash()));
        }
      }
    }
  }

  /** Iceberg's reader holds a row group, and one unpacked page of each column in it. */
  private static long largestRowGroupBytes(List<ColumnChunkMetaData> chunks) {
    Map<Object, Long> byLeaf = new HashMap<>();
    for (ColumnChunkMetaData chunk : chunks) {
      long page = Math.min(chunk.getTotalUncompressedSize(), 2L * MAX_READ_AHEAD_BYTES);
      byLeaf.merge(chunk.getPath(), chunk.getTotalSize() + page, Math::max);
    }
    return byLeaf.values().stream().mapToLong(Long::longValue).sum();
  }

  /** One serves all pages, since making it costs as much as unpacking a small one. */
  private ZstdDecompressCtx zstd() {
    if (zstd == null) {
      zstd = new ZstdDecompressCtx();
    }
    return zstd;
  }

  private CellHash nextHash() {
    return CellHash.ofColumn(columns.size());
  }

  /**
   * Hashes up to {@link #BATCH_ROWS} consecutive rows. Within one process, equal rows of any two
   * files get the same hash.
   *
   * @return the same rows, which any one thread may read later without the file. They keep their
   *     pages in memory. Null if Iceberg's reader decodes a column, or the rows are very large
   */
  public @Nullable RowCells hash(int firstRow, int count, Hashes into) {
    into.clear(count);
    List<CellWriter> kept = new ArrayList<>(columns.size());
    long unpacked = 0;
    try {
      for (ColumnCursor column : columns) {
        unpacked -= column.unpackedBytes();
        CellWriter again = column.hash(firstRow, count, into);
        unpacked += column.unpackedBytes();
        if (again != null && unpacked <= MAX_KEPT_BYTES) {
          kept.add(again);
        }
      }
    } catch (IOException | RuntimeException e) {
      throw failure(e);
    }
    return kept.size() < columns.size() ? null : new RowCells(source.file().location(), kept);
  }

  /** It grows by all that the result of {@link #hash} may keep in memory. */
  public long unpackedBytes() {
    long bytes = 0;
    for (ColumnCursor column : columns) {
      bytes += column.unpackedBytes();
    }
    return bytes;
  }

  public RowCells rows() {
    return rows;
  }

  private WarehouseException failure(Exception cause) {
    return RowCells.failure(source.file().location(), cause);
  }

  @Override
  public void close() {
    try (held;
        stock) {
      if (zstd != null) {
        zstd.close();
      }
      if (in != null) {
        in.close();
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }
}
