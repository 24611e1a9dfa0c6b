package io.moraine.trino;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.client.MoraineClient;
import io.moraine.client.api.MergeRequest;
import io.moraine.client.api.MergedEntry;
import io.moraine.client.api.RefType;
import io.moraine.client.api.RowPreviewRequest;
import io.moraine.testkit.MoraineServer;
import io.moraine.testkit.Programs;
import io.moraine.testkit.S3Server;
import io.moraine.testkit.Secured;
import io.moraine.trino.Trino.Catalog;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** Trino with the settings of docs/engines.md. Each test has a schema of its own. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class TrinoIT {
  private static final String CATALOG_FILE = "etc/catalog/lake.properties";
  private static final String BRANCH = "etl/daily";
  private static final String REMOVE_ORPHANS =
      "ALTER TABLE orders EXECUTE remove_orphan_files(retention_threshold => '0s')";
  private static final String MIN_RETENTION = "remove_orphan_files_min_retention";

  @TempDir private static Path folder;
  @AutoClose private static MoraineServer server;
  @AutoClose private static Trino trino;
  private static CompletableFuture<S3Server> s3;
  private static MoraineClient client;
  private static Catalog lake;
  private static Catalog etl;

  @BeforeAll
  static void start() throws IOException {
    // SeaweedFS idles for 15 seconds before it takes writes.
    s3 = CompletableFuture.supplyAsync(() -> S3Server.start(folder.resolve("s3")));
    server = MoraineServer.start(folder.resolve("on-disk"));
    client = server.client();
    client.createBranch(BRANCH, "main");
    trino = new Trino();
    Map<String, String> file = Trino.documented(CATALOG_FILE, "A warehouse on local disk");
    lake = trino.connect("lake", server, "main", file);
    etl = trino.connect("etl", server, BRANCH, file);
  }

  @AfterAll
  static void stopS3() {
    s3.thenAccept(S3Server::close).exceptionally(neverStarted -> null).join();
  }

  @Test
  void aBranchIsWrittenAndReadAtEarlierTimesAndThenMerged() {
    Catalog branch = etl.use("sales");
    Catalog main = lake.use("sales");
    branch.sql(
        "CREATE SCHEMA sales",
        "CREATE TABLE orders (id bigint, city varchar, cents bigint) WITH (partitioning ="
            + " ARRAY['city'])",
        "INSERT INTO orders VALUES (1, 'Oslo', 100), (2, 'Oslo', 200), (3, 'São Paulo', 300)");
    String inserted = branch.rows("SELECT snapshot_id FROM \"orders$refs\"").getFirst();
    String asOfInsert = "FOR TIMESTAMP AS OF from_iso8601_timestamp('%s')".formatted(Instant.now());
    branch.sql(
        "UPDATE orders SET cents = 250 WHERE id = 2",
        "DELETE FROM orders WHERE id = 1",
        "CREATE TABLE cities AS SELECT DISTINCT city FROM orders");

    List<String> first = List.of("1 Oslo 100", "2 Oslo 200", "3 São Paulo 300");
    List<String> last = List.of("2 Oslo 250", "3 São Paulo 300");
    assertThat(branch.rows("SELECT * FROM orders")).isEqualTo(last);
    assertThat(branch.rows("SELECT * FROM orders FOR VERSION AS OF " + inserted)).isEqualTo(first);
    assertThat(branch.rows("SELECT * FROM orders " + asOfInsert)).isEqualTo(first);
    assertThat(main.rows("SHOW SCHEMAS")).doesNotContain("sales");
    assertThat(client.commit(BRANCH).author()).isEqualTo("daily-load");

    merge(BRANCH, "main");

    assertThat(main.rows("SHOW TABLES")).containsExactly("cities", "orders");
    assertThat(main.rows("SELECT * FROM orders")).isEqualTo(last);
    assertThat(main.rows("SELECT * FROM cities")).containsExactly("Oslo", "São Paulo");
    assertThat(main.rows("SELECT * FROM orders FOR VERSION AS OF " + inserted)).isEqualTo(first);
    assertThatThrownBy(() -> main.sql("SELECT * FROM orders " + asOfInsert))
        .as("main did not have the rows then")
        .hasMessageContaining("No version history");
    assertThat(rowsOnServer(client, "main", "sales.orders")).isEqualTo(last);
  }

  @Test
  void writesToOneTableOnBothSidesAreMerged() {
    Catalog branch = etl.use("eu.shop");
    Catalog main = lake.use("eu.shop");
    main.sql("CREATE SCHEMA eu", "CREATE SCHEMA \"eu.shop\"");
    for (int version : List.of(2, 3)) {
      main.sql(
          """
          CREATE TABLE v%d WITH (partitioning = ARRAY['day'], format_version = %<d)
          AS SELECT * FROM (VALUES (1, 1, 'a'), (2, 1, 'b'), (3, 2, 'c')) t(id, day, note)
          """
              .formatted(version));
    }
    merge("main", BRANCH);
    for (String table : List.of("v2", "v3")) {
      branch.sql(
          "ALTER TABLE %s ADD COLUMN tag varchar".formatted(table),
          """
          MERGE INTO %s t USING (VALUES 2, 4) s(id) ON t.id = s.id
          WHEN MATCHED THEN UPDATE SET tag = 'seen'
          WHEN NOT MATCHED THEN INSERT VALUES (s.id, 1, 'd', 'new')
          """
              .formatted(table));
      main.sql("INSERT INTO %s VALUES (5, 2, 'e')".formatted(table));
    }
    assertThat(main.rows("SELECT id FROM etl.\"eu.shop\".v2 EXCEPT SELECT id FROM v2"))
        .containsExactly("4");

    assertThat(merge(BRANCH, "main"))
        .filteredOn(entry -> entry.name().startsWith("eu.shop."))
        .extracting(MergedEntry::action)
        .containsExactly("replayed", "replayed");

    for (String table : List.of("v2", "v3")) {
      assertThat(main.rows("SELECT * FROM " + table))
          .containsExactly("1 1 a null", "2 1 b seen", "3 2 c null", "4 1 d new", "5 2 e null");
    }
  }

  @Test
  void aViewReadsTheCatalogOfTheSessionThatCreatedIt() {
    Catalog branch = etl.use("reports");
    Catalog main = lake.use("reports");
    main.sql("CREATE SCHEMA reports", "CREATE TABLE orders AS SELECT 1 AS id");
    merge("main", BRANCH);
    branch.sql("INSERT INTO orders VALUES 2", "CREATE VIEW of_etl AS SELECT id FROM orders");
    main.sql("CREATE VIEW etl.reports.of_lake AS SELECT id FROM orders");
    assertThat(branch.rows("SELECT * FROM of_etl")).containsExactly("1", "2");
    assertThat(main.rows("SHOW TABLES")).containsExactly("orders");

    merge(BRANCH, "main");
    branch.sql("INSERT INTO orders VALUES 3");

    assertThat(main.rows("SELECT * FROM of_lake")).containsExactly("1", "2");
    assertThat(main.rows("SELECT * FROM of_etl"))
        .as("the row that was never merged shows on main")
        .containsExactly("1", "2", "3");
  }

  @Test
  void aTableAtARevisionNeedsACatalogOfItsOwn() throws IOException {
    Catalog main = lake.use("pinned");
    main.sql("CREATE SCHEMA pinned", "CREATE TABLE orders AS SELECT 1 AS id");
    Map<String, String> file = Trino.documented(CATALOG_FILE, "A warehouse on local disk");
    Catalog past = trino.connect("past", server, client.commit("main").id(), file).use("pinned");
    main.sql("INSERT INTO orders VALUES 2");

    assertThatThrownBy(() -> main.sql("SELECT * FROM \"orders@main\""))
        .hasMessageContaining("does not exist");
    assertThat(past.rows("SELECT * FROM orders")).containsExactly("1");
    assertThatThrownBy(() -> past.sql("INSERT INTO orders VALUES 3"))
        .hasStackTraceContaining("read-only");
    assertThat(main.rows("SELECT * FROM orders")).containsExactly("1", "2");
  }

  @Test
  void aFailedCreateTableAsLeavesAnEmptyTable() {
    Catalog branch = etl.use("failed");
    branch.sql("CREATE SCHEMA failed", "CREATE TABLE zeros AS SELECT 0 AS n");

    assertThatThrownBy(() -> branch.sql("CREATE TABLE orders AS SELECT 1 / n AS id FROM zeros"))
        .hasMessageContaining("Division by zero");

    assertThat(branch.rows("SELECT count(*) FROM orders")).containsExactly("0");
  }

  @Test
  void maintenanceOnABranchLeavesMainsFiles() {
    Catalog branch = etl.use("tidy");
    Catalog main = lake.use("tidy");
    main.sql(
        "CREATE SCHEMA tidy",
        "CREATE TABLE orders AS SELECT 1 AS id",
        "INSERT INTO orders VALUES 2");
    merge("main", BRANCH);

    branch.sql("ALTER TABLE orders EXECUTE optimize");
    String files = "SELECT \"$path\" FROM orders";
    assertThat(branch.rows(files)).hasSize(2).doesNotContainAnyElementsOf(main.rows(files));
    assertThatThrownBy(() -> branch.sql("ALTER TABLE orders EXECUTE expire_snapshots"))
        .hasMessageContaining("GC is disabled");
    assertThatThrownBy(() -> branch.sql("ALTER TABLE orders EXECUTE remove_orphan_files"))
        .hasMessageContaining("shorter than the minimum retention");
    branch.sql("CREATE OR REPLACE TABLE orders AS SELECT 3 AS id", "DROP SCHEMA tidy CASCADE");

    assertThat(rowsOnServer(client, "main", "tidy.orders")).containsExactly("1", "2");
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void onlyVendedCredentialsStopOrphanRemovalFromBreakingMain() throws IOException {
    Programs.require("weed");
    S3Server store = s3.join();
    try (MoraineServer secured =
        Secured.withTokens(MoraineServer.builder(folder.resolve("on-s3")))
            .warehouse(store, "warehouse")
            .flags("--storage-access", "vended-credentials", "--sts-role", S3Server.ROLE)
            .start()) {
      MoraineClient admin = Secured.admin(secured);
      admin.createBranch(BRANCH, "main");
      Map<String, String> file =
          Trino.documented(CATALOG_FILE, "A warehouse on S3", "A server with --auth");
      file.replace(
          "iceberg.rest-catalog.oauth2.token", Secured.token(secured, "trino", "write " + BRANCH));
      file.put("s3.endpoint", store.endpoint().toString());
      file.put("s3.path-style-access", "true");
      Map<String, String> withKeys = new HashMap<>(file);
      withKeys.put("s3.aws-access-key", store.credentials().get("s3.access-key-id"));
      withKeys.put("s3.aws-secret-key", store.credentials().get("s3.secret-access-key"));
      file.putAll(Trino.documented("A server with --storage-access vended-credentials"));
      Catalog vended = trino.connect("vended", secured, BRANCH, file).use("sales");
      Catalog keyed = trino.connect("keyed", secured, BRANCH, withKeys).use("sales");

      vended.sql("CREATE SCHEMA sales", "CREATE TABLE orders AS SELECT 1 AS id");
      String beforeSecondRow = admin.commit(BRANCH).id();
      keyed.sql("INSERT INTO orders VALUES 2");
      admin.merge(MergeRequest.of(BRANCH, "main"));
      // The second row's files are now on main alone.
      admin.deleteRef(RefType.BRANCH, BRANCH);
      admin.createBranch(BRANCH, beforeSecondRow);
      assertThat(vended.rows("SELECT * FROM orders")).containsExactly("1");

      assertThatThrownBy(() -> vended.set(MIN_RETENTION, "0s").sql(REMOVE_ORPHANS))
          .hasMessageContaining("Failed removing orphan files");
      assertThat(rowsOnServer(admin, "main", "sales.orders")).containsExactly("1", "2");

      keyed.set(MIN_RETENTION, "0s").sql(REMOVE_ORPHANS);
      assertThatThrownBy(() -> rowsOnServer(admin, "main", "sales.orders"))
          .as("the damage that docs/engines.md warns of")
          .hasMessageContaining("Cannot read the manifest list");
    }
  }

  private static List<MergedEntry> merge(String source, String target) {
    return client.merge(MergeRequest.of(source, target)).entries();
  }

  private static List<String> rowsOnServer(MoraineClient reader, String revision, String table) {
    return reader.rows(RowPreviewRequest.of(revision, table), 100).rows().stream()
        .map(row -> String.join(" ", row.stream().map(String::valueOf).toList()))
        .sorted()
        .toList();
  }
}
