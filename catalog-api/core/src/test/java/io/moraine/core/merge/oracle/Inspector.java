package io.moraine.core.merge.oracle;

import static io.moraine.core.merge.oracle.Violation.check;
import static io.moraine.core.merge.oracle.Violation.checkEqual;

import io.moraine.core.testing.Row;
import io.moraine.core.testing.RowReader;
import io.moraine.core.testing.StoredRow;
import io.moraine.core.testing.TestLake;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;

/** Reads a table from the catalog and holds it against its ledger. */
final class Inspector {
  private final TestLake lake;
  private final Set<List<Object>> losableCells = new HashSet<>();
  private final Map<List<Object>, List<StoredRow>> scans = new HashMap<>();

  Inspector(TestLake lake) {
    this.lake = lake;
  }

  /** The table as it is served, or null. */
  BaseTable open(String revision, UUID id) {
    return nameOf(revision, id).map(name -> lake.table(revision, name).iceberg()).orElse(null);
  }

  Optional<String> nameOf(String revision, UUID id) {
    return lake.catalog().revisions().lake(revision).liveById(id).map(entry -> entry.name().last());
  }

  /** A rewrite under a schema that lacks a column loses its cells, even if the column returns. */
  void expectRewrite(TableState table) {
    for (Fact row : table.rows()) {
      row.cells().keySet().stream()
          .filter(column -> !table.definition().has(column))
          .forEach(column -> losableCells.add(List.of(row, column)));
    }
  }

  TableState inspect(String revision, UUID id, Ledger ledger) {
    Map<String, Set<String>> candidates = ledger.candidates();
    String name = nameOf(revision, id).orElse(Definition.ABSENT);
    Set<String> names = candidates.getOrDefault(Definition.NAME, Set.of(Definition.ABSENT));
    check(
        names.contains(name),
        "Wrong name, or wrongly there or gone",
        "expected " + names,
        "found '" + name + "'");
    if (name.isEmpty()) {
      Map<String, String> last = new TreeMap<>();
      candidates.forEach((attribute, values) -> last.put(attribute, values.iterator().next()));
      return new TableState(ledger, new Definition(last), null);
    }
    BaseTable table = lake.table(revision, name).iceberg();
    TableMetadata metadata = table.operations().current();
    List<String> columns =
        candidates.keySet().stream()
            .filter(
                key ->
                    Definition.isColumn(key)
                        && !candidates.get(key).equals(Set.of(Definition.ABSENT)))
            .toList();
    TableState state = new TableState(ledger, Definition.of(name, metadata, columns), metadata);
    checkDefinition(state, candidates);
    List<StoredRow> stored = read(table, table.currentSnapshot());
    checkRows(state, stored.stream().map(StoredRow::row).toList());
    checkRowIds(metadata, stored);
    return state;
  }

  private static void checkDefinition(TableState state, Map<String, Set<String>> candidates) {
    Set<String> attributes = new TreeSet<>(candidates.keySet());
    attributes.addAll(state.definition().attributes().keySet());
    for (String attribute : attributes) {
      Set<String> allowed = candidates.getOrDefault(attribute, Set.of(Definition.ABSENT));
      String found = state.definition().get(attribute);
      if (!allowed.contains(found) && !gaveWayToTwin(state, Definition.subjectOf(attribute))) {
        check(
            false,
            "Wrong definition",
            "%s is '%s', not one of %s".formatted(attribute, found, allowed));
      }
    }
  }

  /** Of two columns with one name, one that holds nothing may vanish. */
  private static boolean gaveWayToTwin(TableState state, String column) {
    List<String> names =
        state.ledger().written(column::equals).filter(name -> !name.isEmpty()).toList();
    return Definition.isColumn(column)
        && !state.definition().has(column)
        && state.rows().stream().noneMatch(row -> row.cells().containsKey(column))
        && state
            .ledger()
            .written(other -> Definition.isColumn(other) && !other.equals(column))
            .anyMatch(names::contains);
  }

  void checkRows(TableState state, List<Row> found) {
    List<Fact> facts = state.rows();
    List<Row> expected = new ArrayList<>();
    for (Fact fact : facts) {
      Map<String, Long> cells = new HashMap<>(fact.cells());
      Row row =
          expected.size() < found.size() ? found.get(expected.size()) : fact.in(state.definition());
      cells
          .keySet()
          .removeIf(
              column ->
                  losableCells.contains(List.of(fact, column))
                      && !row.extra().containsKey(state.definition().get(column)));
      expected.add(new Fact(fact.id(), fact.part(), fact.value(), cells).in(state.definition()));
    }
    checkEqual(expected, found, "Wrong rows");
    check(
        !state.definition().has(Definition.KEY) || hasUniqueIds(facts),
        "A declared key is not unique",
        facts);
  }

  static boolean hasUniqueIds(List<Fact> rows) {
    return rows.stream().map(Fact::id).distinct().count() == rows.size();
  }

  private static void checkRowIds(TableMetadata table, List<StoredRow> rows) {
    List<Long> ids = rows.stream().map(StoredRow::rowId).filter(Objects::nonNull).toList();
    boolean isUnique = Set.copyOf(ids).size() == ids.size();
    boolean isCounted = ids.stream().allMatch(id -> id < table.nextRowId());
    boolean isComplete = ids.size() == rows.size() || table.currentSnapshot().firstRowId() == null;
    if (!isUnique || !isCounted || !isComplete) {
      check(
          false,
          "Row ids are repeated, missing or not below the counter",
          rows.stream().map(row -> row.row() + " has " + row.rowId()).toList(),
          "next-row-id " + table.nextRowId());
    }
  }

  /** A snapshot's rows under the current schema. */
  List<StoredRow> read(BaseTable table, Snapshot snapshot) {
    if (snapshot == null) {
      return List.of();
    }
    return scans.computeIfAbsent(
        List.of(
            snapshot.manifestListLocation(),
            snapshot.sequenceNumber(),
            table.schema().asStruct(),
            table.specs()),
        key -> {
          List<FileScanTask> tasks =
              RowReader.plan(table.newScan().useSnapshot(snapshot.snapshotId()));
          checkFiles(table.operations().current(), snapshot, tasks);
          return lake.reader().read(table, table.schema(), tasks);
        });
  }

  private static void checkFiles(TableMetadata table, Snapshot snapshot, List<FileScanTask> tasks) {
    List<DataFile> files = tasks.stream().map(FileScanTask::file).toList();
    check(
        files.stream().map(DataFile::location).distinct().count() == files.size(),
        "A data file is listed twice");
    checkEqual(
        List.of("" + files.size(), "" + files.stream().mapToLong(DataFile::recordCount).sum()),
        Arrays.asList(
            snapshot.summary().get(SnapshotSummary.TOTAL_DATA_FILES_PROP),
            snapshot.summary().get(SnapshotSummary.TOTAL_RECORDS_PROP)),
        "Wrong totals of files and records in a summary");
    check(
        files.stream().allMatch(file -> file.dataSequenceNumber() <= table.lastSequenceNumber()),
        "A file's sequence number is above the counter");
  }
}
