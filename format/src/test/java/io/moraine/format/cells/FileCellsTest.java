package io.moraine.format.cells;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.format.scan.TaskReader;
import io.moraine.format.storage.LocalFileIO;
import io.moraine.format.storage.WarehouseException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.BaseFileScanTask;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.avro.Avro;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.avro.DataWriter;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.ResidualEvaluator;
import org.apache.iceberg.io.FileAppender;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Types;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Checks the page decoder against Iceberg's reader, on files in every layout. */
class FileCellsTest {
  private static final Schema SCHEMA = RandomRows.SCHEMA;
  private static final FileIO IO = new LocalFileIO();
  private static final List<String> CODECS = List.of("zstd", "snappy", "gzip", "uncompressed");

  @TempDir Path folder;

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("moraine.seeds", 12));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void chosenRowsAreWhatIcebergReads(int seed) throws IOException {
    var random = new Random(seed * 7919L);
    DataSource file = write(rows(random), random);
    Schema read = seed % 2 == 0 ? SCHEMA : widened();
    int percent = List.of(100, 30, 1).get(seed % 3);

    var expected = new CellBuffer();
    var actual = new CellBuffer();
    int row = 0;
    try (var stock = file.reader().liveRows(file.task(), read);
        var cells = new FileCells(file, read, Meter.UNLIMITED)) {
      for (Record record : stock) {
        if (row == file.file().recordCount() - 1 || random.nextInt(100) < percent) {
          expected.clear();
          read.columns().forEach(f -> Cells.write(f.type(), record.getField(f.name()), expected));
          cells.rows().read(row, actual);
          assertThat(actual.toArray()).as("row %d: %s", row, record).isEqualTo(expected.toArray());
        }
        row++;
      }
    }
    assertThat(row).isEqualTo(file.file().recordCount());
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void hashesFollowValuesAndNotLayouts(int seed) throws IOException {
    var random = new Random(seed * 104729L);
    List<Record> rows = rows(random);
    var values = new RandomRows(random);
    List<Record> edited = new ArrayList<>();
    for (Record row : rows) {
      Types.NestedField field = SCHEMA.columns().get(random.nextInt(SCHEMA.columns().size()));
      Object value = values.record(SCHEMA.select(field.name()).asStruct()).get(0);
      edited.add(random.nextBoolean() ? row : row.copy());
      if (edited.get(edited.size() - 1) != row) {
        edited.get(edited.size() - 1).setField(field.name(), value);
      }
    }

    List<List<Long>> before = hashes(write(rows, random), random);
    List<List<Long>> after = hashes(write(edited, random), random);
    for (int i = 0; i < rows.size(); i++) {
      int at = i;
      boolean isEqual =
          IntStream.range(0, SCHEMA.columns().size())
              .allMatch(
                  column ->
                      Objects.deepEquals(rows.get(at).get(column), edited.get(at).get(column)));
      assertThat(before.get(i).equals(after.get(i))).as("row %d", i).isEqualTo(isEqual);
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void hashedRowsCanBeReadAfterTheFileHasMovedOn(int seed) throws IOException {
    var random = new Random(seed * 15485863L);
    DataSource file = write(rows(random), FileFormat.PARQUET, WriterVersion.PARQUET_1_0, random);
    var flat =
        new Schema(SCHEMA.columns().stream().filter(f -> f.type().isPrimitiveType()).toList());

    assertHashedRowsAreKept(file, flat, random);
  }

  /** Their values are hashed at each use, and not once for the dictionary. */
  @Test
  void largeDictionariesGiveTheHashesOfPlainPages() throws IOException {
    var schema =
        new Schema(
            Types.NestedField.optional(1, "number", Types.LongType.get()),
            Types.NestedField.optional(2, "text", Types.StringType.get()));
    Record empty = GenericRecord.create(schema);
    List<Record> rows =
        IntStream.range(0, 80_000)
            .mapToObj(
                i -> i % 7 == 0 ? empty : empty.copy("number", i / 3L, "text", "value " + i / 3))
            .toList();
    List<List<List<Long>>> hashes = new ArrayList<>();
    var random = new Random(1);
    for (String hasDictionary : List.of("true", "false")) {
      OutputFile out =
          org.apache.iceberg.Files.localOutput(folder.resolve(hasDictionary + ".parquet").toFile());
      FileAppender<Record> appender =
          Parquet.write(out)
              .schema(schema)
              .createWriterFunc(GenericParquetWriter::create)
              .set("parquet.enable.dictionary", hasDictionary)
              .build();
      DataSource file = write(rows, schema, out, appender);
      hashes.add(hashes(file, schema, random));
      assertHashedRowsAreKept(file, schema, random);
    }
    assertThat(hashes.get(0)).isEqualTo(hashes.get(1));
    assertThat(new HashSet<>(hashes.get(0))).hasSize(80_000 / 3 + 2);
  }

  private static void assertHashedRowsAreKept(DataSource file, Schema schema, Random random)
      throws IOException {
    NavigableMap<Integer, RowCells> batches = new TreeMap<>();
    try (var cells = new FileCells(file, schema, Meter.UNLIMITED)) {
      for (int first = 0; first < file.file().recordCount(); ) {
        int count = (int) Math.min(1 + random.nextInt(700), file.file().recordCount() - first);
        batches.put(first, requireNonNull(cells.hash(first, count, new Hashes(count))));
        first += count;
      }
    }
    var expected = new CellBuffer();
    var actual = new CellBuffer();
    int row = 0;
    try (var stock = file.reader().liveRows(file.task(), schema)) {
      for (Record record : stock) {
        if (random.nextInt(20) == 0) {
          expected.clear();
          schema.columns().forEach(f -> Cells.write(f.type(), record.getField(f.name()), expected));
          batches.floorEntry(row).getValue().read(row, actual);
          assertThat(actual.toArray()).as("row %d: %s", row, record).isEqualTo(expected.toArray());
        }
        row++;
      }
    }
  }

  @Test
  void aCutFileIsRefusedByName() throws IOException {
    var random = new Random(4096);
    DataSource file = write(rows(random), FileFormat.PARQUET, random);
    Path path = Path.of(file.file().location());
    Files.write(path, Arrays.copyOf(Files.readAllBytes(path), (int) Files.size(path) / 2));

    assertThatThrownBy(() -> hashes(file, random))
        .isInstanceOf(WarehouseException.class)
        .hasMessageContaining(path.toString());
  }

  private static Schema widened() {
    return new Schema(
        Types.NestedField.optional(3, "small", Types.LongType.get()),
        Types.NestedField.optional(4, "single", Types.DoubleType.get()),
        Types.NestedField.optional(15, "cents", Types.DecimalType.of(30, 2)),
        Types.NestedField.optional(90, "absent", Types.StringType.get()),
        Types.NestedField.optional("defaulted")
            .withId(91)
            .ofType(Types.DateType.get())
            .withInitialDefault(Expressions.lit("2026-05-01"))
            .build());
  }

  private static List<Record> rows(Random random) {
    List<Record> rows = new ArrayList<>();
    for (int stretch = 0; stretch < 3; stretch++) {
      var values = new RandomRows(random);
      Stream.generate(() -> values.record(SCHEMA.asStruct()))
          .limit(1 + random.nextInt(1200))
          .forEach(rows::add);
    }
    return rows;
  }

  private static List<List<Long>> hashes(DataSource file, Random random) {
    return hashes(file, SCHEMA, random);
  }

  private static List<List<Long>> hashes(DataSource file, Schema schema, Random random) {
    List<List<Long>> all = new ArrayList<>();
    var batch = new Hashes(FileCells.BATCH_ROWS);
    try (var cells = new FileCells(file, schema, Meter.UNLIMITED)) {
      while (all.size() < file.file().recordCount()) {
        int count =
            (int)
                Math.min(
                    1 + random.nextInt(FileCells.BATCH_ROWS),
                    file.file().recordCount() - all.size());
        cells.hash(all.size(), count, batch);
        IntStream.range(0, count).forEach(i -> all.add(List.of(batch.high(i), batch.low(i))));
      }
    }
    return all;
  }

  private DataSource write(List<Record> rows, Random random) throws IOException {
    return write(rows, random.nextInt(8) == 0 ? FileFormat.AVRO : FileFormat.PARQUET, random);
  }

  private DataSource write(List<Record> rows, FileFormat format, Random random) throws IOException {
    return write(
        rows,
        format,
        random.nextInt(3) == 0 ? WriterVersion.PARQUET_2_0 : WriterVersion.PARQUET_1_0,
        random);
  }

  private DataSource write(
      List<Record> rows, FileFormat format, WriterVersion version, Random random)
      throws IOException {
    String path = folder.resolve(format.addExtension("f" + random.nextLong())).toString();
    OutputFile out = org.apache.iceberg.Files.localOutput(path);
    FileAppender<Record> appender =
        format == FileFormat.AVRO
            ? Avro.write(out).schema(SCHEMA).createWriterFunc(DataWriter::create).build()
            : Parquet.write(out)
                .schema(SCHEMA)
                .createWriterFunc(GenericParquetWriter::create)
                .writerVersion(version)
                .set(TableProperties.PARQUET_COMPRESSION, CODECS.get(random.nextInt(CODECS.size())))
                .set(
                    TableProperties.PARQUET_PAGE_ROW_LIMIT, String.valueOf(50 << random.nextInt(7)))
                .set(
                    TableProperties.PARQUET_DICT_SIZE_BYTES,
                    String.valueOf(128 << random.nextInt(12)))
                .set(
                    TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES,
                    String.valueOf(20_000 << random.nextInt(6)))
                .build();
    return write(rows, SCHEMA, out, appender);
  }

  private static DataSource write(
      List<Record> rows, Schema schema, OutputFile out, FileAppender<Record> appender)
      throws IOException {
    try (appender) {
      appender.addAll(rows);
    }
    var spec = PartitionSpec.unpartitioned();
    DataFile file =
        DataFiles.builder(spec)
            .withPath(out.location())
            .withFileSizeInBytes(appender.length())
            .withRecordCount(rows.size())
            .build();
    return new DataSource(
        new BaseFileScanTask(
            file,
            new DeleteFile[0],
            SchemaParser.toJson(schema),
            PartitionSpecParser.toJson(spec),
            ResidualEvaluator.unpartitioned(Expressions.alwaysTrue())),
        new TaskReader(IO, List.of(schema), Map.of()));
  }
}
