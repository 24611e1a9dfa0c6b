package io.moraine.format.plan;

import static org.apache.iceberg.types.Types.NestedField.optional;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.inmemory.InMemoryCatalog;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;

/** A table in memory, partitioned by shop, whose files exist only in its manifests. */
final class ShopTable {
  private static final Schema SCHEMA =
      new Schema(
          optional(1, "id", Types.LongType.get()),
          optional(2, "shop", Types.IntegerType.get()),
          optional(3, "uid", Types.UUIDType.get()));

  final Table table;

  ShopTable(int version) {
    var catalog = new InMemoryCatalog();
    catalog.initialize("test", Map.of());
    catalog.createNamespace(Namespace.of("db"));
    table =
        catalog.createTable(
            TableIdentifier.of("db", "t" + UUID.randomUUID()),
            SCHEMA,
            PartitionSpec.builderFor(SCHEMA).identity("shop").build(),
            Map.of("format-version", "" + version));
  }

  /** Ten rows with ids from this one on, in the shop {@code id % 3}. */
  DataFile file(int id) {
    var partition = new PartitionData(table.spec().partitionType());
    if (table.spec().isPartitioned()) {
      partition.set(0, id % 3);
    }
    DataFiles.Builder file =
        DataFiles.builder(table.spec())
            .withPath(table.location() + "/" + UUID.randomUUID() + ".parquet")
            .withFileSizeInBytes(100)
            .withMetrics(idsFrom(id))
            .withSplitOffsets(List.of(4L));
    return (table.spec().isPartitioned() ? file.withPartition(partition) : file).build();
  }

  private static Metrics idsFrom(long id) {
    return new Metrics(
        10L,
        null,
        Map.of(1, 10L),
        Map.of(1, 0L),
        null,
        Map.of(1, Conversions.toByteBuffer(Types.LongType.get(), id)),
        Map.of(1, Conversions.toByteBuffer(Types.LongType.get(), id + 9)));
  }

  List<DataFile> append(int... ids) {
    List<DataFile> files = Arrays.stream(ids).mapToObj(this::file).toList();
    AppendFiles append = table.newFastAppend();
    files.forEach(append::appendFile);
    append.commit();
    return files;
  }

  /** Commits a delete of each kind. */
  void deleteFrom(DataFile file) {
    table.newRowDelta().addDeletes(positionDelete(file)).addDeletes(equalityDelete(file)).commit();
  }

  DeleteFile equalityDelete(DataFile file) {
    long id = Conversions.<Long>fromByteBuffer(Types.LongType.get(), file.lowerBounds().get(1));
    return deleteBeside(file)
        .ofEqualityDeletes(1)
        .withMetrics(idsFrom(id))
        .withFormat(FileFormat.PARQUET)
        .build();
  }

  DeleteFile positionDelete(DataFile file) {
    FileMetadata.Builder deletes = deleteBeside(file).ofPositionDeletes().withRecordCount(1);
    return TableUtil.formatVersion(table) < 3
        ? deletes.withFormat(FileFormat.PARQUET).build()
        : deletes
            .withFormat(FileFormat.PUFFIN)
            .withReferencedDataFile(file.location())
            .withContentOffset(4)
            .withContentSizeInBytes(40)
            .build();
  }

  private FileMetadata.Builder deleteBeside(DataFile file) {
    return FileMetadata.deleteFileBuilder(table.specs().get(file.specId()))
        .withPath(table.location() + "/" + UUID.randomUUID())
        .withPartition(file.partition())
        .withFileSizeInBytes(50);
  }
}
