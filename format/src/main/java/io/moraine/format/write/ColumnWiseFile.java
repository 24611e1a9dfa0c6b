package io.moraine.format.write;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.iceberg.parquet.ParquetUtil;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/**
 * Writes flat tables several times faster than {@link RowWiseFile}, by encoding a page of one
 * column at a time. Parquet's library lays the pages out, and Iceberg's reads the statistics off
 * the footer.
 */
final class ColumnWiseFile implements OpenFile {
  /** With more, a batch has too few rows to make a good page. */
  private static final int MAX_COLUMNS = 200;

  private static final Set<String> KNOWN_PROPERTIES =
      Set.of(
          TableProperties.PARQUET_COMPRESSION,
          TableProperties.PARQUET_COMPRESSION_LEVEL,
          TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES);

  private final FileLayout layout;
  private final String location;
  private final @Nullable StructLike partition;
  private final long rowGroupBytes;
  private final MessageType schema;
  private final ParquetFileWriter file;
  private final ZstdPages compressor;
  private final List<PageEncoder> columns = new ArrayList<>();
  private ColumnChunkPageWriteStore pages;
  private long flushedBytes;
  private long rowsInGroup;

  /** Whether the table has no type and no Parquet property beyond those known here. */
  static boolean canWrite(FileLayout layout) {
    Map<String, String> properties = layout.properties();
    return layout.schema().columns().size() <= MAX_COLUMNS
        && layout.schema().columns().stream()
            .noneMatch(column -> Vector.of(column.type(), 0) instanceof Vector.Others)
        && "zstd".equalsIgnoreCase(properties.get(TableProperties.PARQUET_COMPRESSION))
        && properties.keySet().stream()
            .allMatch(
                key ->
                    KNOWN_PROPERTIES.contains(key)
                        || !(key.startsWith("write.parquet.") || key.startsWith("parquet.")));
  }

  ColumnWiseFile(
      FileLayout layout, OutputFile output, @Nullable StructLike partition, long rowGroupBytes)
      throws IOException {
    this.layout = layout;
    this.location = output.location();
    this.partition = partition;
    this.rowGroupBytes = rowGroupBytes;
    schema = ParquetSchemaUtil.convert(layout.schema(), "table");
    compressor = new ZstdPages(layout.properties());
    file =
        new ParquetFileWriter(
            new ParquetOutput(output),
            schema,
            ParquetFileWriter.Mode.CREATE,
            rowGroupBytes,
            0,
            ParquetProperties.DEFAULT_COLUMN_INDEX_TRUNCATE_LENGTH,
            ParquetProperties.DEFAULT_STATISTICS_TRUNCATE_LENGTH,
            ParquetProperties.DEFAULT_PAGE_WRITE_CHECKSUM_ENABLED);
    file.start();
    schema.getColumns().forEach(column -> columns.add(PageEncoder.of(column)));
    pages = newRowGroup();
  }

  @Override
  public void write(Batch batch, int from, int to) throws IOException {
    for (int column = 0; column < columns.size(); column++) {
      columns.get(column).writePage(batch.columns[column], from, to, pages);
    }
    rowsInGroup += to - from;
    if (length() - flushedBytes >= rowGroupBytes) {
      flushRowGroup();
      pages = newRowGroup();
    }
  }

  @Override
  public long length() {
    return flushedBytes + columns.stream().mapToLong(column -> column.bufferedBytes(pages)).sum();
  }

  @Override
  public DataFile finish() throws IOException {
    flushRowGroup();
    compressor.release();
    file.end(Map.of("iceberg.schema", SchemaParser.toJson(layout.schema())));
    DataFiles.Builder described =
        DataFiles.builder(layout.spec())
            .withFormat(FileFormat.PARQUET)
            .withPath(location)
            .withFileSizeInBytes(file.getPos())
            .withMetrics(
                ParquetUtil.footerMetrics(
                    file.getFooter(),
                    columns.stream().flatMap(PageEncoder::metrics),
                    layout.metrics()))
            .withSplitOffsets(ParquetUtil.getSplitOffsets(file.getFooter()))
            .withSortOrder(layout.order());
    return (partition == null ? described : described.withPartition(partition)).build();
  }

  @Override
  public void abandon() throws IOException {
    compressor.release();
    file.close();
  }

  private ColumnChunkPageWriteStore newRowGroup() {
    return new ColumnChunkPageWriteStore(
        compressor,
        schema,
        HeapByteBufferAllocator.getInstance(),
        ParquetProperties.DEFAULT_COLUMN_INDEX_TRUNCATE_LENGTH,
        ParquetProperties.DEFAULT_PAGE_WRITE_CHECKSUM_ENABLED);
  }

  private void flushRowGroup() throws IOException {
    if (rowsInGroup > 0) {
      for (PageEncoder column : columns) {
        column.endRowGroup(pages);
      }
      file.startBlock(rowsInGroup);
      pages.flushToFileWriter(file);
      file.endBlock();
      pages.close();
      flushedBytes = file.getPos();
      rowsInGroup = 0;
    }
  }
}
