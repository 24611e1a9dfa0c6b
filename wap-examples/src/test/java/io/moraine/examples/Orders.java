package io.moraine.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A kind of table {@code orders (id, region, cents)} for two sides to work on. North has the ids 1
 * to 3 in one file and 5 to 8 in another; south has 11 to 13 and 15 to 18. The ids 4 and 14 were
 * deleted, so that a merge-on-read table starts with delete files.
 */
record Orders(int formatVersion, String writeMode, boolean isPartitioned) {
  static final String COPY_ON_WRITE = "copy-on-write";
  static final String MERGE_ON_READ = "merge-on-read";

  static List<Orders> ofEveryKind() {
    return Stream.of(2, 3)
        .flatMap(
            version ->
                Stream.of(COPY_ON_WRITE, MERGE_ON_READ)
                    .flatMap(
                        mode ->
                            Stream.of(
                                new Orders(version, mode, true), new Orders(version, mode, false))))
        .toList();
  }

  /** Creates the table, in place of any earlier one. */
  void create(Spark spark) {
    spark.sql(
        "DROP TABLE IF EXISTS orders",
        """
        CREATE TABLE orders (id INT, region STRING, cents INT) %s
        TBLPROPERTIES ('format-version' = '%d', 'write.delete.mode' = '%3$s',
          'write.update.mode' = '%3$s', 'write.merge.mode' = '%3$s')
        """
            .formatted(isPartitioned ? "PARTITIONED BY (region)" : "", formatVersion, writeMode));
    // Without partitions, only statements of their own keep the regions in separate files.
    for (String part : isPartitioned ? List.of("true") : List.of("id < 10", "id > 10")) {
      String insert =
          """
          INSERT INTO orders SELECT id, if(id < 10, 'north', 'south'), id * 100
          FROM range(1, 19, 1, 1) WHERE id %% 10 BETWEEN %d AND %d AND %s
          """;
      spark.sql(
          insert.formatted(1, 4, part),
          insert.formatted(5, 8, part),
          "DELETE FROM orders WHERE id IN (4, 14) AND " + part);
    }
  }

  static List<String> rows(Spark spark, String revision) {
    return spark.rows("SELECT * FROM `orders@%s`".formatted(revision));
  }

  /** The rows of a base, less those that either side removed, with those that either added. */
  static List<String> combine(List<String> base, List<String> one, List<String> other) {
    List<String> rows = new ArrayList<>(one);
    rows.addAll(other);
    base.forEach(rows::remove);
    return rows;
  }

  /** The last snapshot's totals must be those of the files, and no two rows may share an id. */
  void assertSound(Spark spark, String revision) {
    String table = spark.name("`orders@%s`".formatted(revision));
    assertThat(
            spark.value(
                """
                SELECT summary['total-records'], summary['total-data-files'],
                  summary['total-position-deletes'], summary['total-delete-files'],
                  summary['total-files-size']
                FROM %s.snapshots WHERE snapshot_id = %s
                """
                    .formatted(table, spark.currentSnapshot("`orders@%s`".formatted(revision)))))
        .as("totals of %s", this)
        .isEqualTo(
            spark.value(
                """
                SELECT sum(if(content = 0, record_count, 0)), count_if(content = 0),
                  sum(if(content = 1, record_count, 0)), count_if(content = 1),
                  sum(coalesce(content_size_in_bytes, file_size_in_bytes))
                FROM %s.files
                """
                    .formatted(table)));
    if (formatVersion >= 3) {
      assertThat(spark.rows("SELECT _row_id FROM " + table))
          .as("row ids of %s", this)
          .doesNotHaveDuplicates()
          .doesNotContain("null");
    }
  }
}
