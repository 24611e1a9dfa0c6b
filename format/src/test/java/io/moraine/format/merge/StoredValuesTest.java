package io.moraine.format.merge;

import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.inmemory.InMemoryCatalog;
import org.apache.iceberg.io.FileAppender;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.UUIDUtil;
import org.junit.jupiter.api.Test;

/** The rules see a value, whichever Parquet type and bounds each side's writer gave it. */
class StoredValuesTest {
  /** The bounds that the manifest states, if it states any. */
  private record Stored(Type type, Object value, List<Long> bounds) {
    Stored(Type type, Object value) {
      this(type, value, List.of());
    }

    Metrics metrics() {
      if (bounds.isEmpty()) {
        return new Metrics(1L, null, null, null, null);
      }
      return new Metrics(
          1L,
          null,
          Map.of(1, 1L),
          Map.of(1, 0L),
          null,
          Map.of(1, Conversions.toByteBuffer(Types.LongType.get(), bounds.get(0))),
          Map.of(1, Conversions.toByteBuffer(Types.LongType.get(), bounds.get(1))));
    }
  }

  @Test
  void aUuidWithoutItsAnnotationIsTheSameKey() throws IOException {
    UUID key = UUID.fromString("10000000-0000-0000-0000-000000000007");

    assertConflicts(
        new Stored(Types.UUIDType.get(), key),
        new Stored(Types.FixedType.ofLength(16), UUIDUtil.convert(key)),
        "Both sides added a row with the key k=10000000-0000-0000-0000-000000000007");
  }

  @Test
  void aTimestampThatIsStoredAsAnInstantIsTheSameKey() throws IOException {
    LocalDateTime key = LocalDateTime.parse("2026-03-01T08:30");

    assertConflicts(
        new Stored(Types.TimestampType.withoutZone(), key),
        new Stored(Types.TimestampType.withZone(), key.atOffset(ZoneOffset.UTC)),
        "Both sides added a row with the key k=2026-03-01T08:30");
  }

  @Test
  void boundsInMillisecondsHideNoKey() throws IOException {
    LocalDateTime key = LocalDateTime.parse("2026-03-01T08:30");
    long millis = key.toInstant(ZoneOffset.UTC).toEpochMilli();

    assertConflicts(
        new Stored(Types.TimestampType.withoutZone(), key, List.of(millis * 1000, millis * 1000)),
        new Stored(Types.TimestampType.withoutZone(), key, List.of(millis, millis)),
        "Both sides added a row with the key k=2026-03-01T08:30");
  }

  @Test
  void unsignedBoundsHideNoKey() throws IOException {
    assertConflicts(
        new Stored(Types.LongType.get(), 7L, List.of(7L, 7L)),
        new Stored(Types.LongType.get(), 7L, List.of(7L, -1L)),
        "Both sides added a row with the key k=7");
  }

  @Test
  void boundsInMillisecondsHideNoRowFromADeclaredOverwrite() throws IOException {
    LocalDateTime time = LocalDateTime.parse("2026-03-01T08:30");
    long millis = time.toInstant(ZoneOffset.UTC).toEpochMilli();
    BaseTable table = mappedTable(Types.TimestampType.withoutZone());
    MergeInput.Side target =
        append(
            table,
            table.operations().refresh(),
            new Stored(Types.TimestampType.withoutZone(), time, List.of(millis, millis)));

    assertThat(
            TableMerge.checkReplaced(
                target,
                Expressions.greaterThan("k", "2026-01-01T00:00:00"),
                table.schema(),
                table.io()))
        .map(TableConflict::rule)
        .contains(Rule.REPLACES);
  }

