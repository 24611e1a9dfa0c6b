package io.moraine.core.merge.oracle;

import io.moraine.core.testing.Row;
import io.moraine.core.testing.TableShape;
import io.moraine.core.testing.TestTable;
import io.moraine.core.testing.WriteMode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.util.SnapshotUtil;

/** Random changes to one table's rows and files. */
final class Writes {
  private static final int SHARED_KEYS = 8;

  private final Edit edit;
  private final Dice dice;
  private final TestTable table;
  private final List<Fact> live;
  private final Habits habits;

  Writes(Edit edit, Habits habits) {
    this.edit = edit;
    this.habits = habits;
    dice = edit.dice;
    table = edit.table;
    live = edit.before.rows();
  }

  void append() {
    append(newRows(dice.between(1, 3), this::part, row -> false));
  }

  /** Several rows to a file, so that two deletes can meet in one. */
  void fill() {
    append(newRows(dice.between(3, 5), () -> dice.oneOf(Fact.PARTS), row -> false));
  }

  private void append(List<Fact> rows) {
    edit.tell("append %s", rows);
    if (dice.chance(50)) {
      table.append(edit.asRows(rows));
    } else {
      table.fastAppend(edit.asRows(rows));
    }
    edit.inserts(rows).done(Kind.APPEND);
  }

  void deleteFiles() {
    List<Fact> rows = victims();
    edit.tell("delete the files with %s", rows);
    List<String> gone = table.deleteFilesWith(matching(rows)).stream().map(Row::value).toList();
    edit.removes(row -> gone.contains(row.value())).done(Kind.DELETE_FILES);
  }

  void delete() {
    List<Fact> rows = victims();
    WriteMode mode = mode();
    edit.tell("delete %s, %s", rows, mode);
    table.delete(mode, matching(rows));
    edit.removes(rows::contains).done(Kind.DELETE);
  }

  void update() {
    List<Fact> rows = victims();
    Map<String, Fact> updated = new LinkedHashMap<>();
    rows.forEach(
        row ->
            updated.put(row.value(), edit.newRow(row.id(), dice.chance(15) ? part() : row.part())));
    List<Fact> inserts = newRows(dice.chance(20) ? 1 : 0, this::part, row -> false);
    WriteMode mode = mode();
    edit.tell("update %s to %s and insert %s, %s", rows, updated.values(), inserts, mode);
    table.update(
        mode,
        matching(rows),
        row -> updated.get(row.value()).in(edit.before.definition()),
        edit.asRows(inserts));
    edit.removes(rows::contains)
        .inserts(List.copyOf(updated.values()))
        .inserts(inserts)
        .done(Kind.UPDATE);
  }

  void equalityDelete() {
    if (edit.before.formatVersion() == 1) {
      delete();
      return;
    }
    Fact key = keyToHit();
    if (dice.chance(30) && !live.isEmpty()) {
      edit.tell("equality-delete id %d", key.id());
      table.equalityDeleteIds(key.id());
      edit.claims(
          row ->
              row.id() == key.id()
                  && live.stream().anyMatch(other -> other.part().equals(row.part())));
      edit.touches(Fact.PARTS);
    } else {
      edit.tell("equality-delete %d/%s", key.id(), key.part());
      table.equalityDelete(edit.asRows(List.of(key)));
      edit.claims(sameKeyAs(key)).touches(List.of(key.part()));
    }
    edit.done(Kind.EQUALITY_DELETE);
  }

  void upsert() {
    if (edit.before.formatVersion() == 1) {
      update();
      return;
    }
    Fact row = keyToHit();
    List<Fact> versions =
        dice.chance(20) ? List.of(edit.newRow(row.id(), row.part()), row) : List.of(row);
    edit.tell("upsert %s", versions);
    table.upsert(edit.asRows(versions));
    edit.claims(sameKeyAs(row)).inserts(List.of(row)).done(Kind.UPSERT);
  }

