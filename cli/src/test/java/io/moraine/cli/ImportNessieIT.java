package io.moraine.cli;

import static io.moraine.cli.ParquetRows.append;
import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.client.MoraineClient;
import io.moraine.client.api.Entry;
import io.moraine.client.api.PageRequest;
import io.moraine.client.api.Ref;
import io.moraine.client.api.ResetRequest;
import io.moraine.format.storage.EngineFileIO;
import io.moraine.testkit.Exit;
import io.moraine.testkit.MoraineServer;
import io.moraine.testkit.NessieServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.nessie.NessieCatalog;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.projectnessie.client.NessieClientBuilder;
import org.projectnessie.client.api.NessieApiV2;
import org.projectnessie.model.Branch;
import org.projectnessie.model.Reference;
import org.projectnessie.model.Tag;

/** {@code import nessie}, from a real server that Iceberg's {@code NessieCatalog} writes to. */
class ImportNessieIT {
  private static final Schema SCHEMA =
      new Schema(Types.NestedField.optional(1, "id", Types.LongType.get()));

  private static MoraineServer server;
  private static NessieServer nessie;
  private static NessieApiV2 api;
  private static Path warehouse;
  private static String start;
  private static String nessieStart;

  private final List<NessieCatalog> opened = new ArrayList<>();
  private Shell shell;
  private String command;

  @BeforeAll
  static void startServers(@TempDir Path root) throws IOException {
    nessie = NessieServer.launch();
    warehouse = Files.createDirectory(root.resolve("nessie"));
    server =
        MoraineServer.builder(root.resolve("data"))
            .flags("--allow-location", warehouse.toString())
            .start();
    start = server.client().commit("main").id();
    api =
        NessieClientBuilder.createClientBuilder(null, null)
            .withUri(nessie.url())
            .build(NessieApiV2.class);
    nessieStart = api.getDefaultBranch().getHash();
  }

  @AfterAll
  static void stopServers() {
    Stream.ofNullable(api).forEach(NessieApiV2::close);
    Stream.ofNullable(server).forEach(MoraineServer::close);
    Stream.ofNullable(nessie).forEach(NessieServer::close);
  }

  @BeforeEach
  void connect(@TempDir Path state) {
    shell = new Shell(server.url(), state);
    command = "import nessie " + nessie.url();
    on("main").createNamespace(Namespace.of("db"), Map.of("owner", "finance"));
  }

  @AfterEach
  void returnToTheStart() throws IOException {
    for (NessieCatalog catalog : opened) {
      catalog.close();
    }
    for (Reference ref : api.getAllReferences().get().getReferences()) {
      if (ref.getName().equals("main")) {
        api.assignReference().reference(ref).assignTo(Branch.of("main", nessieStart)).assign();
      } else {
        api.deleteReference().reference(ref).delete();
      }
    }
    server.client().reset(ResetRequest.of("main", start));
    refs().stream()
        .filter(ref -> !ref.name().equals("main"))
        .forEach(ref -> server.client().deleteRef(ref.type(), ref.name()));
  }

