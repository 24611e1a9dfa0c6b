package io.moraine.cli;

import static io.moraine.cli.DeltaCommits.field;
import static io.moraine.cli.DeltaCommits.metadata;
import static io.moraine.cli.DeltaCommits.protocol;
import static io.moraine.cli.DeltaCommits.struct;
import static io.moraine.cli.DeltaCommits.with;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** {@code moraine import delta}. Tables that Delta itself wrote are in {@code wap-examples}. */
class ImportDeltaIT {
  private static final String DELTA = "delta";
  private static final Map<String, String> NONE = Map.of();
  private static final Map<String, String> BY_NAME = Map.of("delta.columnMapping.mode", "name");
  private static final Map<String, String> BY_ID = Map.of("delta.columnMapping.mode", "id");

  @RegisterExtension final ImportLake lake = new ImportLake();
  private DeltaCommits log;

  @BeforeEach
  void openLog() {
    log = new DeltaCommits(lake.source);
  }

  @Test
  void followsALogThroughCheckpointsAndRewrites() throws IOException {
    Map<?, ?> id = with(field("id", "integer"), "nullable", false);
    List<String> partitionBy = List.of("city", "at");
    Map<String, String> odd = Map.of("city", "a/b 100%+ë", "at", "2026-01-02T03:04:05.000006Z");
    Path first = lake.parquet("city=a%2Fb 100%25+/one", "select 1 as id");
    Path second = lake.parquet("x/two", "select 2 as id");
    Path dead = lake.parquet("dead", "select 99 as id");
    Map<String, String> rules = Map.of("delta.constraints.positive", "id > 0");
    log.commit(
        protocol("typeWidening"),
        metadata(rules, partitionBy, id, field("city", "string"), field("at", "timestamp")),
        log.add(first, odd),
        log.add(dead, odd));
    log.commit(log.remove(dead));
    log.checkpoint();
    log.commit(log.add(second, Map.of("city", "")));

    assertThat(lake.imported(DELTA)).contains("2 rows of version 2", "the constraint positive");

    assertThat(lake.run("describe a.t")).containsPattern("id +int +(required|not null)");
    assertThat(lake.rows())
        .containsExactly("id,city,at", "1,a/b 100%+ë,2026-01-02T03:04:05.000006Z", "2,,");
    log.commit(Map.of("commitInfo", Map.of()));
    lake.assertUpToDate(DELTA);

    lake.load("id,city\n50,mine\n");
    Path rewritten = lake.parquet("three", "select unnest([2, 5000000000]) as id, 'n' as note");
    log.commit(
        metadata(
            NONE,
            partitionBy,
            field("id", "long"),
            field("city", "string"),
            field("at", "timestamp"),
            field("note", "string")),
        log.remove(second),
        log.add(rewritten, Map.of("city", "z", "at", "2026-01-02 03:00:00")));
    assertThat(lake.refusal(DELTA)).contains("names no time zone");
    assertThat(lake.imported(DELTA, "--timezone", "+01:00")).contains("and removed 1 row");
    assertThat(lake.rows())
        .containsExactly(
            "id,city,at,note",
            "1,a/b 100%+ë,2026-01-02T03:04:05.000006Z,",
            "2,z,2026-01-02T02:00:00Z,n",
            "50,mine,,",
            "5000000000,z,2026-01-02T02:00:00Z,n");

    lake.compact();
    lake.assertUpToDate(DELTA);
    log.commit(log.remove(first), log.add(lake.parquet("optimized", "select 1 as id"), odd));
    assertThat(lake.refusal(DELTA, "--skip-unreadable"))
        .contains("/one: the source has removed it, and the table has rewritten or deleted it");
  }

