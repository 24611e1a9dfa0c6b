package io.moraine.core.rows;

import static io.moraine.core.testing.Row.ids;
import static io.moraine.core.testing.Row.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.core.merge.MergeOptions;
import io.moraine.core.testing.Row;
import io.moraine.core.testing.TableShape;
import io.moraine.core.testing.TestLake;
import io.moraine.core.testing.TestTable;
import io.moraine.core.testing.WriteMode;
import io.moraine.format.rowdiff.Resources;
import io.moraine.format.rowdiff.RowDiff;
import io.moraine.format.rowdiff.RowKey;
import io.moraine.format.rowdiff.RowShape;
import io.moraine.format.rowdiff.TableVersion;
import io.moraine.format.scan.Values;
import io.moraine.format.spill.ScratchFolder;
import io.moraine.format.storage.LocalFileIO;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The diff's rules one by one, and the files that it opens. Each starts with ids 1 to 6. */
class RowDiffTest {
  private final Collection<String> opened = new ConcurrentLinkedQueue<>();
  private TestLake lake;
  private ScratchFolder scratch;
  private TestTable table;

  @BeforeEach
  void start(@TempDir Path folder) {
    lake = new TestLake(folder);
    scratch = new ScratchFolder(folder);
    table = lake.create("main", "t", TableShape.V2.keyed());
    table.fastAppend(row(1, "a", "x"), row(2, "a", "x"));
    table.fastAppend(row(3, "b", "x"), row(4, "b", "x"));
    table.fastAppend(row(5, "c", "x"), row(6, "c", "x"));
    lake.branch("old", "main");
  }

  @AfterEach
  void stop() {
    scratch.close();
    lake.close();
  }

  @Test
  void anAppendOpensOnlyItsOwnFiles() {
    table.equalityDeleteIds(1);
    String before = lake.head("main");
    table.fastAppend(row(7, "a", "y"));

    assertThat(diff(before, "main")).containsExactly("null > 7 a y");
    assertThat(manifestsAndFiles()).containsExactly(1L, 1L);
  }

  @Test
  void aDeleteOpensOnlyTheManifestAndFileOfItsPartition() {
    table.delete(WriteMode.MERGE_ON_READ, ids(3));

    assertThat(diff("old", "main")).containsExactly("3 b x > null");
    assertThat(manifestsAndFiles()).containsExactly(2L, 2L);
    assertThat(diff("main", "old")).containsExactly("null > 3 b x");
  }

  @Test
  void maintenanceShowsNoChange() {
    table.maintenance().rewriteManifests();
    assertThat(diff("old", "main")).isEmpty();
    assertThat(manifestsAndFiles().get(1)).isZero();

    table
        .fastAppend(row(7, "a", "x"))
        .upsert(row(2, "a", "y"))
        .delete(WriteMode.MERGE_ON_READ, ids(3));
    String before = lake.head("main");
    table.compact();
    assertThat(lake.head("main")).isNotEqualTo(before);
    assertThat(diff(before, "main")).isEmpty();
  }

  @Test
  void scatteredChangesInARewrittenFileTakeOnePass() {
    table.overwrite(
        "a", LongStream.range(10, 50_000).mapToObj(id -> row(id, "a", "x")).toArray(Row[]::new));
    String before = lake.head("main");
    table.overwrite(
        "a",
        LongStream.range(10, 50_000)
            .filter(id -> id != 25_000)
            .mapToObj(id -> row(id, "a", id % 20_000 == 0 ? "y" : "x"))
            .toArray(Row[]::new));

    assertThat(diff(before, "main"))
        .containsExactly("20000 a x > 20000 a y", "25000 a x > null", "40000 a x > 40000 a y");
    assertThat(opened).filteredOn(location -> location.endsWith(".parquet")).hasSize(2);
  }

  @Test
  void evolutionOpensNothingAndChangesNoRow() {
    table
        .upgradeTo(3)
        .iceberg()
        .updateSchema()
        .renameColumn("value", "text")
        .addColumn("n", Types.IntegerType.get(), Expressions.lit(7))
        .commit();

    assertThat(diff("old", "main")).isEmpty();
    assertThat(manifestsAndFiles()).containsExactly(0L, 0L);
  }

  @Test
  void aColumnThatComesBackChangesRowsOfSharedFiles() {
    table
        .addColumn("n", Types.IntegerType.get())
        .append(row(7, "a", "x").with("n", 1), row(8, "a", "x"));
    String filled = lake.head("main");
    table.iceberg().updateSchema().deleteColumn("n").commit();

    assertThat(diff(filled, "main")).isEmpty();
    assertThat(diff("main", filled)).containsExactly("7 a x null > 7 a x 1");
  }

  @Test
  void aReplayedFileEscapesAnEarlierEqualityDelete() {
    lake.table("old", "t").append(row(9, "a", "x"));
    table.equalityDeleteIds(1).append(row(8, "c", "x"));
    lake.merge(MergeOptions.of("old"), "main");

    assertThat(diff("old", "main")).containsExactly("1 a x > null", "null > 8 c x");
  }

