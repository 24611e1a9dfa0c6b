package io.moraine.examples;

import static io.moraine.examples.Orders.COPY_ON_WRITE;
import static io.moraine.examples.Orders.MERGE_ON_READ;
import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.client.api.PickRequest;
import io.moraine.client.api.RebaseRequest;
import io.moraine.client.api.RestoreRequest;
import java.util.List;

/** Spark reads and writes tables after a revert, a cherry-pick, a rebase and a restore. */
class SparkUndoIT {
  @LakeTest(on = Storage.DISK)
  void revertsAMergeOfRewrittenFiles(Lake lake) {
    revertAMerge(lake, new Orders(3, COPY_ON_WRITE, true));
  }

  @LakeTest(on = Storage.DISK)
  void revertsAMergeOfPositionDeletes(Lake lake) {
    revertAMerge(lake, new Orders(2, MERGE_ON_READ, true));
  }

  @LakeTest(on = Storage.DISK)
  void revertsAMergeOfDeletionVectors(Lake lake) {
    revertAMerge(lake, new Orders(3, MERGE_ON_READ, true));
  }

  private static void revertAMerge(Lake lake, Orders orders) {
    Spark main = lake.spark("main");
    orders.create(main);
    String bad = lake.job(Job.UPDATE.north(lake), Job.DELETE.north(lake), Job.MERGE.north(lake));
    main.sql(Job.INSERT.south(lake));
    List<String> before = Orders.rows(main, "main");
    String merge = lake.publish(bad).commit();
    List<String> merged = Orders.rows(main, "main");
    main.sql(Job.UPDATE.south(lake));
    List<String> later = Orders.rows(main, "main");

    String revert = lake.client().revert(PickRequest.of(merge, "main")).commit();

    List<String> expected = Orders.combine(merged, before, later);
    assertThat(Orders.rows(main, "main")).containsExactlyInAnyOrderElementsOf(expected);
    orders.assertSound(main, "main");

    String redone = lake.copy("main");
    lake.client().revert(PickRequest.of(revert, redone));
    assertThat(Orders.rows(main, redone)).containsExactlyInAnyOrderElementsOf(later);
    orders.assertSound(main, redone);

    main.sql("DELETE FROM orders WHERE id = 3");
    assertThat(main.rows("SELECT id FROM orders WHERE region = 'north'"))
        .containsExactlyInAnyOrder("1", "2", "5", "6", "7", "8");
  }

  @LakeTest(on = Storage.DISK)
  void picksRebasesAndRestores(Lake lake) {
    Spark main = lake.spark("main");
    Orders orders = new Orders(3, MERGE_ON_READ, true);
    orders.create(main);
    String start = lake.head("main");
    List<String> base = Orders.rows(main, "main");
    String branch =
        lake.job(
            Job.INSERT.north(lake),
            Job.UPDATE.north(lake),
            "INSERT INTO orders VALUES (0, 'east', 1)");
    main.sql(Job.MERGE.south(lake));
    List<String> south = Orders.rows(main, "main");
    List<String> all = Orders.combine(base, south, Orders.rows(main, branch));

    lake.client().cherryPick(PickRequest.of(branch, "main"));
    assertThat(Orders.rows(main, "main"))
        .hasSize(south.size() + 1)
        .containsAll(south)
        .contains("0 east 1");
    assertThat(Orders.rows(main, lake.merged(branch, "main")))
        .containsExactlyInAnyOrderElementsOf(all);

    lake.client().rebase(RebaseRequest.of("main", branch));
    assertThat(Orders.rows(main, branch)).containsExactlyInAnyOrderElementsOf(all);
    lake.publish(branch);
    assertThat(Orders.rows(main, "main")).containsExactlyInAnyOrderElementsOf(all);
    orders.assertSound(main, "main");

    List<String> table = List.of(lake.namespace() + ".orders");
    String published = lake.head("main");
    lake.client().restore(RestoreRequest.ofTables(start, "main", table));
    assertThat(Orders.rows(main, "main")).containsExactlyInAnyOrderElementsOf(base);
    main.sql(Job.MERGE.south(lake));
    assertThat(Orders.rows(main, "main")).containsExactlyInAnyOrderElementsOf(south);
    orders.assertSound(main, "main");

    main.sql("DROP TABLE orders");
    lake.client().restore(RestoreRequest.ofTables(published, "main", table));
    main.sql("INSERT INTO orders VALUES (20, 'west', 1)");
    assertThat(Orders.rows(main, "main")).hasSize(all.size() + 1).containsAll(all);
    orders.assertSound(main, "main");
  }
}
