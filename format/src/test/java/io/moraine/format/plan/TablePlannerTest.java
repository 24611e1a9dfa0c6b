package io.moraine.format.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.apache.iceberg.expressions.Expressions.alwaysTrue;
import static org.apache.iceberg.expressions.Expressions.and;
import static org.apache.iceberg.expressions.Expressions.equal;
import static org.apache.iceberg.expressions.Expressions.greaterThan;
import static org.apache.iceberg.expressions.Expressions.in;
import static org.apache.iceberg.expressions.Expressions.lessThan;
import static org.apache.iceberg.expressions.Expressions.not;
import static org.apache.iceberg.expressions.Expressions.or;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.moraine.format.rows.DataException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.function.Function;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.Scan;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.ExpressionParser;
import org.apache.iceberg.rest.TableScanResponseParser;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.JsonUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Pages, read by the parser of Iceberg's client, against Iceberg's own planning. */
class TablePlannerTest {
  /** Each of these ends most pages for another reason. */
  private static final List<PageLimits> LIMITS =
      List.of(
          PageLimits.DEFAULT,
          new PageLimits(25, 1 << 20, 32, 100),
          new PageLimits(1000, 700, 32, 100),
          new PageLimits(1000, 1 << 20, 2, 100));

  private ShopTable shops = new ShopTable(2);
  private int pages;

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void pagesAddUpToIcebergsPlan(int version) {
    shops = new ShopTable(version);
    var random = new Random(version);
    List<Long> snapshots = new ArrayList<>();
    for (int step = 0; step < 8; step++) {
      if (step == 5) {
        shops.table.updateSpec().removeField("shop").commit();
      }
      List<DataFile> files = shops.append(random.ints(4, 0, 100).toArray());
      snapshots.add(shops.table.currentSnapshot().snapshotId());
      if (step % 3 == 1) {
        shops.table.newDelete().deleteFile(files.get(1)).commit();
      } else if (version > 1) {
        shops.deleteFrom(files.get(0));
      }
    }

    for (PageLimits limits : LIMITS) {
      for (Expression filter :
          List.of(
              alwaysTrue(),
              and(equal("SHOP", 1), greaterThan("id", 30)),
              or(not(in("shop", 0, 2)), lessThan("Id", 10)))) {
        String common = "'case-sensitive':false,'filter':" + ExpressionParser.toJson(filter);
        TableScan local = shops.table.newScan().caseSensitive(false).filter(filter);
        assertSame(plan(common, limits), local);
        assertSame(
            plan(common + ",'snapshot-id':" + snapshots.get(3), limits),
            local.useSnapshot(snapshots.get(3)));
        assertSame(
            plan(
                common
                    + ",'start-snapshot-id':%d,'end-snapshot-id':%d"
                        .formatted(snapshots.get(1), snapshots.get(6)),
                limits),
            shops
                .table
                .newIncrementalAppendScan()
                .caseSensitive(false)
                .filter(filter)
                .fromSnapshotExclusive(snapshots.get(1))
                .toSnapshot(snapshots.get(6)));
      }
      pages = 0;
      assertThat(plan("", limits)).hasSameSizeAs(shops.table.newScan().planFiles());
      assertThat(pages > 3).isEqualTo(!limits.equals(PageLimits.DEFAULT));
    }
  }

  @Test
  void aTokenHoldsAcrossCommitsUntilItsSnapshotExpires() {
    shops.append(1, 2);
    long planned = shops.table.currentSnapshot().snapshotId();
    PlanToken token =
        planner(PageLimits.DEFAULT).plan(json("'filter':{'type':'eq','term':'shop','value':1}"));
    shops.append(4);
    shops.table.updateSchema().renameColumn("id", "old").commit();

    assertThat(follow(token, PageLimits.DEFAULT)).hasSize(1);

    shops.table.expireSnapshots().expireSnapshotId(planned).commit();
    assertThat(planner(PageLimits.DEFAULT).knows(token)).isFalse();
    shops = new ShopTable(2);
    shops.append(1, 2);
    assertThat(planner(PageLimits.DEFAULT).knows(token)).isFalse();
  }

