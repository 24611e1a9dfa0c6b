package io.moraine.cli.sql;

import static io.moraine.cli.sql.Readers.cat;
import static io.moraine.cli.sql.Readers.sql;
import static io.moraine.cli.sql.TableWriter.record;
import static java.util.Objects.requireNonNullElse;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.format.rowdiff.Resources;
import io.moraine.format.rowdiff.RowDiff;
import io.moraine.format.rowdiff.RowKey;
import io.moraine.format.rowdiff.TableVersion;
import io.moraine.format.spill.ScratchFolder;
import io.moraine.format.storage.EngineFileIO;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetadataTableType;
import org.apache.iceberg.MetadataTableUtils;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tables that Iceberg's generic reader gets wrong or cannot read, and files that nobody can. */
class OddTablesTest {
  private static final Types.NestedField ID = optional(1, "id", Types.IntegerType.get());

  @TempDir Path folder;

  @Test
  void anEqualityDeleteOutlivesItsColumn() throws IOException {
    TableWriter writer = create(optional(2, "code", Types.StringType.get()));
    Table table = writer.table();
    writer.append(writer.row(1, "a"), writer.row(2, "b"), writer.row(3, null));
    Schema key = table.schema().select("code");
    writer.deleteEqual(key, List.of("code"), record(key.asStruct(), "a"), record(key.asStruct()));
    table.updateSchema().deleteColumn("code").commit();
    table.updateSchema().addColumn("code", Types.IntegerType.get()).commit();

    assertRows(table, "{'id':2,'code':null}");
  }

  @Test
  void anEqualityDeleteComparesNestedFieldsAndSparesLaterRows() throws IOException {
    TableWriter writer =
        create(
            optional(
                2,
                "k",
                Types.StructType.of(
                    optional(3, "x", Types.IntegerType.get()),
                    optional(4, "y", Types.FixedType.ofLength(1)))));
    Types.StructType k = writer.table().schema().findType("k").asStructType();
    writer.append(
        writer.row(1, record(k, 7, new byte[] {1})),
        writer.row(2, record(k, 7, new byte[] {2})),
        writer.row(3, null));
    Schema key = writer.table().schema().select("k.y");
    writer.deleteEqual(
        key,
        List.of("k.y"),
        record(key.asStruct(), record(key.findType("k").asStructType(), (Object) new byte[] {1})));
    writer.append(writer.row(4, record(k, 7, new byte[] {1})));
    writer.table().updateSchema().deleteColumn("k.y").commit();

    assertRows(writer.table(), "{'id':2,'k':{'x':7}}", "{'id':3,'k':null}", "{'id':4,'k':{'x':7}}");
  }

  @Test
  void aFilterDoesNotPruneAnEqualityDeleteByColumnsOutsideItsKey() throws IOException {
    TableWriter writer = create(optional(2, "state", Types.StringType.get()));
    writer.append(writer.row(1, "open"), writer.row(2, "open"));
    writer.deleteEqual(writer.table().schema(), List.of("id"), writer.row(1, "shut"));

    assertThat(cat(writer.table(), "state = 'open'", "id"))
        .containsExactly("{\"id\":2}")
        .isEqualTo(sql(writer.table(), "SELECT id FROM a.t WHERE state = 'open'"));
  }

  /** Iceberg compares the bounds of UUIDs as signed numbers, and Parquet wrote them unsigned. */
  @Test
  void anEqualityDeleteFindsUuidsInBothHalvesOfTheirRange() throws IOException {
    TableWriter writer = create(optional(2, "u", Types.UUIDType.get()));
    Table table = writer.table();
    var high = new UUID(-1, 1);
    writer.append(writer.row(1, new UUID(0, 1)), writer.row(2, high));
    TableVersion before = version(table);
    Schema key = table.schema().select("u");
    writer.deleteEqual(key, List.of("u"), record(key.asStruct(), high));

    assertRows(table, "{'id':1,'u':'00000000-0000-0000-0000-000000000001'}");
    assertThat(changes(before, version(table))).containsExactly("removed 2");
  }

