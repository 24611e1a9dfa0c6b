package io.moraine.cli.sql;

import static io.moraine.cli.sql.Readers.cat;
import static io.moraine.cli.sql.Readers.sql;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.format.scan.Values;
import io.moraine.format.storage.EngineFileIO;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * On tables with a random past, {@code cat} and {@code sql} give the rows of Iceberg's own reader,
 * and their pruned scans give the rows for which DuckDB finds a condition true.
 */
class AgreementTest {
  private static final int CONDITIONS = 18;
  private static final Schema START =
      new Schema(
          required(1, "id", Types.LongType.get()),
          optional(2, "flag", Types.BooleanType.get()),
          optional(3, "i", Types.IntegerType.get()),
          optional(4, "f", Types.FloatType.get()),
          optional(5, "d", Types.DoubleType.get()),
          optional(6, "price", Types.DecimalType.of(7, 2)),
          optional(7, "big", Types.DecimalType.of(30, 4)),
          optional(8, "dt", Types.DateType.get()),
          optional(9, "t", Types.TimeType.get()),
          optional(10, "ts", Types.TimestampType.withoutZone()),
          optional(11, "tz", Types.TimestampType.withZone()),
          optional(12, "s", Types.StringType.get()),
          optional(13, "u", Types.UUIDType.get()),
          optional(14, "fx", Types.FixedType.ofLength(2)),
          optional(15, "bin", Types.BinaryType.get()),
          optional(16, "spare", Types.StringType.get()),
          optional(
              17,
              "st",
              Types.StructType.of(
                  required(20, "a", Types.IntegerType.get()),
                  optional(21, "b", Types.DoubleType.get()),
                  optional(22, "c", Types.TimestampType.withZone()))),
          optional(
              18,
              "li",
              Types.ListType.ofOptional(
                  23, Types.StructType.of(optional(24, "x", Types.TimestampType.withoutZone())))),
          optional(
              19,
              "m",
              Types.MapType.ofOptional(
                  25,
                  26,
                  Types.StringType.get(),
                  Types.ListType.ofOptional(27, Types.FloatType.get()))));

  @TempDir Path folder;
  private long lastId;