  @Test
  void aForgedTokenShowsNoMoreThanTheTable() {
    shops.append(1, 2);
    String json =
        new String(
            Base64.getUrlDecoder().decode(planner(PageLimits.DEFAULT).plan(json("")).toString()),
            UTF_8);
    Function<String, Optional<PlanToken>> parse =
        text ->
            PlanToken.parse(Base64.getUrlEncoder().encodeToString(text.getBytes(UTF_8)))
                .filter(planner(PageLimits.DEFAULT)::knows);

    assertThat(follow(parse.apply(json).orElseThrow(), PageLimits.DEFAULT)).hasSize(2);
    assertThat(follow(parse.apply(json.replace("[0,", "[7,")).orElseThrow(), PageLimits.DEFAULT))
        .isEmpty();
    assertThat(
            List.of(
                "",
                "[]",
                json.replace("[0,", "[-1,"),
                json.replace("\"schema\":0", "\"schema\":9"),
                json.replace("\"v\":1", "\"v\":2"),
                json.replace(
                    "\"filter\":true", "\"filter\":{\"type\":\"is-null\",\"term\":\"x\"}")))
        .allMatch(text -> parse.apply(text).isEmpty());
  }

  @Test
  void namesAreThoseOfTheChosenSchema() {
    shops.append(1, 50);
    long old = shops.table.currentSnapshot().snapshotId();
    shops.table.updateSchema().renameColumn("id", "number").commit();
    shops.table.updateSchema().addColumn("id", Types.LongType.get()).commit();
    String request =
        "'snapshot-id':%d,'filter':{'type':'gt','term':'id','value':20}".formatted(old);

    assertThat(plan(request + ",'use-snapshot-schema':true")).hasSize(1);
    assertThat(plan(request)).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void filesOfAPartitionColumnThatWasDroppedAreFound(int version) {
    shops = new ShopTable(version);
    shops.append(1, 2);
    PlanToken earlier = planner(PageLimits.DEFAULT).plan(json(""));
    shops.table.updateSpec().removeField("shop").commit();
    if (version > 1) {
      shops.table.updateSchema().deleteColumn("shop").commit();
    }
    assertThat(planner(PageLimits.DEFAULT).knows(earlier)).isEqualTo(version == 1);
    shops.append(3);

    assertThat(plan("")).hasSize(3);
  }

  @Test
  void uuidsAreNotPrunedByTheirBounds() {
    UUID low = new UUID(1, 0);
    UUID high = new UUID(-1, 0);
    var metrics =
        new Metrics(
            2L,
            null,
            Map.of(3, 2L),
            Map.of(3, 0L),
            null,
            Map.of(3, Conversions.toByteBuffer(Types.UUIDType.get(), low)),
            Map.of(3, Conversions.toByteBuffer(Types.UUIDType.get(), high)));
    shops
        .table
        .newAppend()
        .appendFile(
            DataFiles.builder(shops.table.spec()).copy(shops.file(0)).withMetrics(metrics).build())
        .commit();

    assertThat(plan("'filter':{'type':'eq','term':'uid','value':'%s'}".formatted(low))).hasSize(1);
  }

  @Test
  void statisticsAreSentOnlyForTheFieldsAsked() {
    shops.append(5);

    assertThat(plan("'select':['id','_file']").get(0).file().lowerBounds()).isNull();
    assertThat(plan("'stats-fields':['id']").get(0).file().lowerBounds()).containsOnlyKeys(1);
    assertThat(plan("'stats-fields':['shop']").get(0).file().lowerBounds()).isNullOrEmpty();
  }

  @Test
  void onlyRowsThatAreSureToBeReturnedCountAsEnough() {
    List<DataFile> files = shops.append(0, 3, 6, 9, 12, 15);

    for (PageLimits limits : LIMITS) {
      assertThat(plan("'min-rows-requested':35", limits)).hasSize(4);
    }
    assertThat(plan("'min-rows-requested':1,'filter':{'type':'eq','term':'shop','value':0}"))
        .hasSize(1);
    assertThat(plan("'min-rows-requested':1,'filter':{'type':'not-eq','term':'id','value':4}"))
        .hasSize(6);
    shops.deleteFrom(files.get(0));
    assertThat(plan("'min-rows-requested':1")).hasSizeGreaterThan(1);
  }

  @Test
  void bothFormsOfAFilterAreRead() {
    shops.append(1, 50, 90);

    assertThat(plan("'filter':{'type':'lt','left':60,'right':{'type':'reference','id':1}}"))
        .hasSize(1);
    assertThat(
            plan(
                "'filter':{'type':'and','left':{'type':'true'},'right':{'type':'in','child':{'type':'reference','name':'shop'},'values':[1,2]}}"))
        .hasSize(2);
  }

  @Test
  void aWrongRequestIsRefusedWithItsCause() {
    assertThat(plan("")).isEmpty();
    shops.append(1);
    long only = shops.table.currentSnapshot().snapshotId();

    Map.of(
            "'snapshot-id':7",
            "no snapshot 7",
            "'select':['ID']",
            "no column 'ID'",
            "'filter':{'type':'eq','term':'x','value':1}",
            "field 'x'",
            "'filter':{'type':'eq','term':'id','value':'a'}",
            "Invalid value",
            "'start-snapshot-id':7",
            "endSnapshotId",
            "'start-snapshot-id':7,'end-snapshot-id':" + only,
            "not an ancestor")
        .forEach(
            (request, cause) ->
                assertThatThrownBy(() -> plan(request))
                    .isInstanceOf(DataException.class)
                    .hasMessageContaining(cause));
  }

  @Test
  void onlyAPagesOwnDeletesAreHeld() {
    shops = new ShopTable(3);
    List<DataFile> files = shops.append(0, 3, 6, 9);
    files.forEach(
        file -> shops.table.newRowDelta().addDeletes(shops.positionDelete(file)).commit());

    assertThat(plan("", new PageLimits(1, 1 << 20, 32, 1)))
        .hasSize(4)
        .allMatch(task -> task.deletes().size() == 1);
    assertThat(plan("", new PageLimits(1000, 1 << 20, 32, 1)))
        .hasSize(4)
        .allMatch(task -> task.deletes().size() == 1);
    shops.table.newRowDelta().addDeletes(shops.equalityDelete(files.get(0))).commit();
    assertThatThrownBy(() -> plan("", new PageLimits(1000, 1 << 20, 32, 1)))
        .hasMessageContaining("More than 1 delete files");
  }

  /** Iceberg may also leave out an equality delete by the filter, which changes no row. */
  private void assertSame(List<FileScanTask> planned, Scan<?, FileScanTask, ?> local) {
    Map<String, FileScanTask> unpruned = new HashMap<>();
    List<String> expected = new ArrayList<>();
    ((Scan<?, ?, ?>) local.ignoreResiduals())
        .planFiles()
        .forEach(
            task -> unpruned.put(task.asFileScanTask().file().location(), task.asFileScanTask()));
    local
        .planFiles()
        .forEach(
            task ->
                expected.add(
                    describe(
                        task, requireNonNull(unpruned.get(task.file().location())).deletes())));
    assertThat(planned.stream().map(task -> describe(task, task.deletes())))
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(expected);
  }

  private static String describe(FileScanTask task, List<DeleteFile> deletes) {
    DataFile file = task.file();
    return Arrays.asList(
            file.location(),
            file.specId(),
            file.partition(),
            file.recordCount(),
            file.fileSizeInBytes(),
            file.splitOffsets(),
            file.firstRowId(),
            task.residual(),
            deletes.stream()
                .map(
                    delete ->
                        delete.location()
                            + delete.content()
                            + delete.contentOffset()
                            + delete.equalityFieldIds())
                .sorted()
                .toList())
        .toString();
  }

  private TablePlanner planner(PageLimits limits) {
    return new TablePlanner(
        ((HasTableOperations) shops.table).operations().refresh(), shops.table.io(), limits);
  }

  private List<FileScanTask> plan(String fields) {
    return plan(fields, PageLimits.DEFAULT);
  }

  private List<FileScanTask> plan(String fields, PageLimits limits) {
    return follow(planner(limits).plan(json(fields)), limits);
  }

  private List<FileScanTask> follow(PlanToken token, PageLimits limits) {
    pages++;
    assertThat(planner(limits).knows(token)).isTrue();
    Page page = planner(limits).page(token);
    JsonNode reply =
        JsonUtil.parse(
            JsonUtil.generate(
                out -> {
                  out.writeStartObject();
                  page.writeFields(out);
                  out.writeEndObject();
                },
                false),
            node -> node);
    List<FileScanTask> tasks =
        new ArrayList<>(
            TableScanResponseParser.parseFileScanTasks(
                reply,
                TableScanResponseParser.parseDeleteFiles(reply, shops.table.specs()),
                shops.table.specs(),
                false));
    reply
        .path("plan-tasks")
        .forEach(
            task -> tasks.addAll(follow(PlanToken.parse(task.asText()).orElseThrow(), limits)));
    return tasks;
  }

  private static ObjectNode json(String fields) {
    return JsonUtil.parse("{" + fields.replace('\'', '"') + "}", node -> (ObjectNode) node);
  }
}
