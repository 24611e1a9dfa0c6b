package io.moraine.format.write;

import java.io.IOException;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.parquet.InternalWriter;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.parquet.Parquet;
import org.jspecify.annotations.Nullable;

/** Iceberg's own Parquet writer, which takes every type and every property. */
final class RowWiseFile implements OpenFile {
  private final DataWriter<StructLike> writer;

  RowWiseFile(
      FileLayout layout, OutputFile file, @Nullable StructLike partition, long rowGroupBytes)
      throws IOException {
    writer =
        Parquet.writeData(file)
            .schema(layout.schema())
            .withSpec(layout.spec())
            .setAll(layout.properties())
            .metricsConfig(layout.metrics())
            .set(TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES, Long.toString(rowGroupBytes))
            .withPartition(partition)
            .withSortOrder(layout.order())
            .createWriterFunc(InternalWriter::createWriter)
            .build();
  }

  @Override
  public void write(Batch batch, int from, int to) {
    for (int row = from; row < to; row++) {
      writer.write(batch.row(row));
    }
  }

  @Override
  public long length() {
    return writer.length();
  }

  @Override
  public DataFile finish() throws IOException {
    writer.close();
    return writer.toDataFile();
  }

  @Override
  public void abandon() throws IOException {
    writer.close();
  }
}
