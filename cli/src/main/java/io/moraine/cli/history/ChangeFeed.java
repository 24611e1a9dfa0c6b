package io.moraine.cli.history;

import static java.util.Objects.requireNonNull;

import io.moraine.cli.command.Context;
import io.moraine.cli.iceberg.IcebergSession;
import io.moraine.cli.output.Grid;
import io.moraine.cli.output.Line;
import io.moraine.cli.output.Output;
import io.moraine.cli.output.Style;
import io.moraine.cli.output.Words;
import io.moraine.client.api.Commit;
import io.moraine.client.api.Description;
import io.moraine.format.rowdiff.Resources;
import io.moraine.format.rowdiff.RowDiff;
import io.moraine.format.rowdiff.RowKey;
import io.moraine.format.rowdiff.RowShape;
import io.moraine.format.rowdiff.RowTotals;
import io.moraine.format.rowdiff.TableVersion;
import io.moraine.format.spill.ScratchFolder;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The work of {@code moraine changes}. */
final class ChangeFeed {
  private final Output output;
  private final IcebergSession session;

  /** One state for each schema that the table went through. */
  private final List<TableState> definitions = new ArrayList<>();

  private final List<Step> steps = new ArrayList<>();
  private @Nullable TableState start;

  /** A commit that changed the table, and the state that it left. */
  private record Step(Commit commit, @Nullable TableState after) {}

  /** What {@code --stat --json} says of one commit. */
  record Counts(
      String commit, Instant time, long added, long removed, long changed, long unpairedKeys) {}

  private ChangeFeed(Output output, IcebergSession session) {
    this.output = output;
    this.session = session;
  }

  static void show(
      Context context, FirstParents line, String table, ChangeOptions options, boolean countsOnly) {
    IcebergSession.run(
        context,
        options.storage,
        session -> {
          var feed = new ChangeFeed(context.output(), session);
          feed.follow(new TableTrail(context.client(), table, line.start(), line.end()), line);
          RowShape shape = feed.shape();
          RowKey key = ChangePrinter.keyOf(options, shape);
          if (countsOnly) {
            feed.count(shape, key);
          } else {
            feed.list(shape, key, options);
          }
        });
  }

  private void follow(TableTrail trail, FirstParents line) {
    Optional<Description> current = trail.at(line.start());
    start = current.map(TableState::of).orElse(null);
    current.map(TableState::of).ifPresent(definitions::add);
    for (Commit commit : line.steps()) {
      output.progress("Looking at ", Words.commit(commit.id()));
      Optional<Description> next = trail.at(commit.id());
      if (!next.map(ChangeFeed::content).equals(current.map(ChangeFeed::content))) {
        steps.add(new Step(commit, next.map(TableState::of).orElse(null)));
      }
      if (!next.map(ChangeFeed::definition).equals(current.map(ChangeFeed::definition))) {
        next.map(TableState::of).ifPresent(definitions::add);
      }
      current = next;
    }
    if (definitions.isEmpty()) {
      throw trail.whyMissing(line.start(), line.end());
    }
  }

  private static String content(Description table) {
    return String.valueOf(table.entry().metadataLocation());
  }

  private static List<Object> definition(Description table) {
    return List.of(table.entry().id(), table.columns());
  }

  private RowShape shape() {
    List<RowShape.Columns> versions =
        definitions.stream()
            .map(state -> requireNonNull(TableState.load(state, session)).columns())
            .toList();
    var shape = new RowShape(versions);
    ChangeText.noteColumns(
        output,
        shape.missingFrom(versions.get(0)),
        versions.stream()
            .flatMap(version -> shape.leftOutOf(version).stream())
            .distinct()
            .toList());
    return shape;
  }

  /** Hands over each commit's diff, for as long as more are wanted. */
  private void forEach(
      RowShape shape, RowKey key, BooleanSupplier wantsMore, BiConsumer<Commit, RowDiff> action) {
    TableVersion before = steps.isEmpty() ? null : TableState.load(start, session);
    try (var scratch = new ScratchFolder()) {
      for (int i = 0; i < steps.size() && wantsMore.getAsBoolean(); i++) {
        Step step = steps.get(i);
        TableVersion after = TableState.load(step.after, session);
        output.progress("Comparing the rows of ", Words.commit(step.commit.id()));
        try (var diff = new RowDiff(before, after, shape, key, Resources.ofProcess(scratch))) {
          action.accept(step.commit, diff);
        }
        before = after;
      }
    }
  }

  private void count(RowShape shape, RowKey key) {
    List<Counts> counts = new ArrayList<>();
    Grid grid = new Grid();
    forEach(
        shape,
        key,
        output::isOpen,
        (commit, diff) -> {
          RowTotals totals = diff.finish();
          if (totals.changes() > 0) {
            grid.row(stamp(commit), ChangeText.totals(totals), Words.subject(commit.message()));
            counts.add(
                new Counts(
                    commit.id(),
                    commit.time(),
                    totals.added(),
                    totals.removed(),
                    totals.changed(),
                    totals.unpairedKeys()));
          }
        });
    output.result(
        counts,
        () ->
            output.lines(
                counts.isEmpty() ? List.of(ChangeText.totals(RowTotals.NONE)) : grid.lines()));
  }

  private void list(RowShape shape, RowKey key, ChangeOptions options) {
    List<RowTotals> totals = new ArrayList<>();
    try (var printer =
        new ChangePrinter(options, output, shape, key, ChangePrinter.COMMIT_COLUMNS)) {
      forEach(
          shape,
          key,
          printer::wantsMore,
          (commit, diff) -> {
            if (!diff.hasNext()) {
              return;
            } else if (printer.isForPeople()) {
              output.line(stamp(commit), " ", Words.subject(commit.message()));
            }
            Instant time = commit.time().truncatedTo(ChronoUnit.MICROS);
            printer.print(diff, List.of(commit.id(), time.atOffset(ZoneOffset.UTC)));
            if (printer.wantsMore()) {
              totals.add(diff.finish());
            }
            if (printer.isForPeople()) {
              output.line();
            }
            printer.flush();
          });
      printer.finish();
      RowTotals all = totals.stream().reduce(RowTotals.NONE, RowTotals::plus);
      if (printer.isForPeople() && printer.wantsMore()) {
        output.line(
            ChangeText.totals(all),
            totals.isEmpty() ? "" : " in " + Words.count(totals.size(), "commit"));
      } else if (printer.isForPeople()) {
        output.line("Stopped after ", Words.count(options.limit(), "row"));
      }
      ChangeText.noteUnpaired(output, all);
    }
  }

  private static Line stamp(Commit commit) {
    return Line.of(Words.commit(commit.id()), " ", Style.FAINT.of(Words.time(commit.time())));
  }
}
