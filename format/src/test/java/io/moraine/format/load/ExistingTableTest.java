package io.moraine.format.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.format.load.LoadRequest.ExtraColumns;
import io.moraine.format.load.LoadRequest.Mode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ExistingTableTest {
  @TempDir Path folder;
  private Loads loads;

  @BeforeEach
  void start() {
    loads = new Loads(folder);
  }

  @Test
  void columnsAreMatchedByNameAndTakeTheTablesTypes() {
    loads.properties = Map.of("format-version", "3");
    loads.create(
        "order_id: int, ok: boolean, code: long, at: timestamptz_ns, day: date, ratio: float, id:"
            + " uuid, raw: binary, m: map<int, date>, v: variant");
    loads
        .table()
        .updateSchema()
        .addColumn("origin", Types.StringType.get(), Literal.of("web"))
        .commit();

    LoadResult result =
        loads.load(
            """
            CODE,Order ID,ok,at,day,ratio,id,raw,m,v
            007,12.0,yes,2026-01-02 03:04:05.123456789,20260304,0.1,123e4567-e89b-12d3-a456-426614174000,AQI=,"{""1"": ""2026-01-02""}","{""k"": [1.50]}"
            """);

    assertThat(loads.rows())
        .containsExactly(
            "12|true|7|2026-01-02T03:04:05.123456789Z|2026-03-04|0.1|123e4567-e89b-12d3-a456-426614174000|AQI=|{'1':'2026-01-02'}|{'k':[1.50]}|web");
    assertThat(result.notes())
        .hasSize(2)
        .anyMatch(note -> note.contains("has no origin"))
        .anyMatch(note -> note.contains("as UTC"));
  }

  @Test
  void newColumnsNeedConsent() {
    loads.create("id: long, items: list<struct<sku: string>>");
    String rows = "{'id': 1, 'items': [{'sku': 'a', 'count': 2}], 'a.b': true}";
    assertThat(loads.refusal(() -> loads.loadJson(rows)))
        .contains("column items.element.count: the table has no such column", "--evolve");

    loads.extra = ExtraColumns.IGNORE;
    loads.loadJson(rows);
    loads.extra = ExtraColumns.ADD;
    loads.loadJson(rows);

    assertThat(loads.rows())
        .containsExactlyInAnyOrder(
            "1|[{'sku':'a','count':null}]|null", "1|[{'sku':'a','count':2}]|true");
    assertThat(loads.refusal("other\n1\n")).contains("has none of the table's columns");
  }

  @Test
  void aKeyIsRequired() {
    loads.key = List.of("id");
    loads.load("id,name\n1,a\n");

    assertThat(loads.table().schema().identifierFieldNames()).containsExactly("id");
    assertThat(loads.refusal("name\nb\n")).contains("has no column id, which the table requires");
    assertThat(loads.refusal("id,name\n2,b\n ,c\n"))
        .startsWith("in.csv, line 3, column id: there is no value");
    assertThat(loads.refusal(() -> loads.loadJson("{'id': 2}\n{'name': 'c'}")))
        .startsWith("in.json, line 2, column id");
  }

  @Test
  void theFlagsOfTheFirstLoadSuitLaterOnesAndOthersAreRefused() {
    loads.partitionBy = List.of("bucket(4, id)");
    loads.sortBy = List.of("id desc");
    loads.types = Map.of("ID", "int");
    loads.properties = Map.of("format-version", "1");
    loads.load("id\n1\n");
    loads.load("id\n2\n");
    assertThat(loads.schema()).isEqualTo("id: int");

    loads.types = Map.of("id", "long");
    assertThat(loads.refusal("id\n3\n")).contains("is int, not long");
    loads.types = Map.of("di", "long");
    assertThat(loads.refusal("id\n3\n")).contains("--type names di");
    loads.partitionBy = List.of("id");
    assertThat(loads.refusal("id\n3\n")).contains("differs from what --partition-by gives");
  }

  @Test
  void anOverwriteOfPartitionsLeavesTheOthers() {
    loads.partitionBy = List.of("month(day)");
    loads.load("day,n\n2026-01-01,1\n2026-02-01,2\n,3\n");
    loads.mode = Mode.OVERWRITE_PARTITIONS;
    loads.load("day,n\n2026-02-09,4\n,5\n");
    assertThat(loads.rows()).containsExactlyInAnyOrder("2026-01-01|1", "2026-02-09|4", "null|5");

    loads.partitionBy = List.of();
    loads.table().updateSpec().addField("n").commit();
    assertThat(loads.refusal("day,n\n2026-02-09,4\n")).contains("files of an earlier partitioning");
  }

  @Test
  void anAppendLandsAfterAnotherWriterEvenWithNewColumns() {
    loads.load("id\n1\n");
    loads.extra = ExtraColumns.ADD;
    beforeTheCommit(() -> loads.load("id\n2\n"));

    loads.load("id,name\n3,c\n");

    assertThat(loads.rows()).containsExactlyInAnyOrder("1|null", "2|null", "3|c");
  }

  @ParameterizedTest
  @EnumSource(names = {"OVERWRITE", "OVERWRITE_PARTITIONS"})
  void anOverwriteNeverRemovesRowsThatCameMeanwhile(Mode mode) {
    loads.partitionBy = List.of("id");
    loads.load("id,name\n1,a\n");
    loads.mode = mode;
    beforeTheCommit(
        () -> {
          loads.mode = Mode.APPEND;
          loads.load("id,name\n1,b\n");
        });

    assertThatThrownBy(() -> loads.load("id,name\n1,c\n"))
        .isInstanceOf(CommitFailedException.class);
    assertThat(loads.rows()).containsExactlyInAnyOrder("1|a", "1|b");
  }

  @Test
  void aLoadFailsIfItsTableIsMadeReplacedOrAlteredMeanwhile() {
    beforeTheCommit(() -> loads.create("id: long"));
    assertThatThrownBy(() -> loads.load("id\n1\n")).hasMessageContaining("created during");

    beforeTheCommit(
        () -> {
          loads.catalog.dropTable(Loads.NAME);
          loads.create("id: long");
        });
    assertThatThrownBy(() -> loads.load("id\n1\n")).hasMessageContaining("dropped or renamed");

    beforeTheCommit(
        () ->
            loads
                .table()
                .updateSchema()
                .deleteColumn("id")
                .addColumn("di", Types.LongType.get())
                .commit());
    assertThatThrownBy(() -> loads.load("id\n1\n")).hasMessageContaining("columns changed");
    assertThat(loads.rows()).isEmpty();
  }

  private void beforeTheCommit(Runnable other) {
    AtomicBoolean hasRun = new AtomicBoolean();
    loads.progress =
        (stage, share, rows) -> {
          if (stage == Progress.Stage.COMMITTING && !hasRun.getAndSet(true)) {
            other.run();
          }
        };
  }
}
