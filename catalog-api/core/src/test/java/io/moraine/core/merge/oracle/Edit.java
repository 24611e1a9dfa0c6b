package io.moraine.core.merge.oracle;

import com.google.errorprone.annotations.FormatMethod;
import io.moraine.core.testing.Row;
import io.moraine.core.testing.TestTable;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Predicate;
import org.apache.iceberg.BaseTable;

/** One commit to one table by an engine, and its entry in the model. */
final class Edit {
  final World world;
  final Dice dice;
  final String branch;
  final UUID id;
  final TableState before;
  final TestTable table;

  private final Map<Fact, Integer> rows = new HashMap<>();
  private final Set<String> parts = new HashSet<>();
  private Predicate<Fact> claims = row -> false;

  Edit(World world, Dice dice, String branch, UUID id) {
    this.world = world;
    this.dice = dice;
    this.branch = branch;
    this.id = id;
    before = world.head(branch).table(id);
    table = before.isLive() ? world.lake.table(world.ref(branch), before.name()) : null;
    world.inspector.expectRewrite(before);
  }

  @FormatMethod
  void tell(String format, Object... arguments) {
    world.tell(branch, before.name() + " " + String.format(format, arguments));
  }

  /** A new version of a row, with a cell of its own in most columns. */
  Fact newRow(long key, String part) {
    Map<String, Long> cells = new TreeMap<>();
    for (String column : before.definition().columns()) {
      if (dice.chance(85)) {
        cells.put(column, (long) world.next());
      }
    }
    return new Fact(key, part, "v" + world.next(), cells);
  }

  Row[] asRows(List<Fact> facts) {
    return facts.stream().map(fact -> fact.in(before.definition())).toArray(Row[]::new);
  }

  Edit inserts(List<Fact> facts) {
    facts.forEach(fact -> count(fact, 1));
    return this;
  }

  Edit removes(Predicate<Fact> where) {
    Map<Fact, Integer> counts = before.ledger().counts();
    before.rows().stream().filter(where).forEach(fact -> count(fact, -counts.get(fact)));
    return this;
  }

  Edit returnsTo(Map<Fact, Integer> counts) {
    before.ledger().stepTo(counts).forEach(this::count);
    return this;
  }

  /** Also removes, and would have removed any unseen row that matches. */
  Edit claims(Predicate<Fact> where) {
    claims = where;
    return removes(where);
  }

  Edit touches(Collection<String> more) {
    parts.addAll(more);
    return this;
  }

  private void count(Fact row, int step) {
    rows.put(row, step);
    parts.add(row.part());
  }

  /** Enters what was just committed, if anything was, and checks the branch. */
  void done(Kind kind) {
    if (!world.hasMoved(branch)) {
      Violation.check(rows.isEmpty() || kind == Kind.ROLLBACK, "A write committed nothing", rows);
      world.note("(nothing to do)");
      return;
    }
    world.tally.count("write " + kind);
    String ref = world.ref(branch);
    BaseTable after = world.inspector.open(ref, id);
    Map<String, String> attributes =
        after == null
            ? Map.of(Definition.NAME, Definition.ABSENT)
            : before
                .definition()
                .changesTo(
                    Definition.of(
                        world.inspector.nameOf(ref, id).orElseThrow(),
                        after.operations().current(),
                        before.definition().columns()));
    Change change =
        new Change(
            world.next(),
            kind,
            before.ledger().changes(),
            rows,
            attributes,
            Set.of(),
            new Change.Reach(parts, claims));
    State head = world.head(branch);
    world.advance(
        branch,
        State.Origin.SINGLE,
        List.of(head),
        other -> other.equals(id) ? before.ledger().plus(List.of(change)) : head.ledger(other),
        kind == Kind.EXPIRE || kind == Kind.REPLACE ? Set.of(id) : Set.of());
  }
}
