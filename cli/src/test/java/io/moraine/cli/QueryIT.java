package io.moraine.cli;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.moraine.cli.sql.TableWriter;
import io.moraine.format.storage.EngineFileIO;
import io.moraine.testkit.Exit;
import io.moraine.testkit.MoraineServer;
import io.moraine.testkit.S3Server;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.MetadataTableType;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code cat} and {@code sql} against the packaged server. */
@ExtendWith(LentServers.class)
class QueryIT {
  private static final Schema ORDERS =
      new Schema(
          optional(1, "id", Types.LongType.get()),
          optional(2, "customer", Types.StringType.get()),
          optional(3, "amount", Types.DecimalType.of(9, 2)),
          optional(4, "day", Types.DateType.get()),
          optional(5, "tags", Types.ListType.ofOptional(6, Types.StringType.get())));
  private static final String HOSTILE = "\033[2J\r\n\u009b\u202e\"x\",";

  private static MoraineServer server;

  @TempDir Path folder;
  private Shell shell;

  @BeforeAll
  static void borrowServer(MoraineServer lent) throws IOException {
    server = lent;
    writeOrders(server, Map.of());
    try (RESTCatalog main = catalog(server, "main", Map.of())) {
      var schema =
          new Schema(
              optional(1, "note \033]0;", Types.StringType.get()),
              optional(2, "n", Types.IntegerType.get()));
      var notes = new TableWriter(main.createTable(TableIdentifier.of("sales", "notes"), schema));
      notes.append(
          notes.row(HOSTILE, 1),
          notes.row("=1+1", -2),
          notes.row("", 3),
          notes.row(null, 4),
          notes.row(" 日本 ", 5));
    }
  }

  @BeforeEach
  void openShell() {
    shell = new Shell(server.url(), folder);
  }

  @Test
  void cat() {
    shell.run("cat sales.orders");
    shell.run("cat sales.orders@etl --format csv");
    shell.run("cat sales.orders --ref etl --format jsonl -n 1");
    shell.run("cat sales.orders --columns amount,ID --where", "customer <> 'Ada'");
    shell.run("cat sales.orders --json --columns id,tags");
    shell.run("cat sales.orders --json --columns id -n 0");
    shell.run("cat sales.orders@etl.snapshots --columns operation");
    shell.run(
        "cat sales.orders$partitions --columns partition,record_count --where", "record_count > 1");
    shell.run("cat sales.order");
    shell.run("cat sales.order.files");
    shell.run("cat sales.orders@nowhere");
    shell.run("cat sales.orders --columns cost");
    shell.run("cat sales.orders --where", "id + 1 = 2");
    shell.run("cat sales.orders --where", "tags.element = 'x'");
    shell.run("cat sales.orders --format parquet");
    shell.run("cat sales.orders --format xml");
    shell.run("cat sales.orders -o orders.xlsx");
    shell.run("cat sales.orders --escape-formulas");

    Transcripts.check("cat", shell.transcript());
  }

  @Test
  void sql() {
    shell.run(
        "sql --ref etl",
        "select count(*) from sales.orders o anti join sales.\"orders@main\" m using (id)");
    shell.run("sql", "select day, sum(amount) total from SALES.ORDERS group by all order by all");
    shell.run("sql --format csv", "from sales.\"orders@etl\" order by id");
    shell.run(
        "sql",
        "select operation, summary['added-records'] added from sales.\"orders@etl\".snapshots order"
            + " by committed_at");
    shell.run(
        "sql",
        "select content, sum(record_count) n from sales.\"orders$files@etl\" group by 1 order by"
            + " 1");
    shell.run("sql", "describe sales.orders");
    shell.run("sql", "select custmer from sales.orders");
    shell.run("sql", "select 'é',\n  id frm sales.orders");
    shell.run("sql", "from orders");
    shell.run("sql", "from sales.order_lines");
    shell.run("sql", "from sales.orders.position_deletes");
    shell.run("sql", "delete from sales.orders");
    shell.run("sql --json", "select customer::int from sales.orders where id = 1");

    Transcripts.check("sql", shell.transcript());
  }

  @Test
  void bothReadEveryMetadataTableAlike() {
    for (MetadataTableType type :
        EnumSet.complementOf(EnumSet.of(MetadataTableType.POSITION_DELETES))) {
      Exit cat = shell.run("cat --ref etl --format jsonl sales.orders." + type);
      Exit sql = shell.run("sql --ref etl --format jsonl", "from sales.orders." + type);

      assertThat(cat.out()).as(type + cat.err()).isNotEmpty();
      assertThat(sql.out()).as(type + sql.err()).isEqualTo(cat.out());
    }
    assertThat(
            shell.run("sql --format csv", "select record_count from sales.notes.partitions").out())
        .isEqualTo("record_count\n5\n");
  }

  @Test
  void controlCharactersNeverReachATerminal() {
    shell.coloured();
    for (String options : List.of("--format table", "--format csv", "--format jsonl", "--json")) {
      String shown =
          shell.run("cat sales.notes " + options).out()
              + shell.run("sql " + options, "from sales.notes").out();

      assertThat(shown.replaceAll("\033\\[[\\d;]*m", ""))
          .containsIgnoringCase("\\u001b[2J")
          .doesNotContain("\033", "\r", "\u009b", "\u202e");
    }
    assertThat(shell.run("sql", "select #1::int from sales.notes").err())
        .contains("\\u001b[2J")
        .doesNotContain("\033[2J");
  }