  @Test
  void anEqualityDeleteOfNullFindsANullStruct() throws IOException {
    TableWriter writer =
        create(optional(2, "k", Types.StructType.of(optional(3, "x", Types.IntegerType.get()))));
    Table table = writer.table();
    Types.StructType k = table.schema().findType("k").asStructType();
    writer.append(writer.row(1, record(k, 7)), writer.row(2, null));
    TableVersion before = version(table);
    Schema key = table.schema().select("k.x");
    writer.deleteEqual(key, List.of("k.x"), record(key.asStruct(), record(k)));

    assertRows(table, "{'id':1,'k':{'x':7}}");
    assertThat(changes(before, version(table))).containsExactly("removed 2");
  }

  @Test
  void filesOutliveTheSourceOfTheirPartition() throws IOException {
    TableWriter writer = create(optional(2, "part", Types.StringType.get()));
    Table table = writer.table();
    table.updateSpec().addField("part").commit();
    DataFile file = writer.append(writer.row(1, "a"), writer.row(2, "a")).get(0);
    TableVersion before = version(table);
    writer.deletePositions(file, 1);
    table.updateSpec().removeField("part").commit();
    table.updateSchema().deleteColumn("part").commit();

    assertRows(table, "{'id':1}");
    assertThat(changes(before, version(table))).containsExactly("removed 2");
  }

  @Test
  void anEqualityDeleteMayHaveMoreKeysThanOnePassHolds() throws IOException {
    TableWriter writer = create(optional(2, "code", Types.StringType.get()));
    writer.append(
        writer.row(1, "a"), writer.row(2, "b"), writer.row(500_002, "c"), writer.row(500_010, "d"));
    Schema key = writer.table().schema().select("id");
    Record empty = record(key.asStruct());
    writer.deleteEqual(
        key,
        List.of("id"),
        IntStream.rangeClosed(2, 500_009)
            .mapToObj(id -> empty.copy("id", id))
            .toArray(Record[]::new));

    assertThat(cat(writer.table(), "id > 0", "id"))
        .containsExactly("{\"id\":1}", "{\"id\":500010}");
  }

  @Test
  void aPartitionStandsForAColumnThatTheFileLacks() {
    TableWriter writer = create(optional(2, "land", Types.StringType.get()));
    Table table = writer.table();
    table.updateSpec().addField("land").commit();
    Schema stored = table.schema().select("id");
    DataFile file =
        writer.write(
            FileFormat.PARQUET,
            stored,
            record(table.spec().partitionType(), "d'Ivoire"),
            List.of(record(stored.asStruct(), 1)));
    table.newAppend().appendFile(file).commit();

    assertThat(cat(table, "land = 'd''Ivoire'"))
        .containsExactly("{\"id\":1,\"land\":\"d'Ivoire\"}")
        .isEqualTo(sql(table, "FROM a.t WHERE land = 'd''Ivoire'"));
  }

  @Test
  void anImportedFileIsReadThroughTheNameMapping() throws IOException, SQLException {
    Table table =
        create(
                optional(2, "ts", Types.TimestampType.withoutZone()),
                optional(3, "l", Types.ListType.ofOptional(4, Types.LongType.get())))
            .table();
    Path file = Files.createDirectories(folder.resolve("id=9")).resolve("it's [1]*.parquet");
    try (var database = new Database(SqlEngine.LocalFiles.READABLE)) {
      database.execute(
          "COPY (SELECT [5] l, '2026-01-02 03:04:05'::TIMESTAMP_MS ts, 1::SMALLINT id) TO "
              + SqlText.string(file.toString()));
    }
    table
        .updateProperties()
        .set(
            TableProperties.DEFAULT_NAME_MAPPING,
            NameMappingParser.toJson(MappingUtil.create(table.schema())))
        .commit();
    table
        .newAppend()
        .appendFile(
            DataFiles.builder(table.spec())
                .withPath(file.toString())
                .withFileSizeInBytes(Files.size(file))
                .withRecordCount(1)
                .build())
        .commit();
    table.updateSchema().renameColumn("ts", "seen").commit();

    assertRows(table, "{'id':1,'seen':'2026-01-02T03:04:05','l':[5]}");
    assertThat(cat(table, "seen > '2026-01-01'")).hasSize(1);
  }