  @Test
  void aDroppedColumnStaysHiddenFromOneThatTakesItsName() throws IOException {
    Path old = lake.parquet("old", "select 1 as id, 'secret' as note, {'x': 5} as s");
    Path mapped =
        lake.parquet(
            "mapped",
            "select 2 as id, 'secret' as \"col-gone\", 'new' as \"col-6\"",
            "FIELD_IDS {id: 1, \"col-gone\": 5, \"col-6\": 6}");
    Map<?, ?> nested = field("s", struct(field("renamed", "integer", 4, "x")), 3, "s");
    Map<?, ?> part = field("part", "integer", 7, "col-7");
    log.commit(
        protocol("columnMapping"),
        metadata(
            BY_NAME,
            List.of("part"),
            field("key", "integer", 1, "id"),
            nested,
            field("note", "string", 6, "col-6"),
            part),
        log.add(old, Map.of("col-7", "1")),
        log.add(mapped, Map.of("col-7", "2")));

    lake.imported(DELTA);

    assertThat(lake.rows())
        .containsExactly("key,s,note,part", "1,\"{\"\"renamed\"\":5}\",,1", "2,,new,2");
    lake.run("table alter a.t --rename key=ours");
    log.commit(
        metadata(
            BY_NAME,
            List.of("day"),
            field("key", "integer", 1, "id"),
            field("theirs", "string", 6, "col-6"),
            with(part, "name", "day"),
            field("s", "string", 8, "col-8")));
    assertThat(lake.imported(DELTA)).containsPattern("s +is now dropped");
    lake.run("table alter a.t --add", "extra string");
    assertThat(lake.rows()).containsExactly("ours,theirs,day,s,extra", "1,,1,,", "2,new,2,,");
    lake.assertUpToDate(DELTA);
    log.commit(
        metadata(
            BY_NAME,
            List.of("part"),
            field("key", "integer", 1, "id"),
            part,
            field("late", "string", 9, "col-9")));
    assertThat(lake.refusal(DELTA)).contains("the field id 9 would stand for both extra and late");
  }

  @Test
  void storedNamesStayWithTheirColumns() throws IOException {
    Path old = lake.parquet("old", "select 'A' a, 'B' b, {'x': 1, 'y': 2} s, 'secret' gone");
    Map<?, ?> b = field("b", "string", 1, "a");
    Map<?, ?> a = field("a", "string", 2, "b");
    Map<?, ?> s = field("s", struct(field("y", "integer", 4, "x")), 3, "s");
    log.commit(
        protocol("columnMapping"), metadata(BY_NAME, List.of(), b, a, s), log.add(old, NONE));
    lake.imported(DELTA);

    try (RESTCatalog catalog = lake.catalog()) {
      catalog
          .loadTable(TableIdentifier.of("a", "t"))
          .updateSchema()
          .updateColumnDoc("a", "was b")
          .updateColumnDoc("b", "was a")
          .updateColumn("s.y", Types.LongType.get())
          .addColumn("gone", Types.StringType.get())
          .commit();
    }

    assertThat(lake.rows()).containsExactly("b,a,s,gone", "A,B,\"{\"\"y\"\":1}\",");
    lake.assertUpToDate(DELTA);
    String moved = "schema.name-mapping.default=[{\"field-id\":1,\"names\":[\"b\"]}]";
    assertThat(lake.shell.run("table alter a.t --property", moved).err())
        .contains("none can be moved or removed");
    log.commit(metadata(NONE, List.of(), field("b", "string"), field("a", "string")));
    assertThat(lake.refusal(DELTA)).contains("has removed its column mapping");
    log.commit(metadata(NONE, List.of(), field("other", "string")));
    assertThat(lake.refusal(DELTA)).contains("has replaced all of its columns");
  }

  @Test
  void deltasOwnColumnsTakeNoFieldId() throws IOException {
    Path file = lake.parquet("updated", "select 1 as c1, 'x' as _change_type", "FIELD_IDS {c1: 1}");
    Map<?, ?> id = field("id", "integer", 1, "c1");
    log.commit(protocol("columnMapping"), metadata(BY_NAME, List.of(), id), log.add(file, NONE));
    lake.imported(DELTA);

    log.commit(metadata(BY_NAME, List.of(), id, field("note", "string", 2, "c2")));
    lake.imported(DELTA);

    assertThat(lake.rows()).containsExactly("id,note", "1,");
  }

  @Test
  void inIdModeOnlyIdsCount() throws IOException {
    Path swapped =
        lake.parquet("swapped", "select 'B' a, 'A' b, 'gone' c", "FIELD_IDS {a: 2, b: 1, c: 4}");
    Path bare = lake.parquet("bare", "select 'x' as a");
    Path list = lake.parquet("list", "select [1] as l", "FIELD_IDS {l: 3}");
    Map<?, ?> array = Map.of("type", "array", "elementType", "integer", "containsNull", true);
    log.commit(
        protocol("columnMapping"),
        metadata(
            BY_ID,
            List.of(),
            field("first", "string", 1, "a"),
            field("second", "string", 2, "b"),
            field("l", array, 3, "l")),
        log.add(swapped, NONE),
        log.add(bare, NONE),
        log.add(list, NONE));

    assertThat(lake.refusal(DELTA))
        .contains("bare: it has no field ids", "list: it has field ids, but none for l.element");
    log.commit(log.remove(bare), log.remove(list));
    lake.imported(DELTA);
    lake.run("table alter a.t --add", "extra string");

    assertThat(lake.rows()).containsExactly("first,second,l,extra", "A,B,,");
  }

