package io.moraine.cli;

import static io.moraine.cli.ParquetRows.append;
import static io.moraine.cli.ParquetRows.read;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.moraine.client.api.ResetRequest;
import io.moraine.format.metadata.MetadataJson;
import io.moraine.format.storage.EngineFileIO;
import io.moraine.testkit.Exit;
import io.moraine.testkit.MoraineServer;
import io.moraine.testkit.PostgresServer;
import io.moraine.testkit.S3Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.hadoop.HadoopCatalog;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code import iceberg} and {@code export}, against catalogs that Iceberg's own clients write. */
class ImportIcebergIT {
  private static final Schema SCHEMA =
      new Schema(Types.NestedField.optional(1, "id", Types.LongType.get()));
  private static final TableIdentifier ORDERS = TableIdentifier.parse("sales.orders");

  private static MoraineServer server;
  private static S3Server s3;
  private static Path allowed;
  private static String start;

  private Path folder;
  private Shell shell;
  private Engine main;
  private HadoopCatalog hadoop;

  @BeforeAll
  static void startServers(@TempDir Path root) throws IOException {
    allowed = Files.createDirectory(root.resolve("allowed")).toRealPath();
    s3 = S3Server.start(root.resolve("s3"));
    var builder =
        MoraineServer.builder(root.resolve("data"))
            .flags(
                "--allow-location", allowed.toString(), "--allow-location", s3.location("other"));
    s3.fileIoProperties().forEach((key, value) -> builder.flags("--io", key + "=" + value));
    server = builder.start();
    start = server.client().commit("main").id();
  }

  @AfterAll
  static void stopServers() {
    Stream.ofNullable(server).forEach(MoraineServer::close);
    Stream.ofNullable(s3).forEach(S3Server::close);
  }

  @BeforeEach
  void connect(@TempDir Path state) throws IOException {
    folder = Files.createTempDirectory(allowed, "source");
    shell = new Shell(server.url(), state);
    main = new Engine(server, "main");
    hadoop = new HadoopCatalog(new Configuration(), folder.toString());
  }

  @AfterEach
  void returnToTheStart() throws IOException {
    main.close();
    hadoop.close();
    server.client().reset(ResetRequest.of("main", start));
    shell.run("branch -D moved --ref main");
  }

  @Test
  void aHadoopFolderArrivesWithItsHistoryAndStaysUntouched() throws IOException {
    Table orders = hadoop.createTable(ORDERS, SCHEMA);
    append(orders, 1L);
    append(orders, 2L);
    ParquetRows.deleteWhere(orders, "id", 1L);
    orders.manageSnapshots().createTag("first", orders.history().get(0).snapshotId()).commit();
    hadoop.createTable(TableIdentifier.parse("sales.eu.empty"), SCHEMA);
    Files.writeString(Files.createDirectories(folder.resolve("raw/day=1")).resolve("a.csv"), "");
    Map<Path, Integer> before = FileTree.of(folder);
    shell.run("switch -c moved");
    shell.transcript();

    shell.run("import iceberg " + folder + " --dry-run");
    assertThat(server.client().commit("moved").id()).isEqualTo(start);
    shell.run("import iceberg " + folder);
    shell.run("import iceberg " + folder);

    assertThat(shell.transcript().replaceAll("/\\S*/allowed/\\S+", "source"))
        .isEqualTo(
            """
            $ moraine import iceberg source --dry-run
            Would import from <location> to moved:
              added  namespace  sales
              added  namespace  sales.eu
              added  table      sales.eu.empty
              added  table      sales.orders
            $ moraine import iceberg source
            [moved <c1>] Import 2 tables, 2 namespaces from <location>
              added  namespace  sales
              added  namespace  sales.eu
              added  table      sales.eu.empty
              added  table      sales.orders
            hint: These tables read the source's files. Turn off its snapshot expiry and garbage collection.
            $ moraine import iceberg source
            Nothing new in <location> for moved
            """);
    assertThat(server.client().commit("moved~1").id()).isEqualTo(start);

    succeeds("merge moved --into main");
    Table here = main.table("sales.orders");
    assertThat(read(here)).containsExactly("id=2");
    assertThat(here.uuid()).isEqualTo(orders.uuid());
    assertThat(here.refs()).isEqualTo(orders.refs());
    assertThat(here.history()).hasSize(3).isEqualTo(orders.history());
    assertThat(here.properties()).containsEntry("gc.enabled", "false");

    assertThat(append(here, 3L).location()).contains(server.data().toString());
    succeeds("compact sales.orders --ref main");
    succeeds("expire sales.orders --older-than 0s --keep 1 --ref main");
    succeeds("table drop sales.eu.empty --ref main");
    succeeds("branch -D moved --ref main");
    succeeds("gc --retain 0 --grace 0 --ref main");
    succeeds("admin verify --ref main");
    assertThat(read(main.table("sales.orders"))).containsExactly("id=2", "id=3");
    assertThat(FileTree.of(folder)).isEqualTo(before);
  }

