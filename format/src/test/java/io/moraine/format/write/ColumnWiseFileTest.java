package io.moraine.format.write;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.parquet.InternalReader;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.inmemory.InMemoryCatalog;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The fast writer against Iceberg's own. */
class ColumnWiseFileTest {
  private static final Schema SCHEMA =
      new Schema(
          Types.NestedField.required(1, "id", Types.LongType.get()),
          Types.NestedField.optional(2, "a b", Types.StringType.get()),
          Types.NestedField.optional(3, "flag", Types.BooleanType.get()),
          Types.NestedField.optional(4, "day", Types.DateType.get()),
          Types.NestedField.optional(5, "small", Types.DecimalType.of(9, 2)),
          Types.NestedField.optional(6, "large", Types.DecimalType.of(18, 4)),
          Types.NestedField.optional(7, "ratio", Types.DoubleType.get()),
          Types.NestedField.optional(8, "rough", Types.FloatType.get()),
          Types.NestedField.optional(9, "at", Types.TimestampType.withZone()));
  private static final List<Double> ODD = List.of(Double.NaN, -0.0, 0.0, Double.NEGATIVE_INFINITY);

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12})
  void writesTheSameRowsAndStatistics(int seed) throws IOException {
    Random random = new Random(seed);
    var catalog = new InMemoryCatalog();
    catalog.initialize("test", Map.of());
    catalog.createNamespace(Namespace.of("a"));
    Table table = catalog.createTable(TableIdentifier.of("a", "t"), SCHEMA);
    FileLayout layout = FileLayout.of(table);
    assertThat(ColumnWiseFile.canWrite(layout)).isTrue();
    long rowGroupBytes = seed % 2 == 0 ? 20_000 : 1 << 27;
    OpenFile fast =
        new ColumnWiseFile(
            layout, table.io().newOutputFile("fast" + table.uuid()), null, rowGroupBytes);
    OpenFile stock =
        new RowWiseFile(
            layout, table.io().newOutputFile("stock" + table.uuid()), null, rowGroupBytes);
    List<String> rows = new ArrayList<>();
    for (int page = 0; page <= seed / 2; page++) {
      Batch batch = batch(random, page == 0 && seed % 3 > 0 ? 3 : 1 << random.nextInt(30));
      int cut = 1 + random.nextInt(batch.size() - 1);
      for (OpenFile file : List.of(fast, stock)) {
        file.write(batch, 0, cut);
        file.write(batch, cut, batch.size());
      }
      IntStream.range(0, batch.size()).forEach(row -> rows.add(text(batch.row(row))));
    }

    DataFile written = fast.finish();

    assertThat(written)
        .usingRecursiveComparison()
        .comparingOnlyFields(
            "recordCount",
            "valueCounts",
            "nullValueCounts",
            "nanValueCounts",
            "lowerBounds",
            "upperBounds")
        .isEqualTo(stock.finish());
    assertThat(written.fileSizeInBytes())
        .isEqualTo(table.io().newInputFile("fast" + table.uuid()).getLength());
    assertThat(read(table, Expressions.alwaysTrue())).isEqualTo(rows);
    // Readers skip row groups by their bounds and dictionaries.
    for (int probe = 0; probe < 3; probe++) {
      String row = rows.get(random.nextInt(rows.size()));
      String[] values = row.split("\\|", -1);
      assertThat(
              read(
                  table,
                  Expressions.and(
                      Expressions.equal("id", Long.valueOf(values[0])),
                      values[1].equals("null")
                          ? Expressions.isNull("a b")
                          : Expressions.equal("a b", values[1]))))
          .contains(row);
    }
  }

  /** Pages differ in their share of nulls and in how many values they draw from. */
  private static Batch batch(Random random, int distinct) {
    Batch batch = new Batch(SCHEMA);
    double nulls = List.of(0.0, 0.0, 0.3, 1.0).get(random.nextInt(4));
    String padding = "é".repeat(random.nextInt(3) == 0 ? 400 : 0);
    for (int left = 2 + random.nextInt(3000); left > 0; left--) {
      int n = random.nextInt(distinct) - distinct / 2;
      double ratio = random.nextInt(20) == 0 ? ODD.get(random.nextInt(ODD.size())) : n / 4.0;
      List<Object> values =
          List.of(
              n * 10_000_000_001L,
              n == 0 ? "" : (n % 2 == 0 ? "z" : "😀") + n + padding,
              n % 3 == 0,
              n,
              BigDecimal.valueOf(n, 2),
              BigDecimal.valueOf(n * 1_000_003L, 4),
              ratio,
              (float) ratio,
              (long) n << 20);
      for (int column = 0; column < values.size(); column++) {
        batch.set(column, column > 0 && random.nextDouble() < nulls ? null : values.get(column));
      }
      batch.endRow(0);
    }
    return batch;
  }

  private static List<String> read(Table table, Expression filter) throws IOException {
    List<String> rows = new ArrayList<>();
    try (CloseableIterable<StructLike> file =
        Parquet.read(table.io().newInputFile("fast" + table.uuid()))
            .project(SCHEMA)
            .filter(filter)
            .createReaderFunc(stored -> InternalReader.create(SCHEMA, stored))
            .build()) {
      file.forEach(row -> rows.add(text(row)));
    }
    return rows;
  }

  private static String text(StructLike row) {
    return IntStream.range(0, row.size())
        .mapToObj(i -> String.valueOf(row.get(i, Object.class)))
        .collect(Collectors.joining("|"));
  }
}
