package io.moraine.format.folder;

import static java.util.Objects.requireNonNull;

import io.moraine.format.storage.WarehouseException;
import java.io.IOException;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.parquet.Parquet;

/** Writes the rows that the source has deleted from a file as a delete file of the table. */
final class DeleteFileWriter {
  private final Table table;
  private final boolean usesVectors;
  private final OutputFileFactory names;

  DeleteFileWriter(Table table) {
    this.table = table;
    usesVectors = TableUtil.formatVersion(table) >= 3;
    names =
        OutputFileFactory.builderFor(table, 0, 0)
            .format(usesVectors ? FileFormat.PUFFIN : FileFormat.PARQUET)
            .suffix("deletes")
            .build();
  }

  DeleteFile write(DataFile data, long[] positions) {
    PartitionSpec spec = requireNonNull(table.specs().get(data.specId()));
    try {
      return usesVectors ? vector(data, spec, positions) : rows(data, spec, positions);
    } catch (IOException e) {
      throw new WarehouseException("write the deletes of", data.location(), e);
    }
  }

  private DeleteFile vector(DataFile data, PartitionSpec spec, long[] positions)
      throws IOException {
    var writer = new BaseDVFileWriter(names, location -> null);
    try (writer) {
      for (long position : positions) {
        writer.delete(data.location(), position, spec, data.partition());
      }
    }
    return writer.result().deleteFiles().get(0);
  }

  private DeleteFile rows(DataFile data, PartitionSpec spec, long[] positions) throws IOException {
    PositionDeleteWriter<Object> writer =
        Parquet.writeDeletes(names.newOutputFile())
            .setAll(table.properties())
            // Whole bounds of the path tell readers that it concerns this one file.
            .metricsConfig(MetricsConfig.forPositionDelete())
            .withSpec(spec)
            .withPartition(data.partition())
            .buildPositionWriter();
    try (writer) {
      PositionDelete<Object> delete = PositionDelete.create();
      for (long position : positions) {
        writer.write(delete.set(data.location(), position));
      }
    }
    return writer.toDeleteFile();
  }
}
