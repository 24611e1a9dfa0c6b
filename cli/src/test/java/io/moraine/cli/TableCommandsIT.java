package io.moraine.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.format.ddl.Alteration;
import io.moraine.format.ddl.TableEdit;
import io.moraine.format.storage.EngineFileIO;
import io.moraine.testkit.MoraineServer;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.TableCommit;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.rest.RESTCatalog;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code moraine table}, with the rows read back by Iceberg's own reader. */
@ExtendWith(LentServers.class)
class TableCommandsIT {
  private static final LocalDate MAY_1 = LocalDate.of(2026, 5, 1);

  private static MoraineServer server;
  private static String start;

  private Shell shell;
  private Engine main;

  @BeforeAll
  static void borrowServer(MoraineServer lent) {
    server = lent;
    start = server.client().commit("main").id();
  }

  @BeforeEach
  void connect(@TempDir Path state) {
    shell = new Shell(server.url(), state);
    main = new Engine(server, "main");
  }

  @AfterEach
  void returnToTheStart() throws IOException {
    main.close();
    LentServers.reset(server, start);
  }

  @Test
  void aTableFromCreateToDrop() {
    shell.run(
        "table create shop.eu.orders --key id --partition-by month(ts) --property owner=ines",
        "--sort-by",
        "ts desc",
        "id bigint, qty int not null comment 'Pieces, in all'",
        "ts timestamp with time zone, address struct<city: varchar(40)>");
    shell.run("table create shop.eu.orders --if-not-exists", "id long");
    shell.run(
        "table alter shop.eu.orders --rename qty=quantity --widen quantity=long --unset owner",
        "--add",
        "address.zip string first",
        "--partition-by",
        "day(ts), bucket(8, id)");
    shell.run("table alter shop.eu.orders --widen quantity=long");
    shell.run("table create shop.next --like shop.eu.orders --sort-by none");
    shell.run("describe shop.next");
    shell.run("table clone shop.eu.orders@main~2 lab.orders -m", "Try größe");
    shell.run("table rename lab.orders archive.orders");
    main.createView("shop.recent", "select 1");
    shell.run("table rename shop.recent shop.latest");
    shell.run("table clone shop.latest shop.copy");
    shell.run("table drop shop.latest");
    shell.run("table drop shop.latest --if-exists --json");
    String hint = shell.run("table drop shop.next").err();
    shell.run(hint.substring(hint.indexOf("restore")).strip());
    shell.run("tables");

    Transcripts.check("table", shell.transcript());
  }

  @Test
  void refusalsNameTheCauseAndCommitNothing() throws IOException {
    shell.succeed(
        "table create s.t --key id --sort-by n", "id long, n int, x int, a struct<b: int>, c int");
    DataFile file = ParquetRows.append(main.table("s.t"), 1L, 1, 1, null, 1);
    ParquetRows.deleteWhere(main.table("s.t"), "c", 7);
    shell.succeed("table alter s.t --partition-by bucket(4,x) --add", "late int");
    String head = server.client().commit("main").id();
    shell.transcript();

    shell.run("table create orders", "id long");
    shell.run("table create s.t", "id long");
    shell.run("table create s.u");
    shell.run("table create s.u", "id lnog");
    shell.run("table create s.u", "id long, ID int");
    shell.run("table create s.u", "id long default 1");
    shell.run("table create s.u", "v variant");
    shell.run("table create s.u --property write.target-file-size-bytes=1MB", "id long");
    shell.run("table create s.u --property gc.enabled=true", "id long");
    shell.run("table alter s.t");
    shell.run("table alter s.tt --drop n");
    shell.run("table alter s.t@main --drop n");
    shell.run("table alter s.t --drop n --ref main~1");
    for (String edit :
        List.of(
            "--drop nope",
            "--drop id",
            "--drop n",
            "--drop x",
            "--drop c",
            "--drop a.b",
            "--optional id",
            "--required a.b",
            "--required a",
            "--key late",
            "--widen id=int",
            "--rename n=ID",
            "--rename n=x_bucket",
            "--rename a.b=a.c",
            "--rename n",
            "--move n",
            "--default n=1",
            "--property format-version=1",
            "--property uuid=1",
            "--unset nope")) {
      shell.run("table alter s.t " + edit);
    }
    shell.run("table alter s.t --comment n=fine --add", "m int not null");
    shell.run("table alter s.t --add", "n.m int");
    shell.run("table alter s.t --move", "a.b after id");
    shell.run("table rename s.t s.t");
    shell.run("table clone s.t s.t");
    shell.run("table drop s.tt");

    assertThat(shell.run("table alter s.t --required a.b").err()).contains(file.location());
    Transcripts.check("table-refusals", shell.transcript());
    assertThat(server.client().commit("main").id()).isEqualTo(head);
  }

