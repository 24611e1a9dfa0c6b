package io.moraine.cli.history;

import io.moraine.cli.output.Grid;
import io.moraine.cli.output.Line;
import io.moraine.cli.output.Style;
import io.moraine.cli.output.Words;
import io.moraine.cli.table.ColumnView;
import io.moraine.client.api.ColumnChange;
import io.moraine.client.api.DataChange;
import io.moraine.client.api.EntryDiff;
import io.moraine.client.api.TableSnapshot;
import io.moraine.client.api.ValueChange;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What happened to namespaces, tables and views, as text. */
public final class DiffView {
  private static final int MAX_SNAPSHOTS = 5;

  private DiffView() {}

  /** One line for each. */
  public static List<Line> summary(List<EntryDiff> diffs) {
    Grid grid = new Grid().indented(2);
    diffs.forEach(diff -> grid.row(verb(diff.change()), diff.kind(), name(diff), gist(diff)));
    return grid.lines();
  }

  /** A paragraph for each. */
  public static List<Line> details(List<EntryDiff> diffs) {
    List<Line> lines = new ArrayList<>();
    for (EntryDiff diff : diffs) {
      if (!lines.isEmpty()) {
        lines.add(Line.EMPTY);
      }
      lines.add(Line.of(verb(diff.change()), " ", diff.kind(), " ", Style.STRONG.of(name(diff))));
      Grid grid = new Grid().indented(2);
      DataChange data = diff.data();
      if (data != null) {
        facet(grid, "data", List.of(Line.join(", ", amounts(data))));
      }
      facet(grid, "columns", diff.columns().stream().map(DiffView::column).toList());
      facet(grid, "settings", settings(diff).stream().map(DiffView::value).toList());
      facet(grid, "properties", diff.properties().stream().map(DiffView::value).toList());
      facet(grid, "snapshots", snapshots(diff));
      facet(grid, "warning", Stream.ofNullable(diff.warning()).map(Style.WARNING::of).toList());
      lines.addAll(grid.lines());
    }
    return lines;
  }

  /** What happened to an entry, such as {@code added}, in its colour. */
  public static Line verb(String change) {
    Style style =
        switch (change) {
          case "added" -> Style.ADDED;
          case "dropped" -> Style.REMOVED;
          default -> Style.CHANGED;
        };
    return style.of(change);
  }

  private static String name(EntryDiff diff) {
    return diff.previousName() == null ? diff.name() : diff.previousName() + " -> " + diff.name();
  }

  private static Line gist(EntryDiff diff) {
    List<Object> parts = new ArrayList<>();
    DataChange data = diff.data();
    if (data != null) {
      parts.addAll(amounts(data));
    }
    if (!diff.change().equals("added") && !diff.change().equals("dropped")) {
      if (!diff.columns().isEmpty()) {
        parts.add(Words.count(diff.columns().size(), "column"));
      }
      settings(diff).forEach(setting -> parts.add(setting.name()));
      if (!diff.properties().isEmpty()) {
        parts.add("properties");
      }
    }
    if (parts.isEmpty()) {
      addAmount(parts, diff.snapshotsAddedCount(), diff.snapshotsRemovedCount(), "snapshot");
    }
    if (diff.warning() != null) {
      parts.add(Style.WARNING.of("rows unknown"));
    }
    return Line.join(", ", parts);
  }

  private static List<Object> amounts(DataChange data) {
    List<Object> parts = new ArrayList<>();
    addAmount(parts, data.rowsAdded(), data.rowsRemoved(), "row");
    addAmount(parts, data.equalityDeletes(), 0, "equality delete");
    addAmount(parts, data.filesAdded(), data.filesRemoved(), "file");
    addAmount(parts, data.deleteFilesAdded(), data.deleteFilesRemoved(), "delete file");
    return parts;
  }

  private static void addAmount(List<Object> parts, long added, long removed, String noun) {
    if (added != 0 || removed != 0) {
      parts.add(
          Line.of(
              Style.ADDED.of(added == 0 ? "" : "+" + Words.number(added) + " "),
              Style.REMOVED.of(removed == 0 ? "" : "-" + Words.number(removed) + " "),
              added + removed == 1 ? noun : noun + "s"));
    }
  }

  /** Leaves out the pointers that simply follow the newest snapshot, as after every write. */
  private static List<ValueChange> settings(EntryDiff diff) {
    String newest = diff.snapshotsAdded().isEmpty() ? "" : diff.snapshotsAdded().get(0).id();
    Set<String> heads = Set.of("currentSnapshot", "ref:main");
    return diff.settings().stream()
        .filter(setting -> !(heads.contains(setting.name()) && newest.equals(setting.after())))
        .toList();
  }

  private static void facet(Grid grid, String title, List<Line> lines) {
    for (int i = 0; i < lines.size(); i++) {
      grid.row(Style.FAINT.of(i == 0 ? title : ""), lines.get(i));
    }
  }

  private static Line column(ColumnChange change) {
    return change(
        "", ColumnView.definition(change.before()), ColumnView.definition(change.after()));
  }

  private static Line value(ValueChange change) {
    return change(change.name() + " = ", change.before(), change.after());
  }

  private static Line change(String name, @Nullable String before, @Nullable String after) {
    if (before == null) {
      return Style.ADDED.of("+ " + name + after);
    }
    return after == null
        ? Style.REMOVED.of("- " + name + before)
        : Style.CHANGED.of("~ " + name + before + " -> " + after);
  }

  private static List<Line> snapshots(EntryDiff diff) {
    List<Line> lines = new ArrayList<>();
    for (TableSnapshot snapshot : diff.snapshotsAdded().stream().limit(MAX_SNAPSHOTS).toList()) {
      String operation = snapshot.operation() == null ? "" : " " + snapshot.operation();
      lines.add(
          Style.ADDED.of("+ " + snapshot.id() + " " + Words.time(snapshot.time()) + operation));
    }
    if (diff.snapshotsAddedCount() > lines.size()) {
      lines.add(
          Style.ADDED.of(
              "+ " + Words.number(diff.snapshotsAddedCount() - lines.size()) + " older"));
    }
    if (diff.snapshotsRemovedCount() > 0) {
      lines.add(Style.REMOVED.of("- " + Words.count(diff.snapshotsRemovedCount(), "snapshot")));
    }
    return lines;
  }
}
