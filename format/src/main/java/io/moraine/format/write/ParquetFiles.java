package io.moraine.format.write;

import io.moraine.format.rows.DataException;
import io.moraine.format.storage.WarehouseException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.avro.AvroSchemaUtil;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Writes one file at a time, and starts the next at the target size or at another partition. */
final class ParquetFiles {
  /** Sizes are looked at between slices of a batch, of about this share of the smallest limit. */
  private static final int SLICES_PER_LIMIT = 8;

  /** Until a file shows what its rows take. */
  private static final int GUESSED_VALUE_BYTES = 16;

  /** Parquet knows these, but their libraries are not shipped. */
  private static final Set<String> MISSING_CODECS = Set.of("brotli", "lz4", "lzo");

  private final FileLayout layout;
  private final NewFiles names;
  private final boolean isColumnWise;
  private final long targetBytes;
  private final long rowGroupBytes;
  private final List<DataFile> written = new ArrayList<>();
  private @Nullable StructLike partition;
  private @Nullable OpenFile file;
  private String location = "";
  private long rowsInFile;
  private long rowBytes;

  ParquetFiles(FileLayout layout, NewFiles names, long memoryBytes) {
    checkCodec(layout);
    checkNames(layout.schema().asStruct());
    this.layout = layout;
    this.names = names;
    isColumnWise = ColumnWiseFile.canWrite(layout);
    targetBytes =
        size(
            TableProperties.WRITE_TARGET_FILE_SIZE_BYTES,
            TableProperties.WRITE_TARGET_FILE_SIZE_BYTES_DEFAULT);
    // A row group is held in memory until it is whole.
    rowGroupBytes =
        Math.min(
            memoryBytes,
            size(
                TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES,
                TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES_DEFAULT));
    rowBytes = (long) GUESSED_VALUE_BYTES * layout.schema().columns().size();
  }

  /** Rows of one partition come together, and share that object. It is null without a spec. */
  @SuppressWarnings("ReferenceEquality")
  void write(@Nullable StructLike home, Batch batch, int from, int to) {
    try {
      if (home != partition) {
        closeFile();
        partition = home;
      }
      for (int start = from; start < to; ) {
        long slice =
            Math.max(1, Math.min(targetBytes, rowGroupBytes) / SLICES_PER_LIMIT / rowBytes);
        int end = (int) Math.min(to, start + slice);
        writeSlice(batch, start, end);
        start = end;
      }
    } catch (IOException | UncheckedIOException e) {
      throw new WarehouseException("write", location, e);
    }
  }

  List<DataFile> finish() {
    try {
      closeFile();
    } catch (IOException | UncheckedIOException e) {
      throw new WarehouseException("write", location, e);
    }
    return written;
  }

  /** Lets go of a file that a failure left open. */
  void abandon() {
    try {
      if (file != null) {
        file.abandon();
      }
    } catch (IOException | RuntimeException e) {
      // The failure that led here is the one to report.
    }
    file = null;
  }

  private static void checkCodec(FileLayout layout) {
    String codec = layout.properties().getOrDefault(TableProperties.PARQUET_COMPRESSION, "");
    if (MISSING_CODECS.contains(codec.toLowerCase(Locale.ROOT))) {
      throw new DataException(
          "The table's %s is %s, which Moraine cannot write"
              .formatted(TableProperties.PARQUET_COMPRESSION, codec),
          "Set it to zstd, snappy, gzip or uncompressed.");
    }
  }

  /** Iceberg escapes a name's punctuation in files, and not the escapes themselves. */
  private static void checkNames(Type.NestedType type) {
    Map<String, String> stored = new HashMap<>();
    for (Types.NestedField field : type.fields()) {
      String other = stored.put(AvroSchemaUtil.makeCompatibleName(field.name()), field.name());
      if (other != null) {
        throw new DataException(
            "The columns '%s' and '%s' would have one name in Iceberg's files"
                .formatted(other, field.name()),
            "Rename one of them.");
      } else if (field.type().isNestedType()) {
        checkNames(field.type().asNestedType());
      }
    }
  }

  private void writeSlice(Batch batch, int from, int to) throws IOException {
    if (file == null) {
      OutputFile output = names.next(layout.spec(), partition);
      location = output.location();
      try {
        file =
            isColumnWise
                ? new ColumnWiseFile(layout, output, partition, rowGroupBytes)
                : new RowWiseFile(layout, output, partition, rowGroupBytes);
      } catch (IllegalArgumentException e) {
        throw new DataException("Cannot write with the table's properties: " + e.getMessage());
      }
      rowsInFile = 0;
    }
    file.write(batch, from, to);
    rowsInFile += to - from;
    long length = file.length();
    rowBytes = 1 + length / rowsInFile;
    if (length >= targetBytes) {
      closeFile();
    }
  }

  private void closeFile() throws IOException {
    if (file != null) {
      written.add(file.finish());
      file = null;
    }
  }

  private long size(String property, long byDefault) {
    String text = layout.properties().getOrDefault(property, Long.toString(byDefault));
    if (!text.matches("[1-9]\\d{0,17}")) {
      throw new DataException(
          "The table's property %s is %s, and not a number of bytes".formatted(property, text));
    }
    return Long.parseLong(text);
  }
}
