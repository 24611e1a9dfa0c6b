package io.moraine.format.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.SortOrderComparators;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetReaders;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.parquet.Parquet;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.LocalInputFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The files that a load writes. */
class LayoutTest {
  private static final List<String> WORDS =
      List.of("", "\"\"", "a", "a\0", "a b/c", "é", "😀", "\uffee", "zz");

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          word, year(at) | none
          month(at), bucket(3, id) | word desc nulls last, id
          day(at) | ratio nulls last, price desc
          hour(at), truncate(1, word) | big
          truncate(50, price), ok | at desc
          none | bucket(5, word), ok desc, id desc
          """)
  void eachFileHoldsOnePartitionInOrderEvenBeyondMemory(String partitionBy, String sortBy)
      throws IOException {
    String text = rows(new Random(3), 1500);
    Loads plain = new Loads(folder);
    plain.load(text);
    Loads loads = new Loads(folder);
    loads.partitionBy = List.of(partitionBy);
    loads.sortBy = List.of(sortBy);
    loads.memoryBytes = 30_000;

    List<DataFile> files = loads.load(text).files();

    assertThat(loads.rows().stream().sorted())
        .containsExactlyElementsOf(plain.rows().stream().sorted().toList());
    Table table = loads.table();
    assertThat(files.stream().map(file -> table.spec().partitionToPath(file.partition())))
        .doesNotHaveDuplicates();
    for (DataFile file : files) {
      List<StructLike> rows = read(table, file);
      var partition = new PartitionKey(table.spec(), table.schema());
      for (StructLike row : rows) {
        partition.partition(row);
        assertThat(partition.toPath()).isEqualTo(table.spec().partitionToPath(file.partition()));
      }
      if (table.sortOrder().isSorted()) {
        assertThat(rows)
            .isSortedAccordingTo(SortOrderComparators.forSchema(table.schema(), table.sortOrder()));
        assertThat(file.sortOrderId()).isEqualTo(table.sortOrder().orderId());
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"zstd", "snappy"})
  void filesEndNearTheTargetSize(String codec) {
    Loads loads = new Loads(folder);
    loads.properties =
        Map.of("write.target-file-size-bytes", "50000", "write.parquet.compression-codec", codec);
    String text =
        new Random(1)
            .longs(40_000)
            .mapToObj(Long::toString)
            .collect(Collectors.joining("\n", "id\n", ""));

    List<DataFile> files = loads.load(text).files();

    assertThat(files.subList(0, files.size() - 1))
        .hasSizeGreaterThan(4)
        .allSatisfy(file -> assertThat(file.fileSizeInBytes()).isBetween(35_000L, 65_000L));
    assertThat(loads.rows()).hasSize(40_000);
  }

  @Test
  void metricsModesAndTheObjectStorageLayoutApply() {
    Loads loads = new Loads(folder);
    loads.partitionBy = List.of("name");
    loads.properties =
        Map.of(
            "write.object-storage.enabled",
            "true",
            "write.metadata.metrics.column.id",
            "counts",
            "write.metadata.metrics.column.name",
            "truncate(2)");

    List<DataFile> files = loads.load("id,name\n1,abcd\n2," + "x".repeat(300) + "\n").files();

    assertThat(files.get(0).location()).matches(".*/data/[01/]{23}/name=abcd/[^/]+\\.parquet");
    assertThat(files.get(1).location()).doesNotContain("xxx");
    assertThat(files.get(0).lowerBounds()).containsExactly(Map.entry(2, UTF_8.encode("ab")));
    assertThat(files.get(0).valueCounts()).containsEntry(1, 1L);
  }

  @Test
  void aBloomFilterIsWrittenWhereAskedFor() throws IOException {
    Loads loads = new Loads(folder);
    loads.properties = Map.of("write.parquet.bloom-filter-enabled.column.id", "true");
    DataFile file = loads.load("id,other\n1,1\n3,3\n").files().get(0);

    try (InputStream in = loads.table().io().newInputFile(file.location()).newStream();
        var footer =
            ParquetFileReader.open(new LocalInputFile(loads.write("copy", in.readAllBytes())))) {
      assertThat(footer.getRowGroups().get(0).getColumns())
          .extracting(column -> column.getBloomFilterOffset() > 0)
          .containsExactly(true, false);
    }
  }

  private static List<StructLike> read(Table table, DataFile file) throws IOException {
    List<StructLike> rows = new ArrayList<>();
    try (CloseableIterable<Record> records =
        Parquet.read(table.io().newInputFile(file.location()))
            .project(table.schema())
            .createReaderFunc(stored -> GenericParquetReaders.buildReader(table.schema(), stored))
            .build()) {
      records.forEach(
          record -> rows.add(new InternalRecordWrapper(table.schema().asStruct()).wrap(record)));
    }
    return rows;
  }

  private static String rows(Random random, int count) {
    var text = new StringBuilder("id,word,at,price,ratio,ok,big\n");
    for (int row = 0; row < count; row++) {
      text.append(
          String.join(
              ",",
              Integer.toString(random.nextInt(2000) - 1000),
              WORDS.get(random.nextInt(WORDS.size())),
              LocalDateTime.of(1969, 12, 31, 20, 0, 1).plusMinutes(random.nextInt(500)).toString(),
              BigDecimal.valueOf(random.nextInt(20_000) - 10_000, 2).toString(),
              List.of("", "NaN", "-inf", "-0.0", "0", "-2.5", "7").get(random.nextInt(7)),
              List.of("", "true", "false").get(random.nextInt(3)),
              new BigInteger(80, random).subtract(BigInteger.TWO.pow(79)) + "\n"));
    }
    return text.toString();
  }
}