  @Test
  void aFileThatIsListedTwiceCountsTwice() {
    DataFile file = table.write(row(7, "a", "y")).get(0);
    table.iceberg().newFastAppend().appendFile(file).commit();
    String once = lake.head("main");
    table.iceberg().newFastAppend().appendFile(file).commit();

    assertThat(diff(once, "main")).containsExactly("null > 7 a y");
    assertThat(diff("old", "main")).containsExactly("null > 7 a y", "null > 7 a y");
  }

  @Test
  void repeatedKeysAreNotPaired() {
    table.update(WriteMode.COPY_ON_WRITE, ids(1, 3), row -> row.withValue("y"), row(1, "a", "z"));

    assertThat(diff("old", "main"))
        .containsExactly("1 a x > null", "null > 1 a y", "null > 1 a z", "3 b x > 3 b y");
  }

  @Test
  void nullKeysAreNotPaired() {
    table.addColumn("n", Types.IntegerType.get());
    table.update(WriteMode.COPY_ON_WRITE, ids(1), row -> row.withValue("y"));

    assertThat(diff("old", "main", "part", "n"))
        .containsExactly("1 a x null > null", "null > 1 a y null");
  }

  @Test
  void nestedFieldsEvolveAndServeAsKeys() throws IOException {
    TestTable nested = lake.create("main", "n", TableShape.V2.unpartitioned());
    nested.addColumn(
        "at",
        Types.StructType.of(
            Types.NestedField.optional(1, "zip", Types.IntegerType.get()),
            Types.NestedField.optional(2, "gone", Types.StringType.get())));
    overwrite(nested.iceberg(), Map.of("zip", 10, "gone", "g"), Map.of("zip", 20, "gone", "g"));
    TableVersion before = version(nested);
    nested
        .iceberg()
        .updateSchema()
        .updateColumn("at.zip", Types.LongType.get())
        .deleteColumn("at.gone")
        .addColumn("at", "city", Types.StringType.get())
        .commit();
    overwrite(nested.iceberg(), Map.of("zip", 10L), Map.of("zip", 20L, "city", "Oslo"));

    assertThat(diff(before, version(nested), "at.zip"))
        .containsExactly(
            "0 a null {\"zip\":20,\"city\":null} > 0 a null {\"zip\":20,\"city\":\"Oslo\"}");
    RowShape shape = RowDiff.shapeOf(before, version(nested));
    assertThat(shape.missingFrom(before.columns())).containsExactly("at.city");
    assertThat(shape.leftOutOf(before.columns())).containsExactly("at.gone");
    assertThatThrownBy(() -> RowKey.of(List.of("at"), shape))
        .hasMessageContaining("cannot be a key");
  }

  @SafeVarargs
  private static void overwrite(Table table, Map<String, Object>... places) throws IOException {
    DataWriter<Record> writer =
        Parquet.writeData(
                table.io().newOutputFile(table.location() + "/" + UUID.randomUUID() + ".parquet"))
            .forTable(table)
            .createWriterFunc(GenericParquetWriter::create)
            .build();
    try (writer) {
      for (Map<String, Object> place : places) {
        Record at = GenericRecord.create(table.schema().findType("at").asStructType()).copy(place);
        writer.write(GenericRecord.create(table.schema()).copy("id", 0L, "part", "a", "at", at));
      }
    }
    table
        .newOverwrite()
        .overwriteByRowFilter(Expressions.alwaysTrue())
        .addFile(writer.toDataFile())
        .commit();
  }

  private List<String> diff(String from, String to, String... key) {
    return diff(
        version(lake.table(lake.head(from), "t")), version(lake.table(lake.head(to), "t")), key);
  }

  private List<String> diff(TableVersion before, TableVersion after, String... names) {
    opened.clear();
    RowShape shape = RowDiff.shapeOf(before, after);
    RowKey key = names.length == 0 ? RowKey.declared(shape) : RowKey.of(List.of(names), shape);
    List<String> changes = new ArrayList<>();
    try (var diff = new RowDiff(before, after, shape, key, Resources.ofProcess(scratch))) {
      diff.forEachRemaining(
          change -> changes.add(text(change.before()) + " > " + text(change.after())));
    }
    return changes;
  }

  private static String text(@Nullable Record row) {
    return row == null
        ? "null"
        : IntStream.range(0, row.size())
            .mapToObj(i -> row.get(i) == null ? "null" : Values.text(row.get(i)))
            .collect(Collectors.joining(" "));
  }

  /** Manifest lists are not counted. */
  private List<Long> manifestsAndFiles() {
    return Stream.of(".*-m\\d+\\.avro", ".*\\.parquet")
        .map(
            pattern ->
                opened.stream().distinct().filter(location -> location.matches(pattern)).count())
        .toList();
  }

  private TableVersion version(TestTable of) {
    return new TableVersion(of.metadata(), new RecordingFileIO(opened));
  }

  @SuppressWarnings("serial") // It is never serialized.
  private record RecordingFileIO(Collection<String> opened) implements FileIO {
    @Override
    public InputFile newInputFile(String location) {
      opened.add(location);
      return new LocalFileIO().newInputFile(location);
    }

    @Override
    public OutputFile newOutputFile(String location) {
      throw new AssertionError("A diff wrote " + location);
    }

    @Override
    public void deleteFile(String location) {
      throw new AssertionError("A diff deleted " + location);
    }
  }
}