  /** More seeds: {@code -Dmoraine.seeds=COUNT -Dmoraine.seed=FIRST}. */
  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("moraine.seeds", 2))
        .map(seed -> seed + Integer.getInteger("moraine.seed", 0));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void allReadersAgree(int seed) throws IOException {
    var values = new RandomValues(new Random(new SplittableRandom(seed).nextLong()));
    Table table =
        randomTable(
            values,
            2 + seed % 2,
            seed % 4 == 0 || seed % 4 == 3 ? new EngineFileIO() : new CountingFileIO());
    List<String> stock = new ArrayList<>();
    try (var rows = IcebergGenerics.read(table).build()) {
      // With deletes, its records have further columns.
      rows.forEach(
          row ->
              stock.add(
                  Values.json(
                      TableWriter.record(
                          table.schema().asStruct(),
                          IntStream.range(0, table.schema().columns().size())
                              .mapToObj(row::get)
                              .toArray()))));
    }

    assertThat(stock).hasSizeBetween(5, (int) lastId - 1);
    assertThat(cat(table, "id > 0")).containsExactlyInAnyOrderElementsOf(stock);
    assertThat(sql(table, "FROM a.t")).containsExactlyInAnyOrderElementsOf(stock);
    assertThat(sql(table, "SELECT count(*) n FROM a.t"))
        .containsExactly("{\"n\":" + stock.size() + "}");
    checkConditions(table, values);
  }

  private static void checkConditions(Table table, RandomValues values) {
    List<String> columns =
        table.schema().idToName().values().stream()
            .filter(
                name ->
                    table.schema().findType(name).isPrimitiveType()
                        && !name.matches("fx|bin|(li|m)\\..*"))
            .sorted()
            .toList();
    List<String> conditions =
        IntStream.range(0, CONDITIONS)
            .mapToObj(n -> values.condition(table.schema(), columns, n % 3))
            .toList();
    // As a value, a condition prunes nothing.
    List<Record> verdicts = new ArrayList<>();
    new SqlEngine(name -> table, SqlEngine.LocalFiles.HIDDEN, status -> {})
        .run(
            "SELECT id, " + String.join(", ", conditions) + " FROM a.t",
            (schema, rows) -> rows.forEachRemaining(verdicts::add));
    for (int n = 0; n < CONDITIONS; n++) {
      int column = n + 1;
      String condition = conditions.get(n);
      List<String> expected =
          verdicts.stream()
              .filter(row -> Objects.equals(row.get(column), true))
              .map(row -> "{\"id\":" + row.get(0) + "}")
              .toList();

      assertThat(cat(table, condition, "id"))
          .as("cat: " + condition)
          .containsExactlyInAnyOrderElementsOf(expected);
      assertThat(sql(table, "SELECT id FROM a.t WHERE " + condition))
          .as("sql: " + condition)
          .containsExactlyInAnyOrderElementsOf(expected);
    }
  }

  private Table randomTable(RandomValues values, int version, FileIO io) throws IOException {
    TableWriter writer = TableWriter.create(folder, io, START, version);
    Table table = writer.table();
    var properties =
        table.updateProperties().set(TableProperties.PARQUET_BLOOM_FILTER_MAX_BYTES, "64");
    Stream.of("s", "i", "f", "d", "price", "big", "ts", "dt")
        .filter(column -> values.random().nextBoolean())
        .forEach(
            column ->
                properties.set(
                    TableProperties.PARQUET_BLOOM_FILTER_COLUMN_ENABLED_PREFIX + column, "true"));
    properties.commit();
    List<Runnable> changes = new ArrayList<>(changes(table, values, version));
    Collections.shuffle(changes, values.random());
    for (Runnable change : changes) {
      List<Record> rows = new ArrayList<>();
      for (int count = 2 + values.random().nextInt(4); count > 0; count--) {
        var row = (Record) values.of(table.schema().asStruct());
        row.setField("id", ++lastId);
        rows.add(row);
      }
      DataFile file =
          writer
              .append(values.random().nextInt(5) == 0 ? FileFormat.AVRO : FileFormat.PARQUET, rows)
              .get(0);
      if (values.random().nextBoolean()) {
        writer.deletePositions(file, values.random().nextInt((int) file.recordCount()));
      } else {
        List<String> key =
            values.pick(List.of(List.of("id"), List.of("dt", "s"), List.of("i", "price")));
        Schema schema = table.schema().select(key);
        Record victim = values.pick(rows);
        writer.deleteEqual(
            schema,
            key,
            TableWriter.record(schema.asStruct(), key.stream().map(victim::getField).toArray()));
      }
      change.run();
    }
    return table;
  }

  private static List<Runnable> changes(Table table, RandomValues values, int version) {
    Runnable repartition =
        () -> {
          var update = table.updateSpec();
          table.spec().fields().forEach(field -> update.removeField(field.name()));
          update.commit();
          table
              .updateSpec()
              .addField(
                  values.pick(
                      List.of(
                          Expressions.ref("s"),
                          Expressions.ref("d"),
                          Expressions.ref("price"),
                          Expressions.ref("tz"),
                          Expressions.ref("flag"),
                          Expressions.month("dt"),
                          Expressions.day("ts"),
                          Expressions.bucket("i", 2),
                          Expressions.bucket("big", 2),
                          Expressions.bucket("u", 2),
                          Expressions.truncate("s", 1))))
              .commit();
        };
    return List.of(
        repartition,
        repartition,
        repartition,
        () ->
            table
                .updateSchema()
                .updateColumn("i", Types.LongType.get())
                .updateColumn("price", Types.DecimalType.of(20, 2))
                .commit(),
        () ->
            table
                .updateSchema()
                .updateColumn("f", Types.DoubleType.get())
                .updateColumn("st.a", Types.LongType.get())
                .commit(),
        () -> table.updateSchema().renameColumn("t", "was_t").moveFirst("u").commit(),
        () -> {
          table.updateSchema().deleteColumn("spare").commit();
          table.updateSchema().addColumn("spare", Types.IntegerType.get()).commit();
        },
        () ->
            table
                .updateSchema()
                .renameColumn("st.b", "c2")
                .addColumn("st", "e", Types.StringType.get())
                .addColumn("li", "y", Types.IntegerType.get())
                .commit(),
        () -> {
          if (version >= 3) {
            table
                .updateSchema()
                .addColumn("v", Types.VariantType.get())
                .addColumn("ns", Types.TimestampNanoType.withoutZone())
                .addColumn("kind", Types.StringType.get(), Literal.of("it's"))
                .addColumn("since", Types.DateType.get(), Literal.of(0))
                .commit();
          }
        });
  }
}