  void overwrite() {
    String part = part();
    Predicate<Fact> where = row -> row.part().equals(part);
    List<Fact> rows = newRows(dice.between(1, 2), () -> part, where);
    edit.tell("overwrite part %s with %s", part, rows);
    try {
      table.overwrite(part, edit.asRows(rows));
    } catch (ValidationException mixedFile) {
      edit.world.note("(refused by Iceberg)");
      return;
    }
    edit.removes(where).inserts(rows).done(Kind.OVERWRITE);
  }

  void overwritePartitions() {
    String part = part();
    List<Fact> rows = newRows(dice.between(1, 2), () -> part, row -> false);
    edit.tell("overwrite the partitions of %s", rows);
    table.overwritePartitions(edit.asRows(rows));
    if (edit.before.metadata().specs().size() == 1
        && edit.before.definition().get(Definition.SPEC).equals("identity(2)")) {
      edit.claims(row -> row.part().equals(part));
    } else {
      // Which rows go depends on the spec that each was written under.
      List<String> left = table.storedRows().stream().map(row -> row.row().value()).toList();
      edit.removes(row -> !left.contains(row.value()));
    }
    edit.inserts(rows).done(Kind.OVERWRITE_PARTITIONS);
  }

  void deleteThenAppend() {
    List<Fact> old = victims();
    List<Fact> rows = newRows(dice.between(1, 2), this::part, old::contains);
    edit.tell("delete %s then append %s", old, rows);
    table.deleteThenAppend(matching(old), edit.asRows(rows));
    edit.removes(old::contains).inserts(rows).done(Kind.DELETE_THEN_APPEND);
  }

  void compact() {
    List<String> parts = dice.chance(50) ? Fact.PARTS : List.of(part());
    Predicate<Row> where = row -> parts.contains(row.part());
    if (dice.chance(25)) {
      edit.tell("start to compact %s", parts);
      edit.world.compactions.put(
          edit.branch,
          new World.Compaction(
              edit.id,
              edit.before.name(),
              edit.world.head(edit.branch),
              table.maintenance().startCompaction(where)));
      return;
    }
    if (dice.chance(25)) {
      edit.tell("compact %s at a new sequence number", parts);
      table.maintenance().compactAtNewSequenceNumber(where);
    } else {
      edit.tell("compact %s", parts);
      table.maintenance().startCompaction(where).run();
    }
    edit.touches(Fact.PARTS).done(Kind.COMPACT);
  }

  void finish(World.Compaction compaction) {
    edit.tell("finish compacting");
    try {
      compaction.finish().run();
    } catch (ValidationException overtaken) {
      edit.world.note("(refused by Iceberg)");
      return;
    } catch (NullPointerException e) {
      // Iceberg's client fails so on a manifest whose spec is newer than the rewrite.
      if (compaction
              .start()
              .table(edit.id)
              .metadata()
              .specs()
              .equals(edit.before.metadata().specs())
          || !e.getStackTrace()[0].getClassName().endsWith("ManifestFileUtil")) {
        throw e;
      }
      edit.world.note("(failed in Iceberg's client)");
      return;
    }
    edit.touches(Fact.PARTS).done(Kind.COMPACT);
  }

  void rewriteDeletes() {
    if (dice.chance(50)) {
      edit.tell("drop dangling deletes");
      table.maintenance().dropDanglingDeletes();
    } else {
      WriteMode mode =
          dice.oneOf(List.of(WriteMode.POSITIONS_BY_FILE, WriteMode.POSITIONS_BY_PARTITION));
      edit.tell("rewrite position deletes, %s", mode);
      table.maintenance().rewritePositionDeletes(mode);
    }
    edit.touches(Fact.PARTS).done(Kind.REWRITE_DELETES);
  }

  void rewriteManifests() {
    edit.tell("rewrite manifests");
    table.maintenance().rewriteManifests();
    edit.done(Kind.REWRITE_MANIFESTS);
  }