  @Test
  void columnsMayHaveTheNamesOfHiddenOnes() throws IOException {
    TableWriter writer =
        create(
            optional(2, "file_row_number", Types.IntegerType.get()),
            optional(3, "file_index", Types.IntegerType.get()),
            optional(4, "_pos", Types.IntegerType.get()),
            optional(5, "a \"b\"; c", Types.IntegerType.get()));
    writer.deletePositions(
        writer.append(writer.row(1, 1, 5, 1, 1), writer.row(2, 0, 0, 0, 2)).get(0), 0);

    assertRows(
        writer.table(), "{'id':2,'file_row_number':0,'file_index':0,'_pos':0,'a \\'b\\'; c':2}");
  }

  @Test
  void anInstantInNanosecondsKeepsItsDigitsAsUtc() {
    var schema =
        new Schema(
            ID,
            optional(2, "ts", Types.TimestampNanoType.withZone()),
            optional(3, "nothing", Types.UnknownType.get()));
    TableWriter writer = TableWriter.create(folder, new EngineFileIO(), schema, 3);
    writer.append(writer.row(1, OffsetDateTime.parse("2026-01-01T01:00:00.000000001+01:00")));

    assertThat(sql(writer.table(), "FROM a.t WHERE ts > '2026-01-01'"))
        .containsExactly("{\"id\":1,\"ts\":\"2026-01-01T00:00:00.000000001\",\"nothing\":null}");
  }

  @Test
  void columnsThatDifferOnlyInCaseAreNeverMixedUp() {
    TableWriter writer = create(optional(2, "ID", Types.IntegerType.get()));
    writer.append(writer.row(1, 2));

    assertThat(cat(writer.table(), "ID = 2", "ID")).containsExactly("{\"ID\":2}");
    assertThatThrownBy(() -> sql(writer.table(), "FROM a.t"))
        .hasMessageContaining("id and ID differ only in case");
  }

  @Test
  void zerosAndNanAreComparedAsInSqlWhateverTheStatisticsSay() {
    TableWriter writer = create(optional(2, "f", Types.FloatType.get()));
    Table table = writer.table();
    table
        .updateProperties()
        .set(TableProperties.PARQUET_BLOOM_FILTER_COLUMN_ENABLED_PREFIX + "f", "true")
        .commit();
    writer.append(writer.row(1, -0.0f));
    writer.append(writer.row(2, Float.NaN), writer.row(3, -1f), writer.row(4, null));

    Map.of("f = 0", 1, "f > 5", 2, "f < 0", 3, "f NOT IN (0, -1)", 2)
        .forEach(
            (condition, id) ->
                assertThat(cat(table, condition, "id"))
                    .as(condition)
                    .containsExactly("{\"id\":" + id + "}")
                    .isEqualTo(sql(table, "SELECT id FROM a.t WHERE " + condition)));
    assertThatThrownBy(() -> cat(table, "f < 1e39")).hasMessageContaining("cannot hold");
  }

  @Test
  void aDeleteFileIsReadOnceForAllDataFiles() throws IOException {
    var io = new CountingFileIO();
    TableWriter writer = TableWriter.create(folder, io, new Schema(ID), 2);
    IntStream.range(2, 6).forEach(id -> writer.append(writer.row(1), writer.row(id)));
    DeleteFile deletes = writer.deleteEqual(writer.table().schema(), List.of("id"), writer.row(1));

    assertThat(cat(writer.table(), "id > 0")).hasSize(4);
    assertThat(io.takeReads().get(deletes.location())).isLessThan(2 * deletes.fileSizeInBytes());
  }

  @Test
  void anEmptyTableHasNoRows() {
    assertRows(create().table());
  }

