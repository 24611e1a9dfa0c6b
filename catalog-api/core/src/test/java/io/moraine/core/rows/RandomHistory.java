package io.moraine.core.rows;

import static io.moraine.core.testing.Row.row;

import io.moraine.core.merge.MergeOptions;
import io.moraine.core.testing.Row;
import io.moraine.core.testing.TableShape;
import io.moraine.core.testing.TestLake;
import io.moraine.core.testing.TestTable;
import io.moraine.core.testing.WriteMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types;

/** Does all that can happen to the table {@code t}, on two branches. Its ids repeat on purpose. */
final class RandomHistory {
  private final TestLake lake;
  private final Random random;
  private final List<String> commits = new ArrayList<>();
  private int columns;

  RandomHistory(TestLake lake, Random random) {
    this.lake = lake;
    this.random = random;
    create("main");
    lake.table("main", "t").append(rows("main", 8));
    lake.branch("side", "main");
    commits.add(lake.head("main"));
  }

  /** Every state that a branch was in. */
  List<String> commits() {
    return commits;
  }

  void step() {
    String branch = random.nextBoolean() ? "main" : "side";
    if (!lake.exists(branch, "t")) {
      create(branch);
    } else {
      switch (random.nextInt(10)) {
        case 0 -> maintain(lake.table(branch, "t"));
        case 1, 2 -> evolve(lake.table(branch, "t"));
        case 3, 4 -> exchange(branch);
        default -> write(branch);
      }
    }
    if (!commits.contains(lake.head(branch))) {
      commits.add(lake.head(branch));
    }
  }

  private void create(String branch) {
    var shape = new TableShape(2 + random.nextInt(2), random.nextBoolean(), random.nextBoolean());
    lake.create(branch, "t", shape);
  }

  private void write(String branch) {
    TestTable table = lake.table(branch, "t");
    WriteMode mode = List.of(WriteMode.values()).get(random.nextInt(WriteMode.values().length));
    Predicate<Row> some = Row.ids(random.nextInt(12), random.nextInt(12));
    Row model = rows(branch, 1)[0];
    switch (random.nextInt(10)) {
      case 0 -> table.append(rows(branch, 4));
      case 1 -> table.fastAppend(rows(branch, 4));
      case 2, 3 -> table.delete(mode, some);
      case 4, 5 ->
          table.update(
              mode, some, row -> new Row(row.id(), row.part(), model.value(), model.extra()));
      case 6 -> table.upsert(rows(branch, 2));
      case 7 -> table.equalityDeleteIds(random.nextInt(12));
      case 8 -> table.overwritePartitions(rows(branch, 3));
      default -> table.deleteThenAppend(some, rows(branch, 2));
    }
  }

  private void maintain(TestTable table) {
    switch (random.nextInt(4)) {
      case 0 -> table.maintenance().rewriteManifests();
      case 1 -> table.maintenance().rewritePositionDeletes(WriteMode.POSITIONS_BY_PARTITION);
      default -> table.compact();
    }
  }

  private void evolve(TestTable table) {
    Table iceberg = table.iceberg();
    List<Types.NestedField> extra = extraColumns(iceberg.schema());
    if (extra.isEmpty() || random.nextInt(4) == 0) {
      table.addColumn("c" + columns++, Types.IntegerType.get());
      return;
    }
    String name = extra.get(random.nextInt(extra.size())).name();
    switch (random.nextInt(5)) {
      case 0 -> iceberg.updateSchema().deleteColumn(name).commit();
      case 1 -> iceberg.updateSchema().renameColumn(name, "c" + columns++).commit();
      case 2 ->
          iceberg.updateSchema().updateColumn(name, Types.LongType.get()).moveFirst(name).commit();
      case 3 ->
          iceberg
              .updateSchema()
              .deleteColumn(name)
              .addColumn(name, Types.IntegerType.get())
              .commit();
      default -> {
        if (iceberg.spec().isPartitioned()) {
          iceberg.updateSpec().removeField("part").commit();
        } else {
          iceberg.updateSpec().addField("part").commit();
        }
      }
    }
  }

  /** A conflict leaves the branch as it is, which does no harm here. */
  private void exchange(String branch) {
    MergeOptions earlier = MergeOptions.of(commits.get(random.nextInt(commits.size())));
    switch (random.nextInt(8)) {
      case 0 -> lake.drop(branch, "t");
      case 1 -> lake.catalog().restores().restoreAll(lake.on(branch), earlier);
      case 2 -> lake.catalog().picks().revert(lake.on(branch), MergeOptions.of(branch));
      default -> lake.merge(branch.equals("main") ? "side" : "main", branch);
    }
  }

  private Row[] rows(String branch, int count) {
    List<Types.NestedField> extra = extraColumns(lake.table(branch, "t").metadata().schema());
    Row[] rows = new Row[count];
    for (int i = 0; i < count; i++) {
      rows[i] = row(random.nextInt(12), "p" + random.nextInt(2), "v".repeat(random.nextInt(3)));
      for (Types.NestedField column : extra) {
        rows[i] = random.nextBoolean() ? rows[i] : rows[i].with(column.name(), random.nextInt(3));
      }
    }
    return rows;
  }

  private static List<Types.NestedField> extraColumns(Schema schema) {
    return schema.columns().stream().filter(column -> column.name().startsWith("c")).toList();
  }
}