  @Test
  void aLaterRunTakesWhatIsNewAndLosesNothingThatWasWrittenHere() {
    Table orders = hadoop.createTable(ORDERS, SCHEMA);
    append(orders, 1L);
    succeeds("switch -c moved");
    succeeds("import iceberg " + folder);
    succeeds("merge moved --into main");
    append(main.table("sales.orders"), 2L);
    assertThat(succeeds("import iceberg " + folder + " --ref main")).startsWith("Nothing new");

    orders.updateSchema().addColumn("note", Types.StringType.get()).commit();
    append(orders, 3L, "late");
    Exit refused = shell.run("import iceberg " + folder + " --ref main");
    assertThat(refused.code()).isEqualTo(3);
    assertThat(refused.err())
        .contains("table sales.orders: It has changed both in the source and on main");

    assertThat(succeeds("import iceberg " + folder)).contains("updated  table  sales.orders");
    // The id that the source gave its column is taken on every branch.
    main.table("sales.orders").updateSchema().addColumn("own", Types.StringType.get()).commit();
    succeeds("merge moved --into main");
    assertThat(main.table("sales.orders").schema().findField("own").fieldId()).isEqualTo(3);
    assertThat(
            succeeds(
                "sql --ref main --format csv",
                "select id, note, own from sales.orders order by id"))
        .isEqualTo("id,note,own\n1,,\n2,,\n3,late,\n");

    succeeds("import iceberg " + folder + " --ref main --overwrite");
    assertThat(read(main.table("sales.orders")))
        .containsExactly("id=1 note=null", "id=3 note=late");
  }

  @Test
  void whatCannotBeReadIsNamedAndNothingLandsUnlessItIsSkipped(@TempDir Path elsewhere)
      throws IOException {
    append(hadoop.createTable(ORDERS, SCHEMA), 1L);
    Files.delete(Path.of(append(create("lacks_data"), 1L).location()));
    create("damaged");
    Files.writeString(folder.resolve("sales/damaged/metadata/v2.metadata.json"), "{");
    Table cleaned = create("cleaned");
    append(cleaned, 1L);
    String firstList = cleaned.currentSnapshot().manifestListLocation();
    append(cleaned, 2L);
    Files.delete(Path.of(firstList));
    Table outside = create("outside");
    outside.updateProperties().set("write.data.path", elsewhere.toString()).commit();
    append(outside, 1L);
    create("a@b");
    append(hadoop.createTable(TableIdentifier.of("loose"), SCHEMA), 7L);

    Exit refused = shell.run("import iceberg " + folder);

    assertThat(refused.code()).isEqualTo(1);
    assertThat(refused.err())
        .containsPattern("table loose: It is in no namespace")
        .containsPattern("table sales.a@b: .*cannot hold '@'")
        .containsPattern("table sales.cleaned: The files of 1 earlier snapshot are gone")
        .containsPattern("table sales.damaged: .*v2.metadata.json.*not JSON")
        .containsPattern("table sales.lacks_data: Cannot read .*parquet: there is no such file")
        .containsPattern("table sales.outside: .*outside the warehouse")
        .contains(
            "--allow-location", "--drop-lost-snapshots", "--default-namespace", "--skip-unreadable")
        .doesNotContain("sales.orders");
    assertThat(shell.json("import iceberg " + folder).get("problems")).hasSize(6);
    assertThat(server.client().commit("main").id()).isEqualTo(start);

    String rest =
        "import iceberg "
            + folder
            + " --skip-unreadable --drop-lost-snapshots --default-namespace misc";
    assertThat(shell.json(rest).get("skipped").findValuesAsText("name"))
        .containsExactly("sales.a@b", "sales.damaged", "sales.lacks_data", "sales.outside");
    assertThat(read(main.table("misc.loose"))).containsExactly("id=7");
    assertThat(read(main.table("sales.cleaned"))).containsExactly("id=1", "id=2");
    assertThat(main.table("sales.cleaned").snapshots()).hasSize(1);
    assertThat(succeeds(rest)).startsWith("Nothing new");
    assertThat(shell.run("import iceberg " + folder + " --namespace sale").err())
        .contains("has no namespace sale");
  }

  @Test
  void anIdThatAnOverwriteGaveToAnotherColumnIsNoRename() throws IOException {
    Table orders = hadoop.createTable(ORDERS, SCHEMA);
    succeeds("import iceberg " + folder);
    main.table("sales.orders").updateSchema().addColumn("email", Types.StringType.get()).commit();
    succeeds("branch moved");
    try (Engine moved = new Engine(server, "moved")) {
      append(moved.table("sales.orders"), 1L, "a@example.com");
    }
    orders.updateSchema().addColumn("phone", Types.StringType.get()).commit();
    succeeds("import iceberg " + folder + " --overwrite");

    assertThat(shell.run("merge moved --into main").output())
        .contains("The field id 2 meant email, and an import on the target gave it to phone");
  }

