package io.moraine.core.audit;

import static io.moraine.core.testing.Row.ids;
import static io.moraine.core.testing.Row.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.core.merge.MergeOptions;
import io.moraine.core.merge.MergeOutcome;
import io.moraine.core.merge.MergeOutcome.Status;
import io.moraine.core.testing.Row;
import io.moraine.core.testing.TableShape;
import io.moraine.core.testing.TestLake;
import io.moraine.core.testing.WriteMode;
import io.moraine.format.storage.LocalFileIO;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.rest.requests.ImmutableCreateViewRequest;
import org.apache.iceberg.view.ImmutableSQLViewRepresentation;
import org.apache.iceberg.view.ImmutableViewVersion;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BuiltInChecksTest extends GuardedLake {
  private static final String UNIQUE = "{name: ids, table: db.orders, unique: [id]}";

  @Test
  void aRefusedMergeLeavesAReadablePreviewAndTheMendedOneLands() {
    branchWith("etl", row(1, "b", "twin"), row(2, "b", "new"));
    protect(UNIQUE);
    String head = lake.head("main");

    MergeOutcome refused = lake.merge("etl", "main");

    assertThat(refused.status()).isEqualTo(Status.REFUSED);
    assertThat(refused.verdict().results().get(0).finding().samples()).isNotEmpty();
    assertThat(lake.head("main")).isEqualTo(head);
    assertThat(lake.table(refused.verdict().preview().toString(), "orders").rows()).hasSize(3);
    assertThat(lake.merge(refused.verdict().preview().toString(), "main").status())
        .isEqualTo(Status.REFUSED);

    lake.table("etl", "orders").delete(WriteMode.MERGE_ON_READ, row -> row.value().equals("twin"));
    assertThat(lake.merge("etl", "main").status()).isEqualTo(Status.MERGED);
    assertThat(lake.table("main", "orders").rows())
        .containsExactlyInAnyOrder(row(1, "a", "old"), row(2, "b", "new"));
  }

  @Test
  void branchesThatAreEachUniqueCannotTogetherPublishADuplicate() {
    protect(UNIQUE);
    List<String> branches =
        IntStream.range(0, 4).mapToObj(n -> branchWith("etl" + n, row(7, "p" + n, "new"))).toList();
    branches.forEach(
        branch -> assertThat(audit(MergeOptions.of(branch)).status()).isEqualTo(Status.MERGEABLE));

    assertThat(sideBySide(branches))
        .containsExactlyInAnyOrder(Status.MERGED, Status.REFUSED, Status.REFUSED, Status.REFUSED);
    assertThat(lake.table("main", "orders").rows()).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"db.lines", "db.line*"})
  void aNewChildAndTheRemovalOfItsParentCannotBothLand(String children) {
    lake.create("main", "lines", TableShape.V2);
    protect(
        "{name: fk, table: '%s', references: {columns: id, table: db.orders}}".formatted(children));
    lake.branch("child", "main");
    (children.endsWith("*")
            ? lake.create("child", "lines2", TableShape.V2)
            : lake.table("child", "lines"))
        .append(row(1, "a", "line"));
    lake.branch("parent", "main");
    lake.table("parent", "orders").deleteFilesWith(ids(1));

    assertThat(sideBySide(List.of("child", "parent")))
        .containsExactlyInAnyOrder(Status.MERGED, Status.REFUSED);
  }

  @Test
  void rowsThatNoCheckSawAreNotAssumedToPass() {
    lake.applyPolicy("branches: {main: {checks: [%s]}}".formatted(UNIQUE));
    assertThat(lake.merge(branchWith("first", row(2, "a", "new")), "main").status())
        .isEqualTo(Status.MERGED);
    lake.table("main", "orders").append(row(1, "z", "direct twin"));

    assertThat(lake.merge(branchWith("second", row(3, "a", "new")), "main").status())
        .isEqualTo(Status.REFUSED);
  }

  @Test
  void onlyFilesSinceTheLastPassAreRead() throws IOException {
    protect(
        "{name: words, table: db.orders, accepted-values: {column: value, values: [old, new,"
            + " other]}}");
    lake.merge(branchWith("first", row(2, "b", "new"), row(3, "b", "other")), "main");
    branchWith("second", row(4, "c", "new"), row(5, "c", "other"));
    try (var files = lake.table("main", "orders").iceberg().newScan().planFiles()) {
      files.forEach(task -> new LocalFileIO().deleteFile(task.file().location()));
    }

    assertThat(statuses(lake.merge("second", "main"))).containsExactly("words db.orders PASSED");
  }

  @Test
  void aCheckRunsOnChangedTablesAndFailsOnWhatIsMissing() {
    lake.create("main", "rates", TableShape.V2);
    branchWith("etl", row(2, "a", "new"));
    protect(
        "{name: all, table: 'db.*', not-null: id}",
        "{name: idle, table: db.rates, not-null: id}",
        "{name: idle-all, table: 'db.r*', not-null: id}",
        "{name: table, table: db.ordres, not-null: id}",
        "{name: glob, table: 'bd.*', not-null: id}",
        "{name: column, table: db.orders, not-null: di}",
        "{name: idle-column, table: db.rates, not-null: di}",
        "{name: parent, table: db.rates, references: {columns: id, table: db.none}}");

    MergeOutcome outcome = lake.merge("etl", "main");

    assertThat(statuses(outcome))
        .containsExactly(
            "all db.orders PASSED",
            "idle db.rates SKIPPED",
            "idle-all db.r* SKIPPED",
            "table db.ordres FAILED",
            "glob bd.* FAILED",
            "column db.orders FAILED",
            "idle-column db.rates FAILED",
            "parent db.rates FAILED");
    assertThat(outcome.verdict().results().get(3).finding().message())
        .isEqualTo("The table db.ordres does not exist. Did you mean 'db.orders'?");
  }

  @Test
  void aTableCannotSlipOutFromUnderItsChecksOrInPastThem() {
    lake.create("main", "staging", TableShape.V2).append(row(1, "a", "x"), row(1, "a", "y"));
    protect(UNIQUE, "{name: shape, table: 'db.*', no-breaking-change: true}");
    lake.branch("swap", "main");
    lake.rename("swap", "orders", "old");
    assertThat(statuses(lake.merge("swap", "main")))
        .containsExactly("ids db.orders FAILED", "shape db.old PASSED", "shape db.orders FAILED");

    lake.rename("swap", "staging", "orders");
    assertThat(statuses(lake.merge("swap", "main"))).contains("ids db.orders FAILED");
  }

  @ParameterizedTest
  @ValueSource(strings = {"orders", "orders_new"})
  void writersOfTheTargetDoNotStarveAMerge(String child) {
    lake.create("main", "parents", TableShape.V2).append(row(1, "a", "p"), row(2, "a", "p"));
    lake.applyPolicy(
        "branches: {main: {checks: [{name: fk, table: db.orders*, references: {columns: id, table:"
            + " db.parents}}]}}");
    Row[] slowToCheck = Collections.nCopies(30_000, row(2, "b", "new")).toArray(Row[]::new);
    AtomicBoolean isDone = new AtomicBoolean();
    CompletableFuture<Void> traffic =
        CompletableFuture.runAsync(
            () -> {
              while (!isDone.get()) {
                lake.table("main", "parents").set("tick", UUID.randomUUID().toString());
              }
            });
    try {
      for (int merge = 0; merge < 3; merge++) {
        String source = "etl" + merge;
        lake.branch(source, "main");
        (lake.exists(source, child)
                ? lake.table(source, child)
                : lake.create(source, child + merge, TableShape.V2))
            .append(slowToCheck);
        assertThat(lake.merge(source, "main").status()).isEqualTo(Status.MERGED);
      }
    } finally {
      isDone.set(true);
      traffic.join();
    }
  }

  @Test
  void aDryRunDoesNotCostTheLastPass() throws IOException {
    protect(
        "{name: words, table: db.orders, accepted-values: {column: value, values: [old, new]}}");
    lake.merge(branchWith("first", row(2, "b", "new"), row(3, "b", "old")), "main");
    branchWith("second", row(4, "c", "new"));
    try (var files = lake.table("main", "orders").iceberg().newScan().planFiles()) {
      lake.merge(branchWith("beside", row(5, "d", "new")), "main");
      files.forEach(task -> new LocalFileIO().deleteFile(task.file().location()));
    }

    assertThat(lake.merge(MergeOptions.of("second").asDryRun(), "main").status())
        .isEqualTo(Status.MERGEABLE);
    assertThat(statuses(lake.merge("second", "main"))).containsExactly("words db.orders PASSED");
  }

  @Test
  void aViewMayTakeTheNameOfATableUnderAGlob() {
    lake.create("main", "rates", TableShape.V2);
    protect("{name: all, table: '*', not-null: id}");
    lake.branch("etl", "main");
    lake.drop("etl", "rates");
    lake.catalog()
        .views()
        .create(
            lake.on("etl"),
            TestLake.name("rates"),
            ImmutableCreateViewRequest.builder()
                .name("rates")
                .schema(lake.table("etl", "orders").metadata().schema())
                .viewVersion(
                    ImmutableViewVersion.builder()
                        .versionId(1)
                        .schemaId(0)
                        .timestampMillis(1)
                        .defaultNamespace(Namespace.of("db"))
                        .addRepresentations(
                            ImmutableSQLViewRepresentation.builder()
                                .sql("select 1")
                                .dialect("spark")
                                .build())
                        .build())
                .build());

    assertThat(statuses(lake.merge("etl", "main"))).containsExactly("all * SKIPPED");
  }

  private List<Status> sideBySide(List<String> sources) {
    ExecutorService threads = Executors.newCachedThreadPool();
    List<CompletableFuture<Status>> merges =
        sources.stream()
            .map(
                source ->
                    CompletableFuture.supplyAsync(
                        () -> lake.merge(source, "main").status(), threads))
            .toList();
    threads.shutdown();
    return merges.stream().map(CompletableFuture::join).toList();
  }
}