  @Test
  void orcAndEncryptedFilesAreRefused() {
    var file =
        DataFiles.builder(PartitionSpec.unpartitioned()).withFileSizeInBytes(1).withRecordCount(1);
    Table orc = create().table();
    orc.newAppend().appendFile(file.withPath("/x.orc").withFormat("orc").build()).commit();
    Table encrypted = create().table();
    encrypted
        .newAppend()
        .appendFile(
            file.withPath("/x.parquet")
                .withFormat("parquet")
                .withEncryptionKeyMetadata(ByteBuffer.allocate(1))
                .build())
        .commit();

    assertRefused(orc, "/x.orc: it is an ORC file");
    assertRefused(encrypted, "/x.parquet: it is encrypted");
  }

  @Test
  void aMissingOrDamagedFileIsNamed() throws IOException {
    TableWriter writer = create();
    DataFile data = writer.append(writer.row(1), writer.row(2)).get(0);
    Path file = Path.of(data.location());
    byte[] whole = Files.readAllBytes(file);

    Files.write(file, Arrays.copyOf(whole, whole.length / 2));
    assertRefused(writer.table(), data.location());

    Files.write(file, whole);
    DeleteFile deletes = writer.deletePositions(data, 0);
    Files.delete(Path.of(deletes.location()));
    assertRefused(writer.table(), deletes.location() + ": there is no such file");
  }

  /** Avro itself takes each of these for a whole file with fewer records. */
  @Test
  void aFileOfAvroThatWasCutOffIsRefused() throws IOException {
    TableWriter writer = create();
    Table table = writer.table();
    DataFile data = writer.append(FileFormat.AVRO, List.of(writer.row(1), writer.row(2))).get(0);
    writer.deletePositions(data, 0);
    List<String> locations =
        new ArrayList<>(List.of(table.currentSnapshot().manifestListLocation()));
    table.currentSnapshot().allManifests(table.io()).forEach(file -> locations.add(file.path()));
    locations.add(data.location());

    for (String location : locations) {
      byte[] whole = Files.readAllBytes(Path.of(location));
      Files.write(Path.of(location), Arrays.copyOf(whole, whole.length - 18));
      assertRefused(table, location + ": it was cut off");
      if (!location.equals(data.location())) {
        Table files =
            MetadataTableUtils.createMetadataTableInstance(table, MetadataTableType.FILES);
        assertThatThrownBy(() -> sql(files, "SELECT count(*) FROM a.t"))
            .hasMessageContaining(location + ": it was cut off");
      }
      Files.write(Path.of(location), whole);
    }
    assertRows(table, "{'id':2}");
  }

  private TableWriter create(Types.NestedField... more) {
    return TableWriter.create(
        folder,
        new EngineFileIO(),
        new Schema(Stream.concat(Stream.of(ID), Stream.of(more)).toList()),
        2);
  }

  private static TableVersion version(Table table) {
    return new TableVersion(((BaseTable) table).operations().current(), table.io());
  }

  /** Each change's kind and id. */
  private List<String> changes(TableVersion before, TableVersion after) {
    List<String> changes = new ArrayList<>();
    try (var scratch = new ScratchFolder(folder);
        var diff =
            new RowDiff(
                before,
                after,
                RowDiff.shapeOf(before, after),
                RowKey.NONE,
                Resources.ofProcess(scratch))) {
      diff.forEachRemaining(
          change ->
              changes.add(
                  change.kind().word()
                      + " "
                      + requireNonNullElse(change.before(), change.after()).get(0)));
    }
    return changes;
  }

  private static void assertRows(Table table, String... rows) {
    List<String> expected = Stream.of(rows).map(row -> row.replace('\'', '"')).toList();
    assertThat(cat(table, "id > 0")).isEqualTo(expected);
    assertThat(sql(table, "FROM a.t ORDER BY id")).isEqualTo(expected);
  }

  private static void assertRefused(Table table, String reason) {
    assertThatThrownBy(() -> cat(table, "id > 0")).hasMessageContaining(reason);
    assertThatThrownBy(() -> sql(table, "FROM a.t")).hasMessageContaining(reason);
  }
}