  @Test
  void branchesArriveWithTheirAncestryAndMergeInsideATable() throws IOException {
    create("main", "orders", 1);
    create("main", "old", 1);
    create("main", "gone", 1);
    api.createReference().sourceRefName("main").reference(Tag.of("v1", head("main"))).create();
    write("main", "orders", 2);
    branch("etl/daily", "main");
    write("main", "orders", 3);
    write("etl/daily", "orders", 4);
    on("etl/daily").renameTable(name("old"), name("renamed"));
    on("etl/daily").dropTable(name("gone"), false);
    on("etl/daily")
        .buildView(name("recent"))
        .withSchema(SCHEMA)
        .withDefaultNamespace(Namespace.of("db"))
        .withQuery("spark", "select 1")
        .create();
    Map<Path, Integer> files = FileTree.of(warehouse);

    shell.run(command + " --dry-run");
    assertThat(refs()).extracting(Ref::commit).containsExactly(start);
    shell.run(command);
    shell.run(command);

    assertThat(shell.transcript())
        .isEqualTo(
            """
            $ moraine import nessie <url>/api/v2 --dry-run
            Would import 4 commits from <url>/api/v2
              merged   branch  main
              created  branch  etl/daily
              created  tag     v1
            $ moraine import nessie <url>/api/v2
            Imported 4 commits from <url>/api/v2
              merged   branch  main       <c1>
              created  branch  etl/daily  <c2>
              created  tag     v1         <c3>
            hint: These tables read the source's files. Turn off its snapshot expiry and garbage collection.
            $ moraine import nessie <url>/api/v2
            Nothing new in <url>/api/v2
            """);
    assertThat(server.client().commit("main~1").id()).isEqualTo(start);
    assertThat(refs()).extracting(Ref::name).containsExactly("etl/daily", "main", "v1");
    assertThat(ids("v1", "orders")).containsExactly(1);
    assertThat(ids("main", "orders")).containsExactly(1, 2, 3);
    assertThat(ids("etl/daily", "orders")).containsExactly(1, 2, 4);
    try (Engine main = new Engine(server, "main")) {
      assertThat(main.table("db.orders").history())
          .isEqualTo(on("main").loadTable(name("orders")).history());
    }

    succeeds("merge etl/daily --into main");
    assertThat(ids("main", "orders")).containsExactly(1, 2, 3, 4);
    assertThat(names("main"))
        .containsExactlyInAnyOrder("db", "db.orders", "db.recent", "db.renamed");

    succeeds("gc --retain 0 --grace 0");
    assertThat(succeeds(command)).startsWith("Nothing new");
    assertThat(FileTree.of(warehouse)).isEqualTo(files);
    write("main", "orders", 5);
    assertThat(shell.run(command).err()).contains("of an earlier import is past retention");
  }

  @Test
  void aLaterRunFollowsNessieAndKeepsWhatWasWrittenHere() throws IOException {
    create("main", "a", 1);
    create("main", "b", 1);
    create("main", "c", 1);
    branch("left", "main");
    branch("right", "main");
    write("left", "a", 2);
    write("right", "b", 2);
    succeeds(command);
    try (Engine main = new Engine(server, "main")) {
      append(main.table("db.a"), 10L);
    }

    // main - left -- merged - merged
    //     \                  /
    //      right ------------ right
    write("main", "c", 2);
    merge("left", "main");
    merge("right", "main");
    write("right", "b", 3);
    branch("late", "main");
    write("late", "c", 3);

    assertThat(succeeds(command))
        .containsPattern("merged +branch +main")
        .containsPattern("moved +branch +right")
        .containsPattern("created +branch +late")
        .doesNotContain("left");
    assertThat(ids("main", "a")).containsExactly(1, 2, 10);
    assertThat(ids("main", "b")).containsExactly(1, 2);
    for (String branch : List.of("left", "right", "late")) {
      succeeds("merge " + branch + " --into main");
    }
    assertThat(ids("main", "a")).containsExactly(1, 2, 10);
    assertThat(ids("main", "b")).containsExactly(1, 2, 3);
    assertThat(ids("main", "c")).containsExactly(1, 2, 3);

    succeeds("table drop db.a");
    write("main", "a", 5);
    Exit held = shell.run(command);
    assertThat(held.code()).isEqualTo(3);
    String waiting =
        refs().stream()
            .map(Ref::name)
            .filter(name -> name.startsWith("import/"))
            .findFirst()
            .orElseThrow();
    assertThat(held.err()).contains("moraine merge " + waiting + " --into main");
    succeeds("merge " + waiting + " --into main --theirs db.a");
    assertThat(ids("main", "a")).containsExactly(1, 2, 5);
    assertThat(succeeds(command)).startsWith("Nothing new");
  }

