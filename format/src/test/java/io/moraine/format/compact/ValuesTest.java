package io.moraine.format.compact;

import static io.moraine.format.compact.CompactOptions.DEFAULT;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.format.cells.RandomRows;
import io.moraine.format.cells.RowSum;
import io.moraine.format.compact.CompactOptions.Strategy;
import io.moraine.format.rows.DataException;
import io.moraine.format.upkeep.JobMonitor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.encryption.EncryptedFiles;
import org.apache.iceberg.encryption.EncryptionKeyMetadata;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.inmemory.InMemoryFileIO;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.variants.Variant;
import org.apache.iceberg.variants.Variants;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever the files hold, Iceberg's own reader finds the same rows afterwards. */
class ValuesTest {
  private static final Schema PLAIN =
      new Schema(
          required(1, "id", Types.LongType.get()), optional(2, "name", Types.StringType.get()));

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void everyTypeKeepsItsValuesAndRowIds(int seed) {
    Random random = new Random(seed);
    Sandbox box = new Sandbox(RandomRows.SCHEMA, PartitionSpec.unpartitioned(), 3);
    for (FileFormat format : List.of(FileFormat.PARQUET, FileFormat.AVRO, FileFormat.PARQUET)) {
      RandomRows rows = new RandomRows(random);
      box.append(
          format,
          Stream.generate(() -> rows.record(box.table.schema().asStruct())).limit(40).toList());
    }
    List<String> before = box.rows();
    Strategy strategy = List.of(Strategy.values()).get(seed % 3);
    List<String> columns =
        strategy == Strategy.BINPACK ? List.of() : List.of("struct.inner, day, uuid, text, huge");

    box.compact(new CompactOptions(strategy, columns, null, null, false, false));

    assertThat(box.files()).hasSize(1);
    assertThat(box.rows()).isEqualTo(before);
    // By this count a merge knows that no row inherits its id.
    assertThat(box.files().get(0).nullValueCounts())
        .containsEntry(MetadataColumns.ROW_ID.fieldId(), 0L);

    box.table.updateSpec().addField("sure").addField(Expressions.bucket("instant", 2)).commit();
    box.compact(new CompactOptions(strategy, columns, null, null, true, false));

    assertThat(box.files()).allMatch(file -> file.specId() == box.table.spec().specId());
    assertThat(box.rows()).isEqualTo(before);
  }

  @ParameterizedTest
  @ValueSource(strings = {"BINPACK", "SORT"})
  void variantsAndUnknownColumnsStay(Strategy strategy) {
    Sandbox box =
        new Sandbox(
            new Schema(
                required(1, "id", Types.LongType.get()),
                optional(2, "doc", Types.VariantType.get()),
                optional(3, "later", Types.UnknownType.get())),
            PartitionSpec.unpartitioned(),
            3);
    box.append(box.row(2L, Variant.of(Variants.emptyMetadata(), Variants.of("text"))));
    box.append(box.row(1L, Variant.of(Variants.emptyMetadata(), Variants.of(7))), box.row(3L));
    List<String> before = box.rows();

    box.compact(
        new CompactOptions(
            strategy,
            strategy == Strategy.SORT ? List.of("id") : List.of(),
            null,
            null,
            false,
            false));

    assertThat(box.files()).hasSize(1);
    assertThat(box.rows()).isEqualTo(before);
  }

  @Test
  void partitionValuesOfEveryTypeStay() {
    PartitionSpec.Builder spec = PartitionSpec.builderFor(RandomRows.SCHEMA);
    RandomRows.SCHEMA.columns().stream()
        .filter(column -> column.type().isPrimitiveType())
        .forEach(column -> spec.identity(column.name()));
    Sandbox box = new Sandbox(RandomRows.SCHEMA, spec.build(), 3);
    Random random = new Random(1);
    for (int count = 0; count < 4; count++) {
      Record row = new RandomRows(random).record(box.table.schema().asStruct());
      box.append(row);
      box.append(row);
    }
    Supplier<List<String>> partitions =
        () -> box.files().stream().map(file -> Sandbox.text(file.partition())).toList();
    List<String> before = partitions.get();

    box.compact(DEFAULT);

    assertThat(partitions.get()).hasSameElementsAs(before).doesNotHaveDuplicates();
    assertThat(box.files().stream().mapToLong(DataFile::recordCount).sum()).isEqualTo(8);
  }

  @Test
  void aV1SpecMayKeepAVoidFieldOfADroppedColumn() {
    Sandbox box = new Sandbox(PLAIN, PartitionSpec.builderFor(PLAIN).identity("name").build(), 1);
    box.table.updateSpec().removeField("name").commit();
    box.append(box.row(1L, "a"));
    box.append(box.row(2L, "b"));
    box.table.updateSchema().deleteColumn("name").commit();

    box.compact(DEFAULT);

    assertThat(box.files()).hasSize(1);
    assertThat(box.rows()).containsExactly("[1]", "[2]");
  }