  @Test
  void aCopyOfASkippedTableIsNotTakenForItsRename() throws IOException {
    Table orders = hadoop.createTable(ORDERS, SCHEMA);
    append(orders, 1L);
    succeeds("import iceberg " + folder);
    append(main.table("sales.orders"), 2L);
    Files.copy(
        folder.resolve("sales/orders/metadata/v2.metadata.json"),
        Files.createDirectories(folder.resolve("sales/copy/metadata")).resolve("v1.metadata.json"));
    append(orders, 3L);

    succeeds("import iceberg " + folder + " --skip-unreadable");

    assertThat(read(main.table("sales.orders"))).containsExactly("id=1", "id=2");
    assertThat(read(main.table("sales.copy"))).containsExactly("id=1");
  }

  @Test
  void aSnapshotThatHidesItsPastIsNotReplayedAsOneStep() throws IOException {
    Table orders = hadoop.createTable(ORDERS, SCHEMA);
    succeeds("import iceberg " + folder);
    succeeds("switch -c moved");
    append(orders, 1L);
    ParquetRows.deleteWhere(orders, "id", 1L);
    // As Nessie's REST catalog stores it: the current snapshot alone, without a parent.
    ObjectNode json = MetadataJson.toTree(((HasTableOperations) orders).operations().current());
    json.withArray("snapshots").remove(0);
    json.withArray("snapshot-log").remove(0);
    json.withObject("/snapshots/0").remove("parent-snapshot-id");
    Files.writeString(folder.resolve("sales/orders/metadata/v9.metadata.json"), json.toString());
    succeeds("import iceberg " + folder);
    append(main.table("sales.orders"), 5L);

    assertThat(shell.json("merge moved --into main --isolation snapshot").findValuesAsText("rule"))
        .containsExactly("replaced");
  }

  @Test
  void aJdbcCatalogIsFollowedThroughRenamesCopiesAndReplacements() throws IOException {
    String url = PostgresServer.shared().newDatabase();
    try (JdbcCatalog jdbc = jdbc(url)) {
      jdbc.createNamespace(Namespace.of("sales"), Map.of("owner", "finance"));
      Table orders = jdbc.createTable(ORDERS, SCHEMA);
      append(orders, 1L);
      jdbc.buildView(TableIdentifier.parse("sales.recent"))
          .withSchema(SCHEMA)
          .withDefaultNamespace(Namespace.of("sales"))
          .withQuery("spark", "select id from orders")
          .create();
      String command = "import iceberg " + url;
      assertThat(succeeds(command))
          .contains("Import 1 table, 1 view, 1 namespace")
          .doesNotContain(PostgresServer.PASSWORD);
      assertThat(succeeds("namespace describe sales"))
          .contains("finance")
          .doesNotContain("location");
      assertThat(succeeds("describe sales.recent")).contains("select id from orders");

      // A copy has the id of its original, and must not be taken for it.
      String file = ((HasTableOperations) orders).operations().current().metadataFileLocation();
      append(jdbc.registerTable(TableIdentifier.parse("sales.a_copy"), file), 2L);
      assertThat(succeeds(command))
          .contains("added  table  sales.a_copy")
          .doesNotContain("sales.orders");

      jdbc.renameTable(ORDERS, TableIdentifier.parse("sales.sold"));
      jdbc.loadView(TableIdentifier.parse("sales.recent"))
          .replaceVersion()
          .withSchema(SCHEMA)
          .withDefaultNamespace(Namespace.of("sales"))
          .withQuery("spark", "select id from sold")
          .commit();
      assertThat(succeeds(command))
          .contains("renamed  table  sales.orders -> sales.sold", "updated  view   sales.recent");

      succeeds("table rename sales.sold sales.mine");
      append(jdbc.loadTable(TableIdentifier.parse("sales.sold")), 3L);
      assertThat(succeeds(command)).contains("updated  table  sales.mine");
      assertThat(read(main.table("sales.mine"))).containsExactly("id=1", "id=3");
      assertThat(read(main.table("sales.a_copy"))).containsExactly("id=1", "id=2");

      jdbc.dropTable(TableIdentifier.parse("sales.a_copy"), false);
      append(jdbc.createTable(TableIdentifier.parse("sales.a_copy"), SCHEMA), 9L);
      assertThat(shell.run(command).err()).contains("Another table has that name on main");
      assertThat(succeeds(command + " --overwrite")).contains("replaced  table  sales.a_copy");
      assertThat(read(main.table("sales.a_copy"))).containsExactly("id=9");
    }
  }