  @Test
  void deletionVectorsBecomeDeleteFiles() throws IOException {
    Path file = lake.parquet("rows", "select range::int as id from range(5)");
    log.commit(
        protocol("deletionVectors"),
        metadata(NONE, List.of(), field("id", "integer")),
        log.add(file, NONE, 1));
    assertThat(lake.imported(DELTA)).contains("Imported 4 rows");
    assertThat(lake.rows()).containsExactly("id", "0", "2", "3", "4");
    lake.assertUpToDate(DELTA);

    lake.run("branch beside");
    lake.load("id\n50\n", "--ref", "beside");
    log.commit(log.remove(file, 1), log.add(file, NONE, 1, 3));
    lake.imported(DELTA);
    assertThat(lake.run("diff --table a.t --rows --stat", lake.branch + "~1", lake.branch))
        .isEqualTo("a.t  1 row removed\n");
    lake.run("merge beside --into", lake.branch);
    assertThat(lake.rows()).containsExactly("id", "0", "2", "4", "50");

    lake.run("table alter a.t --property format-version=3");
    log.commit(log.remove(file, 1, 3), log.add(file, NONE, 0));
    lake.imported(DELTA);
    assertThat(lake.rows()).containsExactly("id", "1", "2", "3", "4", "50");

    log.commit(log.remove(file, 0), log.add(file, NONE, 0, 5));
    assertThat(lake.refusal(DELTA, "--skip-unreadable"))
        .contains("rows: its deletion vector does not fit it");
    log.commit(log.remove(file, 0, 5));
    lake.imported(DELTA);
    assertThat(lake.rows()).containsExactly("id", "50");

    log.commit(log.add(file, NONE, 4));
    lake.imported(DELTA);
    lake.compact();
    log.commit(log.remove(file, 4), log.add(file, NONE, 3, 4));
    assertThat(lake.refusal(DELTA)).contains("rows: the source has deleted from it, and the table");
    assertThat(lake.rows()).containsExactly("id", "0", "1", "2", "3", "50");
  }

  @Test
  void whatCannotBeCarriedIsRefusedByName(@TempDir Path elsewhere) throws IOException {
    assertThat(lake.refusal(DELTA)).contains("There is no Delta table in");
    Map<?, ?> id = field("id", "double");
    log.commit(protocol("fromTheFuture"), metadata(NONE, List.of(), id));
    assertThat(lake.refusal(DELTA)).contains("fromTheFuture");
    log.commit(protocol("catalogManaged"));
    assertThat(lake.refusal(DELTA)).contains("catalogManaged");
    log.commit(protocol("variantType"), metadata(NONE, List.of(), id, field("v", "variant")));
    assertThat(lake.refusal(DELTA)).contains("The column v is of the type variant");
    Map<?, ?> collation = Map.of("__COLLATIONS", Map.of("c", "spark.UTF8_LCASE"));
    log.commit(metadata(NONE, List.of(), id, with(field("c", "string"), "metadata", collation)));
    assertThat(lake.refusal(DELTA)).contains("The column c has the collation", "UTF8_LCASE");

    Path vacuumed = lake.parquet("vacuumed", "select 1::double as id");
    log.commit(
        metadata(NONE, List.of(), id),
        log.add(lake.parquet("good", "select 2.5::double as id"), NONE),
        log.add(lake.parquet("narrow", "select 3 as id"), NONE),
        log.add(Files.copy(vacuumed, elsewhere.resolve("cloned")), NONE),
        log.add(vacuumed, NONE));
    Files.delete(vacuumed);
    assertThat(lake.refusal(DELTA))
        .contains(
            "narrow: its column id is int, and in the table it is double",
            "cloned: it lies outside the table's folder",
            "vacuumed: there is no such file");
    lake.imported(DELTA, "--skip-unreadable");
    assertThat(lake.rows()).containsExactly("id", "2.5");

    log.commit(metadata(Map.of("id", "second"), List.of(), id));
    assertThat(lake.refusal(DELTA)).contains("was deleted and made again");
    Files.writeString(log.commitFile(5), "{\"add\": ");
    assertThat(lake.refusal(DELTA)).contains("Cannot read the Delta table in");
    Files.writeString(log.commitFile(5), "\n");
    assertThat(lake.refusal(DELTA)).contains("05.json: a commit has a line that is blank");
    Files.delete(log.commitFile(3));
    assertThat(lake.refusal(DELTA)).contains("Cannot read the Delta table in", "contiguous");
  }
}