  @Test
  void evolvedColumnsAreWrittenAsTheyRead() {
    Schema first =
        new Schema(
            required(1, "id", Types.IntegerType.get()),
            optional(2, "gone", Types.StringType.get()),
            optional(3, "at", Types.StructType.of(optional(4, "x", Types.FloatType.get()))));
    Sandbox box = new Sandbox(first, PartitionSpec.builderFor(first).bucket("id", 1).build(), 3);
    Record at = GenericRecord.create(box.table.schema().findType("at").asStructType());
    box.append(box.row(1, "old", at.copy("x", 1.5f)), box.row(2, "old", null));
    box.table.updateSchema().deleteColumn("gone").updateColumn("id", Types.LongType.get()).commit();
    box.table
        .updateSchema()
        .renameColumn("id", "key")
        .updateColumn("at.x", Types.DoubleType.get())
        .addColumn("at", "y", Types.LongType.get(), Literal.of(9L))
        .addColumn("gone", Types.StringType.get())
        .addColumn("rank", Types.IntegerType.get(), Literal.of(5))
        .commit();
    box.append(box.row(3L, null, "new", null));

    box.compact(DEFAULT);

    assertThat(box.files()).hasSize(1);
    assertThat(box.rows())
        .containsExactly(
            "[1, [1.5, 9], null, 5, 0, 1]",
            "[2, null, null, 5, 1, 1]",
            "[3, null, new, null, 2, 2]");
  }

  @Test
  void importedFilesAreReadByTheNameMappingAndTheirPartition() throws IOException {
    Schema schema = TypeUtil.join(PLAIN, new Schema(optional(3, "city", Types.StringType.get())));
    Sandbox box = new Sandbox(schema, PartitionSpec.builderFor(schema).identity("city").build(), 2);
    box.table
        .updateProperties()
        .set(
            TableProperties.DEFAULT_NAME_MAPPING,
            NameMappingParser.toJson(MappingUtil.create(schema)))
        .commit();
    for (long id = 1; id <= 2; id++) {
      importFile(
          box,
          "optional binary name (STRING); required int64 id;",
          id,
          Binary.fromString("n" + id),
          file -> file.withPartitionPath("city=Oslo"));
    }

    box.compact(DEFAULT);

    box.table.updateProperties().remove(TableProperties.DEFAULT_NAME_MAPPING).commit();
    assertThat(box.files()).hasSize(1);
    assertThat(box.rows()).containsExactly("[1, n1, Oslo]", "[2, n2, Oslo]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "required int64 id = 1; optional binary name (STRING) = 2;",
        "required int64 id; optional binary name;"
      })
  void textThatIsNotUtf8IsRefusedAndTheReplacementCharacterIsNot(String columns)
      throws IOException {
    Sandbox box = new Sandbox(PLAIN, PartitionSpec.unpartitioned(), 2);
    box.append(box.row(1L, Character.toString(0xFFFD)));
    box.append(box.row(2L, "b"));
    box.compact(DEFAULT);
    importFile(
        box, columns, 3, Binary.fromConstantByteArray(new byte[] {'a', (byte) 0xE9}), file -> file);

    assertThatThrownBy(() -> box.compact(DEFAULT))
        .isInstanceOf(DataException.class)
        .hasMessageContaining("not UTF-8");
  }

  /** The two keys lie on either side of the sign bit, where Iceberg misorders a file's bounds. */
  @Test
  void aLaterEqualityDeleteByUuidStillFindsItsRow() throws IOException {
    Sandbox box =
        new Sandbox(
            new Schema(required(1, "key", Types.UUIDType.get())), PartitionSpec.unpartitioned(), 2);
    UUID low = UUID.fromString("10000000-0000-4000-8000-000000000000");
    UUID high = UUID.fromString("f0000000-0000-4000-8000-000000000000");
    box.append(box.row(low));
    box.append(box.row(high));
    box.compact(DEFAULT);

    var deletes =
        new GenericFileWriterFactory.Builder(box.table)
            .equalityFieldIds(new int[] {1})
            .equalityDeleteRowSchema(box.table.schema())
            .build()
            .newEqualityDeleteWriter(
                EncryptedFiles.encryptedOutput(
                    box.newFile(FileFormat.PARQUET), EncryptionKeyMetadata.EMPTY),
                box.table.spec(),
                null);
    try (deletes) {
      deletes.write(box.row(low));
    }
    box.table.newRowDelta().addDeletes(deletes.toDeleteFile()).commit();

    assertThat(box.rows()).containsExactly("[" + high + "]");
  }

  @Test
  void aFileWithOtherRowsThanItsManifestStatesIsRefused() {
    Sandbox box = new Sandbox(PLAIN, PartitionSpec.unpartitioned(), 2);
    box.append(box.row(1L, "a"));
    DataFile file = box.append(box.row(2L, "b"));
    box.table.newDelete().deleteFile(file).commit();
    box.table
        .newFastAppend()
        .appendFile(DataFiles.builder(box.table.spec()).copy(file).withRecordCount(5).build())
        .commit();

    assertThatThrownBy(() -> box.compact(DEFAULT))
        .hasMessageContainingAll(file.location(), "holds 1 rows, and its manifest states 5");
  }

