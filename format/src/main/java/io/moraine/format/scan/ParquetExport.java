package io.moraine.format.scan;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.io.FileAppender;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.iceberg.types.TypeUtil;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.io.LocalOutputFile;

/** Writes records to a local Parquet file that belongs to no table, in bounded memory. */
public final class ParquetExport implements Closeable {
  private static final int ROW_GROUP_BYTES = 32 << 20;
  private static final int TRAILER_BYTES = 8;

  private final Path file;
  private final Schema schema;
  private final FileAppender<Record> appender;

  /** Replaces the file. Field ids need not be unique, since it assigns its own. */
  public ParquetExport(Path file, Schema columns) throws IOException {
    this.file = file;
    this.schema = TypeUtil.assignIncreasingFreshIds(columns);
    this.appender =
        Parquet.write(org.apache.iceberg.Files.localOutput(file.toFile()))
            .schema(schema)
            .createWriterFunc(GenericParquetWriter::create)
            .set(TableProperties.PARQUET_COMPRESSION, "zstd")
            .set(TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES, Integer.toString(ROW_GROUP_BYTES))
            .overwrite()
            .build();
  }

  public void add(Record row) {
    appender.add(row);
  }

  @Override
  public void close() throws IOException {
    appender.close();
    if (!Files.exists(file) || Files.size(file) == 0) {
      writeEmpty();
    }
    restoreNames();
  }

  /** Iceberg's writer makes no file until it has a row. */
  private void writeEmpty() throws IOException {
    var writer =
        new ParquetFileWriter(
            new LocalOutputFile(file),
            ParquetSchemaUtil.convert(schema, "table"),
            ParquetFileWriter.Mode.OVERWRITE,
            ROW_GROUP_BYTES,
            0,
            null,
            ParquetProperties.builder().build());
    writer.start();
    writer.end(Map.of());
  }

  /** Iceberg spells "unit price" as unit_x20price, which readers that go by name would show. */
  private void restoreNames() throws IOException {
    try (var channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      InputStream in = Channels.newInputStream(channel.position(channel.size() - TRAILER_BYTES));
      ByteBuffer trailer =
          ByteBuffer.wrap(in.readNBytes(TRAILER_BYTES)).order(ByteOrder.LITTLE_ENDIAN);
      long start = channel.size() - TRAILER_BYTES - trailer.getInt(0);
      channel.position(start);
      FileMetaData footer = Util.readFileMetaData(new BufferedInputStream(in));
      List<List<String>> leaves = new ArrayList<>();
      Iterator<SchemaElement> elements = footer.getSchema().iterator();
      rename(elements.next(), elements, List.of(), leaves);
      for (var group : footer.getRow_groups()) {
        for (int at = 0; at < leaves.size(); at++) {
          group.getColumns().get(at).getMeta_data().setPath_in_schema(leaves.get(at));
        }
      }
      var bytes = new ByteArrayOutputStream();
      Util.writeFileMetaData(footer, bytes);
      bytes.write(trailer.putInt(0, bytes.size()).array());
      bytes.writeTo(Channels.newOutputStream(channel.truncate(start).position(start)));
    }
  }

  private void rename(
      SchemaElement group,
      Iterator<SchemaElement> rest,
      List<String> path,
      List<List<String>> leaves) {
    for (int child = 0; child < group.getNum_children(); child++) {
      SchemaElement element = rest.next();
      if (element.isSetField_id()) {
        element.setName(schema.findField(element.getField_id()).name());
      }
      List<String> below = Stream.concat(path.stream(), Stream.of(element.getName())).toList();
      if (element.isSetType()) {
        leaves.add(below);
      } else {
        rename(element, rest, below, leaves);
      }
    }
  }
}