  @Test
  void anUnreadableTableIsNeverShownInAnOlderVersionAndIsTriedAgain() throws IOException {
    create("main", "orders", 1);
    create("main", "fine", 1);
    branch("dev", "main");
    Path data = Path.of(write("dev", "orders", 2).location());
    Path hidden = Files.move(data, warehouse.resolve("hidden"));

    assertThat(shell.run(command).err())
        .contains("table db.orders@dev: Cannot read")
        .doesNotContain("@main");
    assertThat(refs()).extracting(Ref::commit).containsExactly(start);
    succeeds(command + " --skip-unreadable");
    assertThat(names("dev")).containsExactly("db", "db.fine");
    assertThat(shell.run(command).code()).isEqualTo(1);

    Files.move(hidden, data);
    succeeds(command);
    assertThat(ids("dev", "orders")).containsExactly(1, 2);
    assertThat(ids("main", "orders")).containsExactly(1);
  }

  @Test
  void whatIsHereUnderTheSameNameIsLeftAlone() throws IOException {
    create("main", "orders", 1);
    branch("dev", "main");
    succeeds("table create db.orders", "id long");
    succeeds("branch dev");
    assertThat(shell.run(command + " --skip-unreadable").err())
        .contains("table db.orders: Nessie and main both have that name");

    succeeds("table rename db.orders db.own");
    assertThat(shell.run(command).err())
        .contains("branch dev: Another branch or tag has that name here", "--prefix");
    succeeds(command + " --prefix nessie/");
    assertThat(ids("nessie/dev", "orders")).containsExactly(1);
    assertThat(ids("dev", "orders")).isEmpty();
    assertThat(names("main")).containsExactly("db", "db.orders", "db.own");
    assertThat(names("nessie/dev")).containsExactly("db", "db.orders");

    create("main", "own", 2);
    assertThat(shell.run(command + " --prefix nessie/").code()).isEqualTo(3);
    assertThat(ids("main", "own")).isEmpty();
  }

  @Test
  void aRebasedCommitDoesNotPassForNessies() throws IOException {
    create("main", "a", 1);
    create("main", "b", 1);
    branch("dev", "main");
    write("dev", "b", 2);
    succeeds(command);
    try (Engine main = new Engine(server, "main")) {
      append(main.table("db.a"), 10L);
    }
    succeeds("rebase main --ref dev");
    write("dev", "a", 2);

    succeeds(command);
    succeeds("merge dev --into main");

    assertThat(ids("main", "a")).containsExactly(1, 2, 10);
    assertThat(ids("main", "b")).containsExactly(1, 2);
  }

  private NessieCatalog on(String branch) {
    var catalog = new NessieCatalog();
    catalog.initialize(
        "nessie",
        Map.of(
            "uri",
            nessie.url().toString(),
            "ref",
            branch,
            "warehouse",
            warehouse.toString(),
            "io-impl",
            EngineFileIO.class.getName()));
    opened.add(catalog);
    return catalog;
  }

  private static TableIdentifier name(String table) {
    return TableIdentifier.of("db", table);
  }

  private void create(String branch, String table, long id) {
    append(on(branch).createTable(name(table), SCHEMA), id);
  }

  private DataFile write(String branch, String table, long id) {
    return append(on(branch).loadTable(name(table)), id);
  }

  private static String head(String ref) throws IOException {
    return api.getReference().refName(ref).get().getHash();
  }

  private static void branch(String name, String from) throws IOException {
    api.createReference().sourceRefName(from).reference(Branch.of(name, head(from))).create();
  }

  private static void merge(String from, String into) throws IOException {
    api.mergeRefIntoBranch()
        .fromRefName(from)
        .fromHash(head(from))
        .branchName(into)
        .hash(head(into))
        .merge();
  }

  private static List<Ref> refs() {
    return MoraineClient.<Ref>all(server.client()::refs).toList();
  }

  private static List<String> names(String revision) {
    return server.client().entries(revision, PageRequest.first(100)).items().stream()
        .map(Entry::name)
        .toList();
  }

  private List<Integer> ids(String revision, String table) {
    return succeeds("cat db." + table + " --format csv --ref " + revision)
        .lines()
        .skip(1)
        .map(Integer::valueOf)
        .sorted()
        .toList();
  }

  private String succeeds(String line, String... more) {
    Exit exit = shell.run(line, more);
    assertThat(exit.code()).as(exit.err()).isZero();
    return exit.out();
  }
}
