package io.moraine.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.moraine.testkit.MoraineServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** {@code diff --rows} and {@code changes}. Each starts with orders 1 to 3 on main and on exp. */
@ExtendWith(LentServers.class)
class RowDiffIT {
  private static final String ORDERS = "sales.orders";

  private static MoraineServer server;
  private static String start;

  private Shell shell;
  private Engine main;
  private Engine exp;

  @BeforeAll
  static void borrowServer(MoraineServer lent) throws IOException {
    server = lent;
    try (var engine = new Engine(server, "main")) {
      engine.createNamespace("sales");
      engine.createView("sales.big", "select 1");
      engine
          .create(ORDERS)
          .updateSchema()
          .deleteColumn("day")
          .addColumn("note", Types.StringType.get())
          .commit();
      append(engine, ORDERS, row(1L, 100, "first"), row(2L, 200, null), row(3L, 300, "third"));
    }
    start = server.client().commit("main").id();
  }

  @BeforeEach
  void fork(@TempDir Path state) {
    server.client().createBranch("exp", "main");
    shell = new Shell(server.url(), state);
    main = new Engine(server, "main");
    exp = new Engine(server, "exp");
  }

  @AfterEach
  void returnToTheStart() throws IOException {
    main.close();
    exp.close();
    LentServers.reset(server, start);
  }

  @Test
  void diff() {
    overwrite(exp, ORDERS, row(1L, 100, "first"), row(2L, 250, ""), row(10L, 300, "a\033[2J\nb"));
    String rows = "diff main exp --table sales.orders --rows";
    for (String options :
        List.of(
            "",
            " --no-key",
            " --key amount",
            " -n 1",
            " --stat",
            " --stat --json",
            " --format jsonl",
            " --format csv -n 2",
            " --json -n 1")) {
      shell.run(rows + options);
    }
    shell.run("diff main main --rows");
    shell.run("diff main main --table sales.orders --rows");

    exp.table(ORDERS)
        .updateSchema()
        .deleteColumn("note")
        .addColumn("_change", Types.StringType.get())
        .commit();
    append(exp, ORDERS, row(2L, 1, "twin"));
    exp.catalog().renameTable(TableIdentifier.parse(ORDERS), TableIdentifier.parse("sales.sold"));
    exp.create("sales.rates");
    append(exp, "sales.rates", row(1L, 5, LocalDate.of(2026, 5, 1)));
    append(main, ORDERS, row(4L, 400, "only on main"));
    shell.run("diff main...exp --rows");
    shell.run("diff main exp --rows --stat");
    shell.run("diff main...exp --table sales.sold --rows --format csv");
    Transcripts.check("diff-rows", shell.transcript());

    assertThat(shell.coloured().run(rows).out()).contains("\033[31m- id=4 ", "\033[32m+ id=10 ");
  }

  @Test
  void refusals() {
    append(exp, ORDERS, row(4L, 400, null));
    append(main, ORDERS, row(5L, 500, null));
    for (String line :
        List.of(
            "diff main exp --key id",
            "diff main exp --rows --key id",
            "diff main exp --rows --json",
            "diff main exp --rows --table sales.orders --key id,price",
            "diff main exp --rows --table sales.orders --key id --no-key",
            "diff main exp --rows --table sales.orders --stat --format csv",
            "diff main exp --rows --table sales.orders -n -1",
            "diff main exp --rows --table sales.order",
            "diff main exp --rows --table sales.big",
            "changes sales.order main~1",
            "changes sales.orders main main~1",
            "changes sales.orders main exp",
            "merge exp",
            "changes sales.orders exp main")) {
      shell.run(line);
    }
    Transcripts.check("diff-rows-refusals", shell.transcript());
  }

  @Test
  void feed() {
    overwrite(exp, ORDERS, row(1L, 100, "first"), row(2L, 250, null), row(3L, 300, "third"));
    append(exp, ORDERS, row(4L, 400, null));
    main.create("sales.other");
    shell.run("changes sales.orders main...exp");
    shell.run("merge exp");
    shell.run("revert main");
    shell.run("changes sales.orders main~3");
    shell.run("changes sales.orders main~3 --stat");
    shell.run("changes sales.orders main~3..main --format csv");
    shell.run("changes sales.orders main~3 -n 1");
    shell.run("changes sales.orders main");
    Transcripts.check("changes", shell.transcript());
  }

  @Test
  void aFeedAppliedToFromGivesTo() throws IOException {
    Table orders = main.table(ORDERS);
    orders.updateSchema().updateColumn("amount", Types.LongType.get()).commit();
    append(main, ORDERS, row(4L, 1L << 40, "wide"), row(4L, 1L << 40, "wide"));
    main.table(ORDERS).updateSchema().deleteColumn("note").commit();
    assertThat(shell.run("revert main").code()).isZero();
    assertFeedLeadsTo(ORDERS);

    main.catalog().renameTable(TableIdentifier.parse(ORDERS), TableIdentifier.parse("sales.sold"));
    overwrite(main, "sales.sold", row(1L, 100L, "first"), row(2L, 7L, "renamed"));
    assertFeedLeadsTo("sales.sold");

    main.catalog().dropTable(TableIdentifier.parse("sales.sold"), false);
    main.catalog().createTable(TableIdentifier.parse(ORDERS), orders.schema());
    append(main, ORDERS, row(1L, 100L, "first"), row(9L, 9L, "anew"));
    assertFeedLeadsTo(ORDERS);
    assertThat(shell.run("diff " + start + " main --rows --stat").out())
        .isEqualTo("sales.orders  1 row added, 2 removed\n");
  }

  private void assertFeedLeadsTo(String table) throws IOException {
    List<String> replica = new ArrayList<>(List.of("1 100 first", "2 200 null", "3 300 third"));
    for (JsonNode change : shell.json("changes " + table + " " + start).get("rows")) {
      String row =
          Stream.of("id", "amount", "note")
              .map(name -> change.get(name).asText())
              .collect(Collectors.joining(" "));
      boolean goes = Set.of("removed", "old").contains(change.get("_change").asText());
      assertThat(goes ? replica.remove(row) : replica.add(row)).as(change.toString()).isTrue();
    }
    try (CloseableIterable<Record> rows = IcebergGenerics.read(main.table(table)).build()) {
      assertThat(rows)
          .map(row -> row.get(0) + " " + row.get(1) + " " + row.get(2))
          .containsExactlyInAnyOrderElementsOf(replica);
    }
  }

  private static List<@Nullable Object> row(@Nullable Object... values) {
    return Arrays.asList(values);
  }

  private static void append(Engine engine, String name, List<?>... rows) {
    Table table = engine.table(name);
    table.newAppend().appendFile(write(table, rows)).commit();
  }

  private static void overwrite(Engine engine, String name, List<?>... rows) {
    Table table = engine.table(name);
    table
        .newOverwrite()
        .overwriteByRowFilter(Expressions.alwaysTrue())
        .addFile(write(table, rows))
        .commit();
  }

  private static DataFile write(Table table, List<?>... rows) {
    OutputFileFactory files =
        OutputFileFactory.builderFor(table, 0, 0).format(FileFormat.PARQUET).build();
    DataWriter<Record> writer =
        new GenericFileWriterFactory.Builder(table)
            .build()
            .newDataWriter(files.newOutputFile(), table.spec(), null);
    try (writer) {
      for (List<?> values : rows) {
        Record record = GenericRecord.create(table.schema());
        IntStream.range(0, values.size()).forEach(at -> record.set(at, values.get(at)));
        writer.write(record);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return writer.toDataFile();
  }
}