  @Test
  void anExportIsReadAndWrittenByOtherCatalogsWithoutTouchingTheWarehouse() throws IOException {
    Table orders = fillMain();
    String url = "jdbc:sqlite:" + folder.resolve("catalog.db");
    String command =
        "export " + url + " --property catalog-name=old --location " + folder.resolve("new");
    Map<Path, Integer> warehouse = FileTree.of(server.data().resolve("warehouse"));

    assertThat(succeeds(command + " --dry-run"))
        .contains("Would export", "table  sales.orders", "view   sales.recent");
    assertThat(FileTree.of(folder)).isEmpty();
    String tag = shell.json(command).get("tag").asText();
    assertThat(succeeds(command)).startsWith("Nothing new");
    assertThat(server.client().ref(tag).commit()).isEqualTo(server.client().commit("main").id());

    try (JdbcCatalog jdbc = jdbc(url)) {
      Table there = jdbc.loadTable(ORDERS);
      assertThat(there.history()).hasSize(2).isEqualTo(orders.history());
      assertThat(there.properties()).containsEntry("gc.enabled", "false");
      append(there, 3L);
      assertThat(read(there)).containsExactly("id=1", "id=2", "id=3");
      assertThat(jdbc.loadView(TableIdentifier.parse("sales.recent")).sqlFor("spark").sql())
          .isEqualTo("select 1");
    }
    assertThat(shell.run(command).err())
        .contains("table sales.orders: The other catalog has another version");

    assertThat(shell.run("export " + folder + " main").err())
        .contains("The view sales.recent is left out");
    append(hadoop.loadTable(ORDERS), 4L);
    assertThat(read(hadoop.loadTable(ORDERS))).containsExactly("id=1", "id=2", "id=4");
    assertThat(FileTree.of(server.data().resolve("warehouse"))).isEqualTo(warehouse);
    assertThat(shell.run("export " + orders.location()).err())
        .contains("inside a folder that Moraine cleans up");
  }

  @Test
  void aRestCatalogAndAFolderOnS3GoBothWays() throws IOException {
    fillMain();
    server.client().createBranch("moved", start);
    String rest = server.icebergUrl() + " --property warehouse=moved";
    succeeds("export " + rest + " --location " + folder);
    try (Engine moved = new Engine(server, "moved")) {
      append(moved.table("sales.orders"), 3L);
    }
    server.client().reset(ResetRequest.of("main", start));
    assertThat(succeeds("import iceberg " + rest)).contains("Import 1 table, 1 view, 1 namespace");
    assertThat(read(main.table("sales.orders"))).containsExactly("id=1", "id=2", "id=3");

    shell.export(
        "MORAINE_IO",
        s3.fileIoProperties().entrySet().stream()
            .map(Object::toString)
            .collect(Collectors.joining(",")));
    succeeds("export " + s3.location("other/lake"));
    server.client().reset(ResetRequest.of("main", start));
    succeeds("import iceberg " + s3.location("other/lake"));
    assertThat(read(main.table("sales.orders"))).containsExactly("id=1", "id=2", "id=3");
  }

  @Test
  void aSourceThatIsNoCatalogIsRefusedAndKeepsItsSecrets() {
    assertThat(shell.run("import iceberg " + folder.resolve("none")).err())
        .contains("There is no folder");
    assertThat(shell.run("import iceberg jdbc:sqlite:" + folder.resolve("none.db")).err())
        .contains("there is no such file");
    assertThat(folder).isEmptyDirectory();
    assertThat(shell.run("import iceberg jdbc:unknown://db/lake?password=hunter2").err())
        .contains("No JDBC driver takes jdbc:unknown://db/lake\n")
        .doesNotContain("hunter2");
    assertThat(shell.run("import iceberg " + server.url()).err())
        .contains("Cannot use the catalog at " + server.url());
  }

  private Table fillMain() {
    main.createNamespace("sales");
    Table orders = main.catalog().createTable(ORDERS, SCHEMA);
    append(orders, 1L);
    append(orders, 2L);
    main.createView("sales.recent", "select 1");
    return orders;
  }

  private Table create(String name) {
    return hadoop.createTable(TableIdentifier.of("sales", name), SCHEMA);
  }

  private JdbcCatalog jdbc(String url) {
    var catalog = new JdbcCatalog();
    catalog.initialize(
        "old",
        Map.of(
            "uri",
            url,
            "warehouse",
            folder.toString(),
            "jdbc.schema-version",
            "V1",
            "io-impl",
            EngineFileIO.class.getName()));
    return catalog;
  }

  private String succeeds(String line, String... more) {
    Exit exit = shell.run(line, more);
    assertThat(exit.code()).as(exit.err()).isZero();
    return exit.out();
  }
}
