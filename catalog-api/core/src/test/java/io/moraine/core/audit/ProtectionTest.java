package io.moraine.core.audit;

import static io.moraine.core.testing.Row.row;
import static io.moraine.core.testing.TestLake.CALLER;
import static io.moraine.core.testing.TestLake.name;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.core.Catalog;
import io.moraine.core.entry.Name;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.merge.MergeOptions;
import io.moraine.core.merge.MergeOutcome;
import io.moraine.core.policy.Policies;
import io.moraine.core.revision.Paging;
import io.moraine.core.testing.TableShape;
import io.moraine.versionstore.ref.Ref;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class ProtectionTest extends GuardedLake {
  private static final Set<Ref.Kind> BRANCH = Set.of(Ref.Kind.BRANCH);

  @Test
  void nothingButACheckedPublicationMovesAProtectedBranch() {
    lake.branch("prod", "main");
    branchWith("etl", row(2, "a", "new"));
    lake.applyPolicy("branches: {'prod*': {direct-writes: false}}");
    String head = lake.head("prod");
    Catalog catalog = lake.catalog();

    for (Runnable move :
        List.<Runnable>of(
            () -> lake.create("prod", "more", TableShape.V2),
            () -> lake.drop("prod", "orders"),
            () -> lake.rename("prod", "orders", "other"),
            () -> catalog.namespaces().create(lake.on("prod"), Name.of("ns"), Map.of()),
            () -> catalog.refs().reset("prod", "etl", null, CALLER),
            () -> catalog.picks().rebase(lake.on("prod"), MergeOptions.of("etl")),
            () -> catalog.refs().delete(BRANCH, "prod", null, CALLER),
            () -> lake.branch("prod2", "etl"),
            () -> lake.branch("prod2", "prod~1"),
            () -> catalog.refs().create(Ref.Kind.TAG, "prod2", "etl", CALLER))) {
      assertThatThrownBy(move::run)
          .isInstanceOfSatisfying(
              CatalogException.class,
              e -> assertThat(e.code()).isEqualTo(ErrorCode.BRANCH_PROTECTED));
    }
    assertThatThrownBy(() -> lake.table("prod", "orders").append(row(3, "a", "x")))
        .hasMessageContaining("only merges move it");
    assertThat(lake.head("prod")).isEqualTo(head);

    lake.branch("prod2", "prod");
    lake.branch("prod3", "main~3");
    assertThat(lake.merge("etl", "prod").status()).isEqualTo(MergeOutcome.Status.MERGED);
  }

  @Test
  void checksAloneAllowWritesButNoReset() {
    lake.applyPolicy("branches: {main: {checks: [{name: dbt, external: true}]}}");

    lake.table("main", "orders").append(row(2, "a", "direct"));

    assertThatThrownBy(() -> lake.catalog().refs().reset("main", "main~1", null, CALLER))
        .hasMessageContaining("cannot be reset");
  }

  @Test
  void anOverrideIsRecordedOnlyWhereItWasNeeded() {
    branchWith("etl", row(1, "b", "twin"));
    branchWith("good", row(2, "b", "new"));
    protect("{name: ids, table: db.orders, unique: [id]}");
    Catalog catalog = lake.catalog();

    catalog.merges().merge(overriding("main"), MergeOptions.of("good"));
    assertThat(propertiesOf("main"))
        .containsEntry("checks", "1 passed")
        .doesNotContainKey("override");
    catalog.merges().merge(overriding("main"), MergeOptions.of("etl"));
    assertThat(propertiesOf("main"))
        .containsEntry("checks", "1 failed (ids)")
        .containsEntry("override", "an outage");
    catalog.namespaces().create(overriding("main"), Name.of("ns"), Map.of());
    assertThat(propertiesOf("main")).containsEntry("override", "an outage");
    catalog.picks().cherryPick(lake.on("good"), MergeOptions.of("main"));
    assertThat(propertiesOf("good")).doesNotContainKey("override");
    assertThat(catalog.refs().reset("main", "main~1", null, overriding("main").caller()).message())
        .isEqualTo("Reset to main~1 (override: an outage)");
  }

  @Test
  void revertPickAndRestoreAreCheckedAsMergesAre() {
    branchWith("etl", row(1, "b", "twin"));
    protect("{name: one, table: db.orders, row-count: {min: 1, max: 1}}");
    String head = lake.head("main");
    Catalog catalog = lake.catalog();

    assertThat(
            List.of(
                catalog.picks().revert(lake.on("main"), MergeOptions.of("main")),
                catalog.picks().cherryPick(lake.on("main"), MergeOptions.of("etl")),
                catalog
                    .restores()
                    .restore(lake.on("main"), MergeOptions.of("etl"), List.of(name("orders"))),
                catalog.restores().restoreAll(lake.on("main"), MergeOptions.of("main~1")),
                lake.merge(MergeOptions.of("etl").asDryRun(), "main")))
        .allSatisfy(
            outcome -> assertThat(statuses(outcome)).containsExactly("one db.orders FAILED"))
        .allMatch(outcome -> outcome.status() == MergeOutcome.Status.REFUSED);
    assertThat(lake.head("main")).isEqualTo(head);
  }

  @Test
  void noWriteLandsAfterThePolicyThatForbidsIt() throws Exception {
    ExecutorService writers = Executors.newFixedThreadPool(4);
    CountDownLatch underWay = new CountDownLatch(12);
    List<Future<?>> running = new ArrayList<>();
    for (int writer = 0; writer < 4; writer++) {
      running.add(
          writers.submit(
              () -> {
                for (int commit = 0; commit < 5000; commit++) {
                  lake.catalog()
                      .namespaces()
                      .create(lake.on("main"), Name.of(UUID.randomUUID().toString()), Map.of());
                  underWay.countDown();
                }
              }));
    }
    underWay.await();

    protect();
    String head = lake.head("main");

    running.forEach(writer -> assertThatThrownBy(writer::get).hasMessageContaining("is protected"));
    writers.shutdown();
    assertThat(lake.head("main")).isEqualTo(head);
  }

  @Test
  void everyVersionOfThePolicyIsKept() {
    Policies policies = lake.catalog().policies();
    Policies.Version stale = policies.prepare("branches: {a: {}}", "admin", null, 0L);
    lake.applyPolicy("branches: {b: {}}");
    lake.applyPolicy("branches: {b: {}}");
    lake.applyPolicy("branches: {}");

    assertThatThrownBy(() -> policies.apply(stale)).hasMessage("The policy is at version 2, not 0");
    Paging.Result<Policies.Version> first = policies.history(new Paging(1, null));
    assertThat(first.items()).extracting(Policies.Version::text).containsExactly("branches: {}");
    assertThat(policies.history(new Paging(5, first.nextToken())).items())
        .extracting(Policies.Version::text)
        .containsExactly("branches: {b: {}}");
  }
}
