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
import static org.apache.iceberg.types.Types.NestedField.optional;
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
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Scan;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.ExpressionParser;
import org.apache.iceberg.inmemory.InMemoryCatalog;
import org.apache.iceberg.rest.TableScanResponseParser;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.JsonUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Pages, read by the parser of Iceberg's client, against Iceberg's own planning. */
class TablePlannerTest {
  private static final Schema SCHEMA =
      new Schema(
          optional(1, "id", Types.LongType.get()),
          optional(2, "shop", Types.IntegerType.get()),
          optional(3, "uid", Types.UUIDType.get()));

  /** Each of these ends most pages for another reason. */
  private static final List<PageLimits> LIMITS =
      List.of(
          PageLimits.DEFAULT,
          new PageLimits(25, 1 << 20, 32, 100),
          new PageLimits(1000, 700, 32, 100),
          new PageLimits(1000, 1 << 20, 2, 100));

  private Table table = create(2);
  private int pages;

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void pagesAddUpToIcebergsPlan(int version) {
    table = create(version);
    var random = new Random(version);
    List<Long> snapshots = new ArrayList<>();
    for (int step = 0; step < 8; step++) {
      if (step == 5) {
        table.updateSpec().removeField("shop").commit();
      }
      List<DataFile> files = append(random.ints(4, 0, 100).toArray());
      snapshots.add(table.currentSnapshot().snapshotId());
      if (step % 3 == 1) {
        table.newDelete().deleteFile(files.get(1)).commit();
      } else if (version > 1) {
        delete(files.get(0), version);
      }
    }

    for (PageLimits limits : LIMITS) {
      for (Expression filter :
          List.of(
              alwaysTrue(),
              and(equal("SHOP", 1), greaterThan("id", 30)),
              or(not(in("shop", 0, 2)), lessThan("Id", 10)))) {
        String common = "'case-sensitive':false,'filter':" + ExpressionParser.toJson(filter);
        TableScan local = table.newScan().caseSensitive(false).filter(filter);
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
            table
                .newIncrementalAppendScan()
                .caseSensitive(false)
                .filter(filter)
                .fromSnapshotExclusive(snapshots.get(1))
                .toSnapshot(snapshots.get(6)));
      }
      pages = 0;
      assertThat(plan("", limits)).hasSameSizeAs(table.newScan().planFiles());
      assertThat(pages > 3).isEqualTo(!limits.equals(PageLimits.DEFAULT));
    }
  }

  @Test
  void aTokenHoldsAcrossCommitsUntilItsSnapshotExpires() {
    append(1, 2);
    long planned = table.currentSnapshot().snapshotId();
    PlanToken token =
        planner(PageLimits.DEFAULT).plan(json("'filter':{'type':'eq','term':'shop','value':1}"));
    append(4);
    table.updateSchema().renameColumn("id", "old").commit();

    assertThat(follow(token, PageLimits.DEFAULT)).hasSize(1);

    table.expireSnapshots().expireSnapshotId(planned).commit();
    assertThat(planner(PageLimits.DEFAULT).knows(token)).isFalse();
    table = create(2);
    append(1, 2);
    assertThat(planner(PageLimits.DEFAULT).knows(token)).isFalse();
  }

  @Test
  void aForgedTokenShowsNoMoreThanTheTable() {
    append(1, 2);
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
    append(1, 50);
    long old = table.currentSnapshot().snapshotId();
    table.updateSchema().renameColumn("id", "number").commit();
    table.updateSchema().addColumn("id", Types.LongType.get()).commit();
    String request =
        "'snapshot-id':%d,'filter':{'type':'gt','term':'id','value':20}".formatted(old);

    assertThat(plan(request + ",'use-snapshot-schema':true")).hasSize(1);
    assertThat(plan(request)).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void filesOfAPartitionColumnThatWasDroppedAreFound(int version) {
    table = create(version);
    append(1, 2);
    PlanToken earlier = planner(PageLimits.DEFAULT).plan(json(""));
    table.updateSpec().removeField("shop").commit();
    if (version > 1) {
      table.updateSchema().deleteColumn("shop").commit();
    }
    assertThat(planner(PageLimits.DEFAULT).knows(earlier)).isEqualTo(version == 1);
    append(3);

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
    table
        .newAppend()
        .appendFile(DataFiles.builder(table.spec()).copy(file(0)).withMetrics(metrics).build())
        .commit();

    assertThat(plan("'filter':{'type':'eq','term':'uid','value':'%s'}".formatted(low))).hasSize(1);
  }

  @Test
  void statisticsAreSentOnlyForTheFieldsAsked() {
    append(5);

    assertThat(plan("'select':['id','_file']").get(0).file().lowerBounds()).isNull();
    assertThat(plan("'stats-fields':['id']").get(0).file().lowerBounds()).containsOnlyKeys(1);
    assertThat(plan("'stats-fields':['shop']").get(0).file().lowerBounds()).isNullOrEmpty();
  }

  @Test
  void onlyRowsThatAreSureToBeReturnedCountAsEnough() {
    List<DataFile> files = append(0, 3, 6, 9, 12, 15);

    for (PageLimits limits : LIMITS) {
      assertThat(plan("'min-rows-requested':35", limits)).hasSize(4);
    }
    assertThat(plan("'min-rows-requested':1,'filter':{'type':'eq','term':'shop','value':0}"))
        .hasSize(1);
    assertThat(plan("'min-rows-requested':1,'filter':{'type':'not-eq','term':'id','value':4}"))
        .hasSize(6);
    delete(files.get(0), 2);
    assertThat(plan("'min-rows-requested':1")).hasSizeGreaterThan(1);
  }

  @Test
  void bothFormsOfAFilterAreRead() {
    append(1, 50, 90);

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
    append(1);
    long only = table.currentSnapshot().snapshotId();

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
    table = create(3);
    List<DataFile> files = append(0, 3, 6, 9);
    files.forEach(file -> table.newRowDelta().addDeletes(positionDelete(file, 3)).commit());

    assertThat(plan("", new PageLimits(1, 1 << 20, 32, 1)))
        .hasSize(4)
        .allMatch(task -> task.deletes().size() == 1);
    assertThat(plan("", new PageLimits(1000, 1 << 20, 32, 1)))
        .hasSize(4)
        .allMatch(task -> task.deletes().size() == 1);
    table
        .newRowDelta()
        .addDeletes(
            deleteBeside(files.get(0))
                .ofEqualityDeletes(1)
                .withMetrics(idsFrom(0))
                .withFormat(FileFormat.PARQUET)
                .build())
        .commit();
    assertThatThrownBy(() -> plan("", new PageLimits(1000, 1 << 20, 32, 1)))
        .hasMessageContaining("More than 1 delete files");
  }

  private static Table create(int version) {
    var catalog = new InMemoryCatalog();
    catalog.initialize("test", Map.of());
    catalog.createNamespace(Namespace.of("db"));
    return catalog.createTable(
        TableIdentifier.of("db", "t" + UUID.randomUUID()),
        SCHEMA,
        PartitionSpec.builderFor(SCHEMA).identity("shop").build(),
        Map.of("format-version", "" + version));
  }

  /** Ten rows with ids from this one on, in the shop {@code id % 3}. */
  private DataFile file(int id) {
    var partition = new PartitionData(table.spec().partitionType());
    if (table.spec().isPartitioned()) {
      partition.set(0, id % 3);
    }
    DataFiles.Builder file =
        DataFiles.builder(table.spec())
            .withPath(table.location() + "/" + UUID.randomUUID() + ".parquet")
            .withFileSizeInBytes(100)
            .withMetrics(idsFrom(id))
            .withSplitOffsets(List.of(4L));
    return (table.spec().isPartitioned() ? file.withPartition(partition) : file).build();
  }

  private static Metrics idsFrom(long id) {
    return new Metrics(
        10L,
        null,
        Map.of(1, 10L),
        Map.of(1, 0L),
        null,
        Map.of(1, Conversions.toByteBuffer(Types.LongType.get(), id)),
        Map.of(1, Conversions.toByteBuffer(Types.LongType.get(), id + 9)));
  }

  private List<DataFile> append(int... ids) {
    List<DataFile> files = Arrays.stream(ids).mapToObj(this::file).toList();
    AppendFiles append = table.newFastAppend();
    files.forEach(append::appendFile);
    append.commit();
    return files;
  }

  private void delete(DataFile file, int version) {
    long id = Conversions.<Long>fromByteBuffer(Types.LongType.get(), file.lowerBounds().get(1));
    table
        .newRowDelta()
        .addDeletes(positionDelete(file, version))
        .addDeletes(
            deleteBeside(file)
                .ofEqualityDeletes(1)
                .withMetrics(idsFrom(id))
                .withFormat(FileFormat.PARQUET)
                .build())
        .commit();
  }

  private DeleteFile positionDelete(DataFile file, int version) {
    FileMetadata.Builder deletes = deleteBeside(file).ofPositionDeletes().withRecordCount(1);
    return version < 3
        ? deletes.withFormat(FileFormat.PARQUET).build()
        : deletes
            .withFormat(FileFormat.PUFFIN)
            .withReferencedDataFile(file.location())
            .withContentOffset(4)
            .withContentSizeInBytes(40)
            .build();
  }

  private FileMetadata.Builder deleteBeside(DataFile file) {
    return FileMetadata.deleteFileBuilder(table.specs().get(file.specId()))
        .withPath(table.location() + "/" + UUID.randomUUID())
        .withPartition(file.partition())
        .withFileSizeInBytes(50);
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
        ((HasTableOperations) table).operations().refresh(), table.io(), limits);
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
                TableScanResponseParser.parseDeleteFiles(reply, table.specs()),
                table.specs(),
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