  @Test
  void boundsInMillisecondsHideNoRowFromAnEqualityDelete() throws IOException {
    LocalDateTime time = LocalDateTime.parse("2026-03-01T08:30");
    long millis = time.toInstant(ZoneOffset.UTC).toEpochMilli();
    Type type = Types.TimestampType.withoutZone();
    BaseTable table = mappedTable(type);
    TableMetadata base = table.operations().refresh();
    MergeInput.Side adding = append(table, base, new Stored(type, time, List.of(millis, millis)));
    table.manageSnapshots().rollbackTo(base.currentSnapshot().snapshotId()).commit();
    table
        .newRowDelta()
        .addDeletes(
            FileMetadata.deleteFileBuilder(table.spec())
                .ofEqualityDeletes(1)
                .withPath(table.location() + "/deletes.parquet")
                .withFileSizeInBytes(1)
                .withMetrics(
                    new Stored(type, time, List.of(millis * 1000, millis * 1000)).metrics())
                .build())
        .commit();
    MergeInput.Side deleting = sideOf(table, base);

    assertThat(List.of(merge(table, base, adding, deleting), merge(table, base, deleting, adding)))
        .allSatisfy(
            result ->
                assertThat(result)
                    .isInstanceOfSatisfying(
                        TableResult.Conflicted.class,
                        conflicted ->
                            assertThat(conflicted.conflicts())
                                .extracting(TableConflict::rule)
                                .containsExactly(Rule.EQUALITY)));
  }

  /** With a name mapping, as Spark's {@code add_files} leaves a table. */
  private static BaseTable mappedTable(Type key) {
    var catalog = new InMemoryCatalog();
    catalog.initialize("test", Map.of());
    catalog.createNamespace(Namespace.of("db"));
    var table =
        (BaseTable)
            catalog
                .buildTable(
                    TableIdentifier.of("db", "t" + UUID.randomUUID()),
                    new Schema(List.of(required(1, "k", key)), Set.of(1)))
                .withProperty(
                    TableProperties.DEFAULT_NAME_MAPPING, "[{\"field-id\":1,\"names\":[\"k\"]}]")
                .create();
    table.newFastAppend().commit();
    return table;
  }

  /** The table's column has the type of the first. */
  private static void assertConflicts(Stored ours, Stored theirs, String message)
      throws IOException {
    BaseTable table = mappedTable(ours.type());
    TableMetadata base = table.operations().refresh();
    MergeInput.Side target = append(table, base, ours);
    table.manageSnapshots().rollbackTo(base.currentSnapshot().snapshotId()).commit();
    MergeInput.Side source = append(table, base, theirs);

    assertThat(merge(table, base, target, source))
        .isEqualTo(
            new TableResult.Conflicted(
                List.of(
                    new TableConflict(
                        Rule.KEY,
                        message,
                        target.changes().get(0).id(),
                        source.changes().get(0).id()))));
  }

  private static TableResult merge(
      BaseTable table, TableMetadata base, MergeInput.Side target, MergeInput.Side source) {
    var input =
        new MergeInput(
            MergeInput.Purpose.MERGE, target, source, List.of(base), List.of(), Isolation.SNAPSHOT);
    return TableMerge.merge(input, table.io(), location -> {}, 0);
  }

  private static MergeInput.Side append(BaseTable table, TableMetadata base, Stored key)
      throws IOException {
    var stored = new Schema(required(1, "k", key.type()));
    OutputFile out =
        table.io().newOutputFile(table.location() + "/" + UUID.randomUUID() + ".parquet");
    FileAppender<Record> rows =
        Parquet.write(out).schema(stored).createWriterFunc(GenericParquetWriter::create).build();
    try (rows) {
      rows.add(GenericRecord.create(stored).copy("k", key.value()));
    }
    table
        .newFastAppend()
        .appendFile(
            DataFiles.builder(table.spec())
                .withPath(out.location())
                .withFileSizeInBytes(rows.length())
                .withMetrics(key.metrics())
                .build())
        .commit();
    return sideOf(table, base);
  }

  private static MergeInput.Side sideOf(BaseTable table, TableMetadata base) {
    TableMetadata head = table.operations().refresh();
    return new MergeInput.Side(
        head,
        List.of(
            new TableChange(
                UUID.randomUUID(), versionOf(base), versionOf(head), /* isInverse= */ false)));
  }

  private static TableChange.Version versionOf(TableMetadata table) {
    return new TableChange.Version(table.currentSnapshot().snapshotId(), () -> table);
  }
}
