package io.moraine.format.check;

import static org.apache.iceberg.types.Types.NestedField.optional;

import io.moraine.format.scan.Values;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.UpdatePartitionSpec;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.expressions.Term;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * A table whose rows are mostly good. Its few bad rows come, are deleted and come back, so that
 * checks keep changing between passing and failing.
 */
final class RandomHistory {
  static final String LONG_TEXT = "a text of more than sixteen characters";
  static final List<String> KINDS = List.of("a", "b", LONG_TEXT);
  private static final Types.StructType PLACE =
      Types.StructType.of(
          optional(20, "zip", Types.IntegerType.get()),
          optional(21, "lat", Types.DoubleType.get()));
  private static final Schema SCHEMA =
      new Schema(
          optional(1, "id", Types.IntegerType.get()),
          optional(2, "kind", Types.StringType.get()),
          optional(3, "ratio", Types.FloatType.get()),
          optional(4, "price", Types.DecimalType.of(9, 2)),
          optional(5, "at", Types.TimestampType.withZone()),
          optional(6, "token", Types.UUIDType.get()),
          optional(7, "place", PLACE),
          optional(8, "ref", Types.LongType.get()));
  private static final List<String> METRICS =
      List.of("none", "counts", "truncate(2)", "truncate(16)", "full", "full");

  final TestTable lake;
  final List<String> steps = new ArrayList<>();
  private final Table table;
  private final Random random;
  private final List<DataFile> withBadFirstRow = new ArrayList<>();
  private int lastId;

  RandomHistory(Random random) {
    this.random = random;
    lake = new TestTable(SCHEMA, "format-version", pick(List.of("2", "2", "3")));
    table = lake.table;
    if (random.nextBoolean()) {
      table.updateProperties().set(TableProperties.MANIFEST_MIN_MERGE_COUNT, "2").commit();
    }
    replaceExtra();
    if (random.nextBoolean()) {
      repartition();
    }
    append();
  }

  void step() {
    List<FileScanTask> tasks = lake.tasks();
    // Locations are random, and a seed must give the same history each time.
    tasks =
        tasks.stream()
            .sorted(
                Comparator.comparing((FileScanTask task) -> task.file().dataSequenceNumber())
                    .thenComparing(task -> task.file().partition().toString()))
            .toList();
    int choice = tasks.isEmpty() ? 0 : random.nextInt(22);
    FileScanTask task = tasks.isEmpty() ? null : pick(tasks);
    steps.add("step " + choice);
    switch (choice) {
      case 0, 1, 2, 3 -> append();
      case 4 -> mend(tasks);
      case 7 -> lake.deleteAt(task.file(), random.nextInt((int) task.file().recordCount()));
      case 8 -> deleteEqual();
      case 5, 6, 9, 10 -> undelete(tasks);
      case 11 -> rollBack();
      case 12 -> lake.compact();
      case 13 -> table.newDelete().deleteFile(task.file()).commit();
      case 14 -> table.newFastAppend().appendFile(task.file()).commit();
      case 15 -> table.rewriteManifests().clusterBy(file -> 0).commit();
      case 16 -> replaceExtra();
      case 17 -> promote();
      case 18, 19 -> repartition();
      case 20 -> table.updateProperties().set("format-version", "3").commit();
      default -> table.newAppend().commit();
    }
  }

  private void append() {
    table
        .updateProperties()
        .set(TableProperties.DEFAULT_WRITE_METRICS_MODE, pick(METRICS))
        .commit();
    List<Record> rows = new ArrayList<>(Stream.generate(this::goodRow).limit(3).toList());
    boolean isBad = random.nextInt(3) > 0 && lastId > rows.size();
    if (isBad) {
      spoil(rows.get(0));
      spoil(rows.get(0));
      spoil(rows.get(0));
    }
    FileFormat format = random.nextInt(6) == 0 ? FileFormat.AVRO : FileFormat.PARQUET;
    List<DataFile> files = lake.commit(lake.write(rows, format));
    if (isBad) {
      withBadFirstRow.add(files.get(0));
      // Checks then pass over a bad row, which a later step can bring back.
      if (random.nextBoolean()) {
        lake.deleteAt(files.get(0), 0);
      }
    }
  }