  @Test
  void csvInAPipeIsExactUnlessFormulasAreEscaped() {
    String exact =
        "\"note \033]0;\",n\n\""
            + HOSTILE.replace("\"", "\"\"")
            + "\",1\n=1+1,-2\n\"\",3\n,4\n\" 日本 \",5\n";

    assertThat(shell.run("cat sales.notes --format csv").out()).isEqualTo(exact);
    assertThat(shell.run("cat sales.notes --format csv --escape-formulas").out())
        .isEqualTo(exact.replace("=1+1", "'=1+1"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"sales.orders", "sales.notes", "sales.orders -n 0"})
  void aParquetFileKeepsNamesAndValues(String table) {
    String file = folder.resolve("rows.parquet").toString();

    assertThat(shell.run("cat " + table + " -o", file).out()).startsWith("Wrote ");
    assertThat(shell.run("sql --json", "from '" + file + "'").out())
        .isEqualTo(shell.run("cat --json " + table).out());
  }

  @Test
  void aFailureLeavesTheOldFileAndOneJsonDocument() throws IOException {
    Path file =
        Files.writeString(Files.createDirectory(folder.resolve("out")).resolve("rows.csv"), "old");
    String failing = "select if(range = 2, 'infinity', '2026-01-01')::date d from range(3)";

    assertThat(shell.run("sql -o", file.toString(), failing).code()).isEqualTo(1);
    assertThat(file).hasContent("old");
    assertThat(folder.resolve("out").toFile().list()).containsExactly("rows.csv");

    JsonNode document =
        new ObjectMapper()
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .readTree(shell.run("sql --json", failing).out());
    assertThat(document.path("rows")).hasSize(2);
    assertThat(document.at("/error/code").asText()).isEqualTo("INVALID_QUERY");

    shell.run("sql -o", file.toString(), "select 1 n");
    assertThat(file).hasContent("n\n1\n");
  }

  @Test
  void anEndlessQueryEndsWhenItsReaderHasGone() throws IOException {
    Pipe pipe = Pipe.open();
    pipe.source().close();
    var err = new ByteArrayOutputStream();
    try (OutputStream out = Channels.newOutputStream(pipe.sink())) {
      assertThat(shell.run(List.of("sql", "from range(1_000_000_000_000)"), out, err)).isZero();
    }
    assertThat(err.size()).isZero();
  }

  @Test
  void bothReadFromS3() throws IOException {
    try (S3Server s3 = S3Server.start(folder.resolve("s3"));
        MoraineServer remote =
            MoraineServer.builder(folder.resolve("data")).warehouse(s3, "tables").start()) {
      writeOrders(remote, s3.credentials());
      Shell onS3 =
          new Shell(remote.url(), folder)
              .export(
                  "MORAINE_IO",
                  s3.credentials().entrySet().stream()
                      .map(Object::toString)
                      .collect(Collectors.joining(",")));
      String query = "from sales.\"orders@etl\" order by id";

      assertThat(onS3.run("sql", query).out())
          .contains("Edsger")
          .isEqualTo(shell.run("sql", query).out());
      assertThat(onS3.run("cat sales.orders@etl").out())
          .isEqualTo(shell.run("cat sales.orders@etl").out());
    }
  }

  /** Three orders on main. The branch etl deletes two, in different ways, and adds one. */
  private static void writeOrders(MoraineServer to, Map<String, String> settings)
      throws IOException {
    var name = TableIdentifier.of("sales", "orders");
    LocalDate day = LocalDate.of(2026, 12, 24);
    DataFile first;
    try (RESTCatalog main = catalog(to, "main", settings)) {
      main.createNamespace(name.namespace());
      var orders = new TableWriter(main.createTable(name, ORDERS));
      orders.table().updateSpec().addField("day").commit();
      first =
          orders
              .append(
                  orders.row(1L, "Ada", new BigDecimal("12.50"), day, List.of("gift", "rush")),
                  orders.row(2L, null, new BigDecimal("1200.00"), day, null))
              .get(0);
      orders.append(orders.row(3L, "Grace", null, day.plusDays(1), List.of()));
    }
    to.client().createBranch("etl", "main");
    try (RESTCatalog etl = catalog(to, "etl", settings)) {
      var orders = new TableWriter(etl.loadTable(name));
      orders.deletePositions(first, 1);
      orders.deleteEqual(orders.table().schema(), List.of("id"), orders.row(3L));
      orders.append(orders.row(4L, "Edsger", new BigDecimal("0.99"), day, null));
    }
  }

  private static RESTCatalog catalog(
      MoraineServer of, String branch, Map<String, String> settings) {
    Map<String, String> properties = new HashMap<>(settings);
    properties.put(CatalogProperties.URI, of.icebergUrl().toString());
    properties.put(CatalogProperties.WAREHOUSE_LOCATION, branch);
    properties.put(CatalogProperties.FILE_IO_IMPL, EngineFileIO.class.getName());
    var catalog = new RESTCatalog();
    catalog.initialize("lake", properties);
    return catalog;
  }
}
