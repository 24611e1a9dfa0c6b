package io.moraine.format.compact;

import io.moraine.format.upkeep.JobMonitor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.encryption.EncryptedFiles;
import org.apache.iceberg.encryption.EncryptionKeyMetadata;
import org.apache.iceberg.inmemory.InMemoryCatalog;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.variants.Variant;
import org.jspecify.annotations.Nullable;

/** A table in memory, written and read by Iceberg's own code. */
final class Sandbox {
  final BaseTable table;
  long memoryBytes = 64 << 20;

  Sandbox(Schema schema, PartitionSpec spec, int formatVersion) {
    var catalog = new InMemoryCatalog();
    catalog.initialize("test", Map.of());
    catalog.createNamespace(Namespace.of("a"));
    table =
        (BaseTable)
            catalog
                .buildTable(TableIdentifier.of("a", UUID.randomUUID().toString()), schema)
                .withPartitionSpec(spec)
                .withProperty(TableProperties.FORMAT_VERSION, "" + formatVersion)
                .create();
  }

  Record row(@Nullable Object... values) {
    Record row = GenericRecord.create(table.schema());
    IntStream.range(0, values.length).forEach(at -> row.set(at, values[at]));
    return row;
  }

  /** One file, in the partition of the first row. */
  DataFile append(FileFormat format, List<Record> rows) {
    PartitionKey partition = new PartitionKey(table.spec(), table.schema());
    partition.partition(new InternalRecordWrapper(table.schema().asStruct()).wrap(rows.get(0)));
    DataWriter<Record> writer =
        new GenericFileWriterFactory.Builder(table)
            .dataFileFormat(format)
            .build()
            .newDataWriter(
                EncryptedFiles.encryptedOutput(newFile(format), EncryptionKeyMetadata.EMPTY),
                table.spec(),
                partition);
    try (writer) {
      rows.forEach(writer::write);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    table.newFastAppend().appendFile(writer.toDataFile()).commit();
    return writer.toDataFile();
  }

  DataFile append(Record... rows) {
    return append(FileFormat.PARQUET, List.of(rows));
  }

  OutputFile newFile(FileFormat format) {
    return table
        .io()
        .newOutputFile(table.location() + "/" + format.addExtension(UUID.randomUUID().toString()));
  }

  Compaction plan(CompactOptions options) {
    return Compaction.plan(
        table.operations().refresh(), table.io(), options, memoryBytes, JobMonitor.NONE);
  }

  boolean hasWork(CompactOptions options) {
    try (Compaction compaction = plan(options)) {
      return compaction.hasWork();
    }
  }

  Compaction.Figures compact(CompactOptions options) {
    try (Compaction compaction = plan(options)) {
      compaction.rewrite(4);
      TableMetadata base = table.operations().current();
      Compaction.Prepared commit = compaction.prepare(base).orElseThrow();
      TableMetadata.Builder next = TableMetadata.buildFrom(base);
      commit.request().updates().forEach(update -> update.applyTo(next));
      table.operations().commit(base, next.build());
      table.refresh();
      return commit.figures();
    }
  }

  List<DataFile> files() {
    return all(table.newScan().includeColumnStats().planFiles()).stream()
        .map(FileScanTask::file)
        .sorted(Comparator.comparing(DataFile::location))
        .toList();
  }

  /** As text, with row lineage in v3, and sorted. */
  List<String> rows() {
    Schema schema =
        table.operations().current().formatVersion() < 3
            ? table.schema()
            : MetadataColumns.schemaWithRowLineage(table.schema());
    return all(IcebergGenerics.read(table).project(schema).build()).stream()
        .map(Sandbox::text)
        .sorted()
        .toList();
  }

  static String text(@Nullable Object value) {
    if (value instanceof StructLike struct) {
      return text(
          IntStream.range(0, struct.size()).mapToObj(at -> struct.get(at, Object.class)).toList());
    } else if (value instanceof Collection<?> items) {
      return items.stream().map(Sandbox::text).toList().toString();
    } else if (value instanceof Map<?, ?> map) {
      return text(map.keySet()) + text(map.values());
    } else if (value instanceof ByteBuffer bytes) {
      return text(ByteBuffers.toByteArray(bytes));
    } else if (value instanceof Variant variant) {
      return Variant.toString(variant);
    }
    return value instanceof byte[] bytes ? Arrays.toString(bytes) : String.valueOf(value);
  }

  static <T> List<T> all(CloseableIterable<T> items) {
    try (items) {
      List<T> list = new ArrayList<>();
      items.forEach(list::add);
      return list;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
