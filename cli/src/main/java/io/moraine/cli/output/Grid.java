package io.moraine.cli.output;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Rows whose cells line up in columns. */
public final class Grid {
  private final List<List<Line>> rows = new ArrayList<>();
  private final Set<Integer> rightAligned = new HashSet<>();
  private String indent = "";

  public Grid indented(int spaces) {
    indent = " ".repeat(spaces);
    return this;
  }

  /** Columns count from zero. */
  public Grid alignRight(Integer... columns) {
    Collections.addAll(rightAligned, columns);
    return this;
  }

  public Grid header(String... titles) {
    return row(Stream.of(titles).map(Style.STRONG::of).toArray());
  }

  /** Each cell is a part as in {@link Line#of}. */
  public Grid row(Object... cells) {
    rows.add(Stream.of(cells).map(Line::of).toList());
    return this;
  }

  public List<Line> lines() {
    int[] widths = new int[rows.stream().mapToInt(List::size).max().orElse(0)];
    for (List<Line> row : rows) {
      for (int column = 0; column < row.size(); column++) {
        widths[column] = Math.max(widths[column], row.get(column).width());
      }
    }
    return rows.stream().map(row -> layOut(row, widths)).toList();
  }

  private Line layOut(List<Line> row, int[] widths) {
    Line line = Line.of(indent);
    int written = 0;
    int start = 0;
    for (int column = 0; column < row.size(); column++) {
      Line cell = row.get(column);
      if (!cell.isEmpty()) {
        int at = rightAligned.contains(column) ? start + widths[column] - cell.width() : start;
        line = Line.of(line, " ".repeat(at - written), cell);
        written = at + cell.width();
      }
      start += widths[column] == 0 ? 0 : widths[column] + 2;
    }
    return line;
  }
}
