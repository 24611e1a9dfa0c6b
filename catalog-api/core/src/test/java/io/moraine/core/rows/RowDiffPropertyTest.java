package io.moraine.core.rows;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.core.testing.RowReader;
import io.moraine.core.testing.TestLake;
import io.moraine.core.testing.TestTable;
import io.moraine.format.cells.Meter;
import io.moraine.format.rowdiff.Resources;
import io.moraine.format.rowdiff.RowDiff;
import io.moraine.format.rowdiff.RowKey;
import io.moraine.format.rowdiff.RowShape;
import io.moraine.format.rowdiff.RowTotals;
import io.moraine.format.rowdiff.TableVersion;
import io.moraine.format.spill.ScratchFolder;
import io.moraine.format.storage.LocalFileIO;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Checks the diff against plain lists of what Iceberg's stock reader returns. */
class RowDiffPropertyTest {
  private static final int STEPS = 20;
  private static final int PAIRS = 25;

  /** So little that even a few rows are hashed first, and both hashes and rows go to disk. */
  private static final long TINY_MEMORY_BYTES = 300;

  @TempDir Path folder;

  /** No version and no rows where the table is absent. */
  private record State(@Nullable TableVersion version, List<Record> rows) {}

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("moraine.seeds", 4));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void anyTwoStatesDifferAsTheirRowsDo(int seed) {
    var random = new Random(seed * 7919L);
    try (var lake = new TestLake(folder);
        var scratch = new ScratchFolder(folder)) {
      var history = new RandomHistory(lake, random);
      IntStream.range(0, STEPS).forEach(step -> history.step());
      List<State> states = history.commits().stream().map(commit -> state(lake, commit)).toList();

      for (int pair = 0; pair < PAIRS; pair++) {
        int from = random.nextInt(states.size());
        int to = random.nextBoolean() ? random.nextInt(states.size()) : (from + 1) % states.size();
        long memory = random.nextBoolean() ? TINY_MEMORY_BYTES << random.nextInt(3) : 1 << 20;
        var resources = new Resources(scratch, memory, 1 + random.nextInt(2), Meter.UNLIMITED);
        check(states.get(from), states.get(to), pair % 3, resources);
      }
      checkFeed(states, new Resources(scratch, 1 << 20, 1, Meter.UNLIMITED));
    }
  }

  private static void check(State before, State after, int keyColumns, Resources resources) {
    if (before.version == null && after.version == null) {
      return;
    }
    TableMetadata last = requireNonNullElse(after.version, before.version).metadata();
    List<String> key = List.of("id", "part").subList(0, keyColumns);
    List<Map<String, Object>> removed = seenAs(last, before);
    List<Map<String, Object>> added = seenAs(last, after);
    added.removeIf(removed::remove);
    List<List<Object>> expected = new ArrayList<>();
    for (Map<String, Object> old : List.copyOf(removed)) {
      Predicate<Map<String, Object>> hasKey =
          row ->
              !key.isEmpty()
                  && key.stream().allMatch(name -> Objects.equals(row.get(name), old.get(name)));
      List<Map<String, Object>> partners = added.stream().filter(hasKey).toList();
      if (partners.size() == 1 && removed.stream().filter(hasKey).count() == 1) {
        expected.add(List.of(old, partners.get(0)));
        removed.remove(old);
        added.remove(partners.get(0));
      }
    }
    int changed = expected.size();
    removed.forEach(row -> expected.add(List.of(row, Map.of())));
    added.forEach(row -> expected.add(List.of(Map.of(), row)));

    RowShape shape = RowDiff.shapeOf(before.version, after.version);
    List<List<Object>> actual = new ArrayList<>();
    List<Long> ids = new ArrayList<>();
    try (var diff =
        new RowDiff(before.version, after.version, shape, RowKey.of(key, shape), resources)) {
      diff.forEachRemaining(
          change -> {
            actual.add(List.of(values(change.before()), values(change.after())));
            ids.add((Long) requireNonNullElse(change.after(), change.before()).getField("id"));
          });
      assertThat(actual).containsExactlyInAnyOrderElementsOf(expected);
      assertThat(diff.finish())
          .extracting(RowTotals::added, RowTotals::removed, RowTotals::changed)
          .containsExactly((long) added.size(), (long) removed.size(), (long) changed);
    }
    if (!key.isEmpty()) {
      assertThat(ids).isSorted();
    }
  }

  /** The states need not follow from each other for their diffs to add up. */
  private static void checkFeed(List<State> all, Resources resources) {
    List<TableVersion> versions =
        all.stream().flatMap(state -> Stream.ofNullable(state.version)).toList();
    var shape = new RowShape(versions.stream().map(TableVersion::columns).toList());
    List<Map<String, Object>> replica = new ArrayList<>();
    TableVersion before = null;
    for (State state : all) {
      try (var diff =
          new RowDiff(before, state.version, shape, RowKey.declared(shape), resources)) {
        diff.forEachRemaining(
            change -> {
              assertThat(change.before() == null || replica.remove(values(change.before())))
                  .isTrue();
              Stream.ofNullable(change.after()).forEach(row -> replica.add(values(row)));
            });
      }
      before = state.version;
    }
    assertThat(replica)
        .containsExactlyInAnyOrderElementsOf(
            seenAs(versions.get(versions.size() - 1).metadata(), all.get(all.size() - 1)));
  }

  private static State state(TestLake lake, String commit) {
    if (!lake.exists(commit, "t")) {
      return new State(null, List.of());
    }
    TestTable table = lake.table(commit, "t");
    return new State(
        new TableVersion(table.metadata(), new LocalFileIO()),
        RowReader.all(IcebergGenerics.read(table.iceberg()).build()));
  }

  private static List<Map<String, Object>> seenAs(TableMetadata last, State state) {
    List<Map<String, Object>> rows = new ArrayList<>();
    for (Record row : state.rows) {
      TableMetadata own = requireNonNull(state.version).metadata();
      Record seen = GenericRecord.create(last.schema());
      for (Types.NestedField column : last.schema().columns()) {
        Types.NestedField source =
            own.uuid().equals(last.uuid())
                ? own.schema().findField(column.fieldId())
                : own.schema().findField(column.name());
        seen.setField(column.name(), source == null ? null : row.getField(source.name()));
      }
      rows.add(values(seen));
    }
    return rows;
  }

  private static Map<String, Object> values(@Nullable Record row) {
    Map<String, Object> values = new TreeMap<>();
    for (int i = 0; row != null && i < row.size(); i++) {
      Object value = row.get(i);
      if (value != null) {
        values.put(
            row.struct().fields().get(i).name(),
            value instanceof Integer n ? (Object) n.longValue() : value);
      }
    }
    return values;
  }
}
