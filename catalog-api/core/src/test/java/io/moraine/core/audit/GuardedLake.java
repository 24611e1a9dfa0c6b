package io.moraine.core.audit;

import static io.moraine.core.testing.Row.row;

import io.moraine.core.access.Access;
import io.moraine.core.merge.MergeOptions;
import io.moraine.core.merge.MergeOutcome;
import io.moraine.core.testing.Row;
import io.moraine.core.testing.TableShape;
import io.moraine.core.testing.TestLake;
import io.moraine.core.write.Caller;
import io.moraine.core.write.WriteContext;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A catalog whose main has the table db.orders with one row, and ways to put a policy on it. */
abstract class GuardedLake {
  TestLake lake;

  @BeforeEach
  void open(@TempDir Path folder) {
    lake = new TestLake(folder);
    lake.create("main", "orders", TableShape.V2).append(row(1, "a", "old"));
  }

  @AfterEach
  void close() {
    lake.close();
  }

  /** Only merges move main, and they must pass these. */
  void protect(String... checks) {
    lake.applyPolicy(
        "branches: {main: {direct-writes: false, checks: [%s]}}"
            .formatted(String.join(", ", checks)));
  }

  String branchWith(String name, Row... rows) {
    lake.branch(name, "main");
    lake.table(name, "orders").append(rows);
    return name;
  }

  MergeOutcome audit(MergeOptions options) {
    return lake.catalog().merges().audit(lake.on("main"), options);
  }

  static WriteContext overriding(String branch) {
    return WriteContext.of(branch, new Caller("test", "test", "an outage", Access.ALL));
  }

  Map<String, String> propertiesOf(String revision) {
    return lake.catalog().revisions().resolve(revision).commit().info().properties();
  }

  /** Such as "ids db.orders FAILED". */
  static List<String> statuses(MergeOutcome outcome) {
    return outcome.verdict().results().stream()
        .map(
            result ->
                result.check().name()
                    + (result.table() == null ? "" : " " + result.table())
                    + " "
                    + result.status())
        .toList();
  }
}