  void expire() {
    int kept = dice.between(1, 2);
    edit.tell("expire all snapshots but %d", kept);
    table.maintenance().expireAllBut(kept);
    edit.done(Kind.EXPIRE);
  }

  void rollback() {
    List<Snapshot> ancestors = new ArrayList<>();
    SnapshotUtil.currentAncestors(table.iceberg()).forEach(ancestors::add);
    List<Snapshot> known =
        ancestors.stream()
            .skip(1)
            .filter(
                snapshot ->
                    edit.world
                        .past
                        .countsOf(snapshot)
                        .filter(counts -> !hasKey() || Inspector.hasUniqueIds(Ledger.live(counts)))
                        .isPresent())
            .toList();
    if (!known.isEmpty()) {
      Snapshot snapshot = dice.early(known);
      edit.tell("roll back by %d snapshots", ancestors.indexOf(snapshot));
      table.rollbackTo(snapshot.snapshotId());
      edit.returnsTo(edit.world.past.countsOf(snapshot).orElseThrow()).done(Kind.ROLLBACK);
    }
  }

  void replace() {
    if (edit.before.snapshot() == null) {
      // Nothing tells the replacement of a table without snapshots from its first append.
      append();
      return;
    }
    TableShape shape = new TableShape(edit.before.formatVersion(), hasKey(), dice.chance(70));
    List<Fact> rows =
        newRows(2, this::part, row -> true).stream()
            .map(row -> new Fact(row.id(), row.part(), row.value(), Map.of()))
            .toList();
    edit.tell("replace by %s with %s", shape, rows);
    table.replace(shape, edit.asRows(rows));
    edit.removes(row -> true).inserts(rows).done(Kind.REPLACE);
  }

  /** Rows whose keys are free, once those that are leaving have gone. */
  private List<Fact> newRows(int count, Supplier<String> part, Predicate<Fact> leaving) {
    Set<Long> taken =
        live.stream()
            .filter(leaving.negate())
            .map(Fact::id)
            .collect(Collectors.toCollection(HashSet::new));
    List<Fact> rows = new ArrayList<>();
    while (rows.size() < count) {
      long key = dice.between(1, SHARED_KEYS);
      boolean isUsable = dice.chance(habits.sharedKeyPercent()) && (taken.add(key) || !hasKey());
      rows.add(edit.newRow(isUsable ? key : 100L + edit.world.next(), part.get()));
    }
    return rows;
  }

  /** A new version of a live row, or a row that only another branch may have. */
  private Fact keyToHit() {
    List<Fact> rows = victims();
    return rows.isEmpty() || dice.chance(30)
        ? newRows(1, this::part, row -> false).get(0)
        : edit.newRow(rows.get(0).id(), rows.get(0).part());
  }

  private List<Fact> victims() {
    String part = part();
    List<Fact> near = live.stream().filter(row -> row.part().equals(part)).toList();
    List<Fact> pool = near.isEmpty() || dice.chance(10) ? live : near;
    return pool.isEmpty()
        ? List.of()
        : Stream.generate(() -> dice.oneOf(pool)).limit(dice.between(1, 2)).distinct().toList();
  }

  private String part() {
    int home = edit.world.branches().indexOf(edit.branch) % Fact.PARTS.size();
    return dice.chance(habits.homePercent()) ? Fact.PARTS.get(home) : dice.oneOf(Fact.PARTS);
  }

  private WriteMode mode() {
    return edit.before.formatVersion() == 1 ? WriteMode.COPY_ON_WRITE : dice.oneOf(habits.modes());
  }

  private boolean hasKey() {
    return edit.before.definition().has(Definition.KEY);
  }

  private static Predicate<Fact> sameKeyAs(Fact key) {
    return row -> row.id() == key.id() && row.part().equals(key.part());
  }

  private static Predicate<Row> matching(List<Fact> rows) {
    return row -> rows.stream().anyMatch(fact -> fact.value().equals(row.value()));
  }
}
