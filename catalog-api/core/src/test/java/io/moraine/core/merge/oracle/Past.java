package io.moraine.core.merge.oracle;

import static io.moraine.core.merge.oracle.Violation.check;
import static io.moraine.core.merge.oracle.Violation.checkEqual;

import io.moraine.core.testing.RowReader;
import io.moraine.core.testing.StoredRow;
import io.moraine.core.testing.TestLake;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.IncrementalAppendScan;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.SnapshotUtil;

/** Remembers what each snapshot held, and checks time travel and incremental reads. */
final class Past {
  private final TestLake lake;
  private final Inspector inspector;
  private final Map<String, Memory> snapshots = new HashMap<>();

  private record Memory(Map<Fact, Integer> counts, Types.StructType schema) {}

  Past(TestLake lake, Inspector inspector) {
    this.lake = lake;
    this.inspector = inspector;
  }

  void remember(TableState table) {
    Snapshot snapshot = table.snapshot();
    if (snapshot != null) {
      snapshots.putIfAbsent(
          snapshot.manifestListLocation(),
          new Memory(table.ledger().counts(), schemaOf(table.metadata(), snapshot)));
    }
  }

  /** The counts of a snapshot that was once current. */
  Optional<Map<Fact, Integer>> countsOf(Snapshot snapshot) {
    return Optional.ofNullable(snapshots.get(snapshot.manifestListLocation())).map(Memory::counts);
  }

  /** Checks every retained snapshot's schema, and reads one of them. */
  void checkSnapshots(BaseTable table, Dice dice) {
    TableMetadata metadata = table.operations().current();
    for (Snapshot snapshot : metadata.snapshots()) {
      Memory memory = snapshots.get(snapshot.manifestListLocation());
      if (memory != null) {
        checkEqual(
            memory.schema(),
            schemaOf(metadata, snapshot),
            "A retained snapshot has another schema");
      }
    }
    if (!metadata.snapshots().isEmpty()) {
      Snapshot snapshot = dice.oneOf(metadata.snapshots());
      List<String> found = valuesOf(inspector.read(table, snapshot));
      check(
          Set.copyOf(found).size() == found.size(), "A retained snapshot holds a row twice", found);
      countsOf(snapshot)
          .ifPresent(
              counts ->
                  checkEqual(
                      values(Ledger.live(counts).stream()),
                      found,
                      "A retained snapshot has other rows"));
    }
  }

  /** Travels to the time of each earlier commit of the branch. */
  void checkTimes(BaseTable table, UUID id, State head) {
    boolean mayBeGone = false;
    for (State state = head; !state.parents().isEmpty(); state = state.parent()) {
      Long snapshot = SnapshotUtil.nullableSnapshotIdAsOfTime(table, state.millis());
      TableState then = state.table(id);
      if (snapshot == null) {
        check(mayBeGone || then.snapshot() == null, "Time travel finds nothing", "at " + state);
      } else if (then.isLive()) {
        Snapshot found = table.snapshot(snapshot);
        List<String> rows =
            countsOf(found)
                .map(counts -> values(Ledger.live(counts).stream()))
                .orElseGet(() -> valuesOf(inspector.read(table, found)));
        List<String> expected = values(then.rows().stream());
        check(
            rows.equals(expected),
            "Time travel finds other rows",
            "at " + state,
            "expected " + expected,
            "found " + rows);
      }
      mayBeGone |= state.forgetful().contains(id) || !then.isLive();
    }
  }

  /** Whether a stream that stood at the earlier state can go on to the later. */
  static boolean continues(TableState before, TableState after) {
    if (before.snapshot() == null) {
      return true;
    }
    return after.snapshot() != null
        && SnapshotUtil.isAncestorOf(
            after.snapshot().snapshotId(),
            before.snapshot().snapshotId(),
            after.metadata()::snapshot);
  }

  /** Reads what a stream is given between two states, of which the later continues the earlier. */
  void checkStream(BaseTable table, TableState before, TableState after) {
    Ledger news = after.ledger().minus(before.ledger().changes());
    IncrementalAppendScan scan = table.newIncrementalAppendScan();
    boolean hasMoved = after.snapshot() != null;
    if (before.snapshot() != null) {
      hasMoved = before.snapshot().snapshotId() != after.snapshot().snapshotId();
      scan = hasMoved ? scan.fromSnapshotExclusive(before.snapshot().snapshotId()) : scan;
    }
    List<String> found =
        hasMoved
            ? valuesOf(lake.reader().read(table, table.schema(), RowReader.plan(scan)))
            : List.of();
    if (news.hasAny(Kind.UNDOING) || !after.ledger().effective().containsAll(news.changes())) {
      return;
    }
    List<String> inserted = values(news.changes().stream().flatMap(Change::inserted));
    List<String> appended =
        values(
            news.changes().stream()
                .filter(
                    change ->
                        change.kind() == Kind.APPEND || change.kind() == Kind.DELETE_THEN_APPEND)
                .flatMap(Change::inserted));
    check(
        Set.copyOf(found).size() == found.size()
            && inserted.containsAll(found)
            && found.containsAll(appended),
        "An incremental reader does not see each appended row once",
        "appended " + appended,
        "found    " + found);
  }

  private static Types.StructType schemaOf(TableMetadata table, Snapshot snapshot) {
    Schema schema = table.schemasById().get(snapshot.schemaId());
    check(schema != null, "A snapshot's schema is gone", snapshot);
    return schema.asStruct();
  }

  private static List<String> values(Stream<Fact> rows) {
    return rows.map(Fact::value).sorted().toList();
  }

  private static List<String> valuesOf(List<StoredRow> rows) {
    return rows.stream().map(row -> row.row().value()).sorted().toList();
  }
}