  @Test
  void aNewFileThatReadsBackOtherwiseIsRefused() {
    Sandbox box = new Sandbox(PLAIN, PartitionSpec.unpartitioned(), 2);
    box.table.updateProperties().set(TableProperties.PARQUET_COMPRESSION, "uncompressed").commit();
    box.append(box.row(1L, "right"));
    box.append(box.row(2L, "other"));
    FileIO faulty =
        new InMemoryFileIO() {
          @Override
          public InputFile newInputFile(String location) {
            InputFile file = super.newInputFile(location);
            try (var in = file.newStream()) {
              String wrong = new String(in.readAllBytes(), ISO_8859_1).replace("right", "wrong");
              return Stamp.of(location).isEmpty()
                  ? file
                  : new InMemoryInputFile(location, wrong.getBytes(ISO_8859_1));
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          }
        };

    try (Compaction compaction =
        Compaction.plan(
            box.table.operations().current(), faulty, DEFAULT, box.memoryBytes, JobMonitor.NONE)) {
      assertThatThrownBy(() -> compaction.rewrite(2)).hasMessageContaining("differ from the 2");
    }
  }

  @Test
  void orcFilesAndFilesListedTwiceAreLeftWithAWarning() {
    Sandbox box = new Sandbox(PLAIN, PartitionSpec.builderFor(PLAIN).identity("name").build(), 2);
    box.append(box.row(1L, "a"));
    box.append(box.row(2L, "a"));
    box.table.newFastAppend().appendFile(box.append(box.row(3L, "b"))).commit();
    box.table
        .newFastAppend()
        .appendFile(
            DataFiles.builder(box.table.spec())
                .withPath(box.table.location() + "/x.orc")
                .withPartitionPath("name=a")
                .withFileSizeInBytes(10)
                .withRecordCount(1)
                .build())
        .commit();

    Compaction.Figures figures = box.compact(DEFAULT);

    assertThat(figures.rewrittenFiles()).isEqualTo(2);
    assertThat(figures.warnings())
        .satisfiesExactly(
            orc -> assertThat(orc).contains("Left 1 file alone", "ORC"),
            twice -> assertThat(twice).contains("2 files of name=b", "twice"));
    assertThat(box.files().stream().mapToLong(DataFile::recordCount).sum()).isEqualTo(5);
  }

  @Test
  void filesOfASpecOnADroppedColumnAreLeftWithAWarning() {
    Sandbox box = new Sandbox(PLAIN, PartitionSpec.builderFor(PLAIN).identity("name").build(), 2);
    box.append(box.row(1L, "a"));
    box.append(box.row(2L, "a"));
    box.table.updateSpec().removeField("name").commit();
    box.table.updateSchema().deleteColumn("name").commit();
    box.append(box.row(3L));
    box.append(box.row(4L));

    Compaction.Figures figures = box.compact(DEFAULT);

    assertThat(figures.rewrittenFiles()).isEqualTo(2);
    assertThat(figures.warnings()).singleElement().asString().contains("2 files", "dropped column");
    assertThat(box.hasWork(DEFAULT)).isFalse();
  }

  @Test
  void theHashOfRowsIgnoresTheirOrderAndNothingElse() {
    Sandbox box = new Sandbox(PLAIN, PartitionSpec.unpartitioned(), 2);
    Function<List<Record>, RowSum> sum =
        rows -> {
          RowSum hash = new RowSum(PLAIN);
          rows.forEach(hash::add);
          return hash;
        };
    RowSum rows = sum.apply(List.of(box.row(1L, "a"), box.row(2L, "b")));

    assertThat(rows.hasSameRows(sum.apply(List.of(box.row(2L, "b"), box.row(1L, "a"))))).isTrue();
    assertThat(rows.hasSameRows(sum.apply(List.of(box.row(1L, "b"), box.row(2L, "a"))))).isFalse();
    assertThat(rows.hasSameRows(sum.apply(List.of(box.row(1L, "a"), box.row(2L))))).isFalse();
  }

  /** One row, from a writer that knows nothing of Iceberg. */
  private void importFile(
      Sandbox box, String columns, long id, Binary name, UnaryOperator<DataFiles.Builder> placing)
      throws IOException {
    MessageType type = MessageTypeParser.parseMessageType("message m {" + columns + "}");
    Path path = folder.resolve(id + ".parquet");
    try (var writer =
        ExampleParquetWriter.builder(new LocalOutputFile(path)).withType(type).build()) {
      writer.write(new SimpleGroup(type).append("id", id).append("name", name));
    }
    OutputFile copy = box.newFile(FileFormat.PARQUET);
    try (var out = copy.create()) {
      Files.copy(path, out);
    }
    DataFiles.Builder file =
        DataFiles.builder(box.table.spec()).withInputFile(copy.toInputFile()).withRecordCount(1);
    box.table.newFastAppend().appendFile(placing.apply(file).build()).commit();
  }
}
