package io.moraine.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.client.api.MergeRequest;
import io.moraine.client.api.PickRequest;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeoutException;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.io.TempDir;

/** A streaming reader of main, which resumes from its checkpoint after each merge. */
class SparkStreamingIT {
  @TempDir private Path checkpoint;

  @LakeTest(on = Storage.DISK)
  void seesEachMergedRowOnce(Lake lake) throws StreamingQueryException, TimeoutException {
    Spark main = lake.spark("main");
    main.sql("CREATE TABLE orders AS SELECT 1 AS id");
    String branch = lake.branch("etl");
    Spark etl = lake.spark(branch);
    etl.sql("INSERT INTO orders VALUES (2)");
    assertThat(newRows(main)).containsExactly("1");

    // Only the branch has written, so its snapshot is taken as it is.
    lake.publish(branch);
    etl.sql("INSERT INTO orders VALUES (3)", "INSERT INTO orders VALUES (4)");
    main.sql("INSERT INTO orders VALUES (5)");
    assertThat(newRows(main)).containsExactlyInAnyOrder("2", "5");

    // The branch gets its own copy of the snapshot at which the reader stands.
    lake.client().merge(MergeRequest.of("main", branch));
    etl.sql("INSERT INTO orders VALUES (6)");
    lake.publish(branch);
    assertThat(newRows(main)).containsExactlyInAnyOrder("3", "4", "6");

    main.sql(
        "CALL system.rewrite_data_files(table => '%s', options => map('rewrite-all', 'true'))"
            .formatted(main.name("orders")));
    etl.sql("INSERT INTO orders VALUES (7)");
    lake.client().cherryPick(PickRequest.of(branch, "main"));
    lake.client().merge(MergeRequest.of("main", branch));
    etl.sql("INSERT INTO orders VALUES (8)");
    lake.publish(branch);
    assertThat(newRows(main)).containsExactlyInAnyOrder("7", "8");
    assertThat(main.rows("SELECT * FROM orders")).hasSize(8).doesNotHaveDuplicates();
  }

  private List<String> newRows(Spark spark) throws StreamingQueryException, TimeoutException {
    List<String> rows = new CopyOnWriteArrayList<>();
    VoidFunction2<Dataset<Row>, Long> collect = (batch, id) -> rows.addAll(Spark.rows(batch));
    spark
        .session()
        .readStream()
        .table(spark.name("orders"))
        .writeStream()
        .option("checkpointLocation", checkpoint.toString())
        .trigger(Trigger.AvailableNow())
        .foreachBatch(collect)
        .start()
        .awaitTermination();
    return rows;
  }
}