  @Test
  void rowsReadRightlyAfterEachEdit() {
    shell.succeed(
        "table create s.t", "id int, price decimal(5,2), old string, a struct<x: int, y: float>");
    ParquetRows.append(main.table("s.t"), 1, new BigDecimal("2.50"), "gone", List.of(3, 0.5f));

    assertThat(
            alter("--widen", "id=long", "--widen", "price=decimal(20,2)", "--widen", "a.y=double"))
        .containsExactly("id=1 price=2.50 old=gone a=(x=3 y=0.5)");
    assertThat(alter("--drop", "old", "--add", "old string first, a.z int before y"))
        .containsExactly("old=null id=1 price=2.50 a=(x=3 z=null y=0.5)");
    assertThat(alter("--rename", "id=tmp", "--rename", "price=id", "--rename", "tmp=price"))
        .containsExactly("old=null price=1 id=2.50 a=(x=3 z=null y=0.5)");
    assertThat(alter("--move", "old last", "--move", "a.x after y", "--drop", "a.z, ID"))
        .containsExactly("price=1 a=(y=0.5 x=3) old=null");
    assertThat(alter("--key", "price", "--key", "a.x", "--rename", "a=b c", "--drop", "old"))
        .containsExactly("price=1 b c=(y=0.5 x=3)");
    assertThat(main.table("s.t").schema().identifierFieldNames()).containsOnly("price", "b c.x");
    assertThat(alter("--property", "format-version=3", "--add", "n int not null default 7"))
        .containsExactly("price=1 b c=(y=0.5 x=3) n=7");
    assertThat(alter("--default", "n=8", "--key", "none", "--optional", "price"))
        .containsExactly("price=1 b c=(y=0.5 x=3) n=7");

    Table table = main.table("s.t");
    assertThat(table.schema().findField("n").writeDefault()).isEqualTo(8);
    assertThat(table.schema().findField("price").isOptional()).isTrue();
    assertThat(table.schemas()).as("one for each command").hasSize(8);
    alter("--drop-default", "n");
    assertThat(main.table("s.t").schema().findField("n").writeDefault()).isNull();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void partitioningComesAndGoes(int version) {
    shell.succeed(
        "table create s.t --partition-by d --property format-version=" + version, "id int, d date");
    List<String> expected = new ArrayList<>();
    for (String terms :
        List.of("bucket(2, id), month(d)", "none", "d", "bucket(4, id)", "bucket(2, id)", "id")) {
      ParquetRows.append(main.table("s.t"), expected.size(), MAY_1);
      expected.add("id=" + expected.size() + " d=2026-05-01");

      assertThat(alter("--partition-by", terms)).isEqualTo(expected);
      assertThat(String.join(", ", server.client().describe("main", "s.t").partitioning()))
          .isEqualTo(terms.replace("none", ""));
    }
    assertThat(shell.run("table alter s.t --drop d").err())
        .contains(version == 1 ? "format v1 keeps" : "files are still partitioned by it");
  }

  @Test
  void aFormerPartitionColumnGoesOnceItsFilesHave() {
    shell.succeed("table create s.t --partition-by month(d) --sort-by d", "id int, d date");
    DataFile old = ParquetRows.append(main.table("s.t"), 1, MAY_1);
    alter("--partition-by", "none");
    Table table = main.table("s.t");
    table.newRewrite().deleteFile(old).addFile(ParquetRows.write(table, 1, MAY_1)).commit();

    assertThat(alter("--sort-by", "id", "--drop", "d")).containsExactly("id=1");
    ParquetRows.append(main.table("s.t"), 2);
    assertThat(ParquetRows.read(main.table("s.t"))).containsExactly("id=1", "id=2");
  }

  @Test
  void nullsOnATablesOwnBranchCountToo() {
    shell.succeed("table create s.t", "id int, n int");
    Table table = main.table("s.t");
    ParquetRows.append(table, 1, 1);
    table.newAppend().appendFile(ParquetRows.write(table, 2, null)).toBranch("audit").commit();

    assertThat(shell.run("table alter s.t --required n").err()).contains("it is null in 1 of");
    assertThat(shell.succeed("table alter s.t --key id").err())
        .contains("not checked for duplicates");
  }

  @Test
  void aNullThatArrivesAfterTheProofFailsTheCommit() throws IOException {
    shell.succeed("table create s.t", "id int");
    TableCommit commit =
        Alteration.of(main.table("s.t"), List.of(new TableEdit(TableEdit.Kind.REQUIRED, "id")))
            .commit(TableIdentifier.parse("s.t"))
            .orElseThrow();
    ParquetRows.append(main.table("s.t"), (Object) null);

    try (var catalog = new RESTCatalog()) {
      catalog.initialize(
          "lake",
          Map.of("uri", server.icebergUrl().toString(), "io-impl", EngineFileIO.class.getName()));
      assertThatThrownBy(() -> catalog.commitTransaction(commit))
          .isInstanceOf(CommitFailedException.class);
    }
  }

  @Test
  void aMappedNameNeverGoesToAnotherColumn() {
    shell.succeed("table create s.t", "id int, a int, b int");
    Table table = main.table("s.t");
    ParquetRows.append(table, 1, 2, 3);
    String mapping = NameMappingParser.toJson(MappingUtil.create(table.schema()));
    table.updateProperties().set(TableProperties.DEFAULT_NAME_MAPPING, mapping).commit();
    alter("--drop", "a", "--rename", "b=c");

    assertThat(shell.run("table alter s.t --add", "a int").err()).contains("name mapping gives a");
    assertThat(shell.run("table alter s.t --rename id=b").err()).contains("name mapping gives b");
    assertThat(alter("--rename", "c=b")).containsExactly("id=1 b=3");
  }

  @Test
  void anAlterOnABranchMergesWithRowsOnMain() {
    shell.succeed("table create s.t", "id int, d date");
    ParquetRows.append(main.table("s.t"), 1, MAY_1);
    shell.succeed("branch etl");
    shell.succeed(
        "table alter s.t --ref etl --widen id=long --rename d=day --partition-by month(day) --add",
        "note string");
    alter("--add", "n int");
    ParquetRows.append(main.table("s.t"), 2, MAY_1, 5);
    shell.succeed("merge etl --into main");

    assertThat(ParquetRows.read(main.table("s.t")))
        .containsExactly(
            "id=1 day=2026-05-01 n=null note=null", "id=2 day=2026-05-01 n=5 note=null");
    assertThat(server.client().describe("main", "s.t").partitioning())
        .containsExactly("month(day)");
  }

  @Test
  void aCloneGoesItsOwnWay() throws IOException {
    shell.succeed("table create s.t", "id int");
    String elsewhere = main.table("s.t").location() + "/elsewhere";
    alter("--property", "write.data.path=" + elsewhere);
    DataFile shared = ParquetRows.append(main.table("s.t"), 1);
    ParquetRows.append(main.table("s.t"), 2);
    shell.succeed("table clone s.t s.copy");
    shell.succeed("branch etl");

    Table source = main.table("s.t");
    Table clone = main.table("s.copy");
    assertThat(clone.uuid()).isNotEqualTo(source.uuid());
    assertThat(clone.history()).isEqualTo(source.history());
    assertThat(((HasTableOperations) clone).operations().current().previousFiles()).isEmpty();
    Path folder = Path.of(URI.create(clone.location()));
    assertThat(folder.toFile().list()).containsExactly("metadata");
    assertThat(ParquetRows.append(clone, 3).location()).startsWith(folder + "/data/");
    assertThat(clone.currentSnapshot().manifestListLocation()).contains(folder.toString());
    try (var etl = new Engine(server, "etl")) {
      etl.table("s.copy").newDelete().deleteFile(shared).commit();
      ParquetRows.append(etl.table("s.t"), 4);
    }
    ParquetRows.append(source, 5);
    shell.succeed("merge etl --into main");

    assertThat(ParquetRows.read(main.table("s.t"))).containsExactly("id=1", "id=2", "id=4", "id=5");
    assertThat(ParquetRows.read(main.table("s.copy"))).containsExactly("id=2", "id=3");
  }

  @Test
  void aCloneOfADroppedTableIsANewTable() {
    shell.succeed("table create s.t", "id int");
    ParquetRows.append(main.table("s.t"), 1);
    UUID dropped = main.table("s.t").uuid();
    shell.succeed("table drop s.t");
    shell.succeed("table clone s.t@HEAD~1 s.t");

    assertThat(main.table("s.t").uuid()).isNotEqualTo(dropped);
    assertThat(ParquetRows.read(main.table("s.t"))).containsExactly("id=1");
  }

  /** Alters {@code s.t} in one commit, and returns its rows. */
  private List<String> alter(String... edits) {
    String before = server.client().commit("main").id();
    shell.succeed("table alter s.t", edits);
    assertThat(server.client().commit("main").parents()).containsExactly(before);
    return ParquetRows.read(main.table("s.t"));
  }
}