  private Record goodRow() {
    return lake.row(
        id(++lastId),
        pick(KINDS),
        ratio(pick(List.of(0.0f, -0.0f, 0.5f, 0.1f))),
        BigDecimal.valueOf(random.nextInt(1001), 2),
        Checker.NOW.minus(Duration.ofDays(2 + random.nextInt(3))).atOffset(ZoneOffset.UTC),
        new UUID(random.nextLong(), random.nextLong()),
        place(random.nextInt(3), 1.0),
        1L + random.nextInt(3),
        7);
  }

  private void spoil(Record row) {
    int at = random.nextInt(row.size());
    Object bad =
        switch (at) {
          case 0 -> id(1 + random.nextInt(lastId));
          case 1 -> pick(List.of("aa", LONG_TEXT + "!", "c"));
          case 2 -> ratio(pick(List.of(Float.NaN, Float.NaN, Float.NaN, -0.5f)));
          case 3 -> new BigDecimal("10.01");
          case 4 -> Checker.NOW.atOffset(ZoneOffset.UTC);
          case 5 -> new UUID(-1, 0);
          case 6 -> random.nextBoolean() ? place(3, Double.NaN) : place(null, null);
          case 7 -> pick(List.of(0L, 5L, (1L << 32) + 1));
          default -> 8;
        };
    row.set(at, random.nextInt(3) == 0 ? null : bad);
  }

  private void mend(List<FileScanTask> tasks) {
    Set<String> live = tasks.stream().map(t -> t.file().location()).collect(Collectors.toSet());
    for (DataFile bad : withBadFirstRow) {
      if (live.contains(bad.location())) {
        lake.deleteAt(
            tasks.stream()
                .map(FileScanTask::file)
                .filter(file -> file.location().equals(bad.location()))
                .findFirst()
                .orElseThrow(),
            0);
      }
    }
  }

  private void deleteEqual() {
    List<Record> rows = new ArrayList<>(lake.rows());
    rows.sort(Comparator.comparing(Values::json));
    if (!rows.isEmpty()) {
      lake.deleteEqual(List.of(pick(rows)));
    }
  }

  private void undelete(List<FileScanTask> tasks) {
    List<DeleteFile> deletes = tasks.stream().flatMap(task -> task.deletes().stream()).toList();
    if (!deletes.isEmpty()) {
      table.newRowDelta().removeDeletes(pick(deletes)).commit();
    }
  }

  private void rollBack() {
    table.manageSnapshots().setCurrentSnapshot(pick(lake.now().snapshots()).snapshotId()).commit();
  }

  private void replaceExtra() {
    if (table.schema().findField("extra") != null) {
      table.updateSchema().deleteColumn("extra").commit();
    }
    Literal<?> initial =
        lake.now().formatVersion() < 3 || random.nextInt(3) == 0
            ? null
            : Literal.of(7 + random.nextInt(2));
    table.updateSchema().addColumn("extra", Types.IntegerType.get(), initial).commit();
  }

  private void promote() {
    table
        .updateSchema()
        .updateColumn("id", Types.LongType.get())
        .updateColumn("ratio", Types.DoubleType.get())
        .updateColumn("price", Types.DecimalType.of(20, 2))
        .commit();
  }

  private void repartition() {
    UpdatePartitionSpec update = table.updateSpec();
    table.spec().fields().forEach(field -> update.removeField(field.name()));
    update.commit();
    Term term =
        pick(
            List.of(
                Expressions.ref("kind"),
                Expressions.ref("ref"),
                Expressions.bucket("id", 3),
                Expressions.truncate("id", 4),
                Expressions.bucket("token", 2),
                Expressions.truncate("kind", 1),
                Expressions.day("at")));
    table.updateSpec().addField(term).commit();
  }

  private Object id(int id) {
    return table.schema().findType("id") instanceof Types.LongType ? (Object) (long) id : id;
  }

  private Object ratio(float ratio) {
    return table.schema().findType("ratio") instanceof Types.DoubleType
        ? (Object) (double) ratio
        : ratio;
  }

  private Record place(@Nullable Integer zip, @Nullable Double lat) {
    Record place = GenericRecord.create(table.schema().findType("place").asStructType());
    place.set(0, zip);
    place.set(1, lat);
    return place;
  }

  private <T> T pick(List<T> options) {
    return options.get(random.nextInt(options.size()));
  }
}
