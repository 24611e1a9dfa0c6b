package io.moraine.cli.history;

import static java.util.Objects.requireNonNullElse;

import io.moraine.cli.command.Context;
import io.moraine.cli.iceberg.IcebergSession;
import io.moraine.cli.output.Grid;
import io.moraine.cli.output.Output;
import io.moraine.cli.output.Style;
import io.moraine.cli.output.Words;
import io.moraine.client.MoraineClient;
import io.moraine.client.api.EntryDiff;
import io.moraine.format.rowdiff.Resources;
import io.moraine.format.rowdiff.RowDiff;
import io.moraine.format.rowdiff.RowKey;
import io.moraine.format.rowdiff.RowShape;
import io.moraine.format.rowdiff.RowTotals;
import io.moraine.format.rowdiff.TableVersion;
import io.moraine.format.spill.ScratchFolder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The work of {@code moraine diff --rows}. */
final class RowDiffs {
  private final Output output;
  private final IcebergSession session;
  private final ChangeOptions options;
  private final Resources resources;

  /** A table's two states, of which one may be absent. */
  private record Subject(String name, @Nullable TableState before, @Nullable TableState after) {
    String title() {
      return before == null || after == null || before.name().equals(after.name())
          ? name
          : before.name() + " -> " + after.name();
    }
  }

  private record Compared(
      RowShape shape, RowKey key, RowDiff diff, List<String> added, List<String> dropped) {}

  /** What {@code --stat --json} says of one table. */
  record Counts(
      String table,
      List<String> key,
      List<String> addedColumns,
      List<String> droppedColumns,
      long added,
      long removed,
      long changed,
      long unpairedKeys) {}

  private RowDiffs(
      Output output, IcebergSession session, ChangeOptions options, Resources resources) {
    this.output = output;
    this.session = session;
    this.options = options;
    this.resources = resources;
  }

  static void show(
      Context context,
      Range range,
      @Nullable String table,
      ChangeOptions options,
      boolean countsOnly) {
    IcebergSession.run(
        context,
        options.storage,
        session -> {
          String from = session.commitOf(range.from());
          String to = session.commitOf(range.to());
          List<Subject> subjects =
              table == null
                  ? changedTables(context.client(), from, to)
                  : List.of(named(context.client(), table, from, to));
          try (var scratch = new ScratchFolder()) {
            var diffs =
                new RowDiffs(context.output(), session, options, Resources.ofProcess(scratch));
            if (subjects.isEmpty() && !context.output().isJson()) {
              context.output().note("No differences");
            } else if (countsOnly) {
              diffs.count(subjects);
            } else {
              diffs.list(subjects, table == null);
            }
          }
        });
  }

  private static Subject named(MoraineClient client, String table, String from, String to) {
    var trail = new TableTrail(client, table, from, to);
    TableState before = trail.at(from).map(TableState::of).orElse(null);
    TableState after = trail.at(to).map(TableState::of).orElse(null);
    if (before == null && after == null) {
      throw trail.whyMissing(from, to);
    }
    return new Subject(requireNonNullElse(after, before).name(), before, after);
  }

  /** A table that was dropped and created anew is one subject. */
  private static List<Subject> changedTables(MoraineClient client, String from, String to) {
    List<Subject> subjects = new ArrayList<>();
    for (EntryDiff diff : Diffs.fetch(client, from, to, null).items()) {
      if (diff.kind().equals("table")) {
        String name = diff.name();
        var before = new TableState(from, requireNonNullElse(diff.previousName(), name));
        boolean isNew =
            diff.change().equals("added") && !subjects.remove(new Subject(name, before, null));
        subjects.add(
            new Subject(
                name,
                isNew ? null : before,
                diff.change().equals("dropped") ? null : new TableState(to, name)));
      }
    }
    return subjects;
  }

  private Compared compare(Subject subject) {
    TableVersion before = TableState.load(subject.before, session);
    TableVersion after = TableState.load(subject.after, session);
    RowShape shape = RowDiff.shapeOf(before, after);
    RowKey key = ChangePrinter.keyOf(options, shape);
    output.progress("Comparing the rows of ", subject.name);
    return new Compared(
        shape,
        key,
        new RowDiff(before, after, shape, key, resources),
        before == null ? List.of() : shape.missingFrom(before.columns()),
        before == null ? List.of() : shape.leftOutOf(before.columns()));
  }

  private void count(List<Subject> subjects) {
    List<Counts> counts = new ArrayList<>();
    Grid grid = new Grid();
    RowTotals all = RowTotals.NONE;
    for (Subject subject : subjects) {
      Compared compared = compare(subject);
      try (RowDiff diff = compared.diff) {
        RowTotals totals = diff.finish();
        all = all.plus(totals);
        grid.row(
            subject.title(),
            ChangeText.totals(totals),
            ChangeText.columns(compared.added, compared.dropped));
        counts.add(
            new Counts(
                subject.name,
                compared.key.names(),
                compared.added,
                compared.dropped,
                totals.added(),
                totals.removed(),
                totals.changed(),
                totals.unpairedKeys()));
      }
    }
    output.result(counts, () -> output.lines(grid.lines()));
    if (!output.isJson()) {
      ChangeText.noteUnpaired(output, all);
    }
  }

  private void list(List<Subject> subjects, boolean hasTitles) {
    for (int i = 0; i < subjects.size() && output.isOpen(); i++) {
      if (i > 0) {
        output.line();
      }
      if (hasTitles) {
        output.line(Style.STRONG.of(subjects.get(i).title()));
      }
      list(compare(subjects.get(i)));
    }
  }

  private void list(Compared compared) {
    try (RowDiff diff = compared.diff;
        var printer = new ChangePrinter(options, output, compared.shape, compared.key, List.of())) {
      ChangeText.noteColumns(output, compared.added, compared.dropped);
      long shown = printer.print(diff, List.of());
      printer.finish();
      if (printer.isForPeople() && output.isOpen()) {
        RowTotals totals = diff.finish();
        output.line(
            ChangeText.totals(totals),
            shown < totals.changes() ? " (" + Words.number(shown) + " shown)" : "");
        ChangeText.noteUnpaired(output, totals);
      } else if (printer.wantsMore()) {
        ChangeText.noteUnpaired(output, diff.finish());
      }
    }
  }
}
