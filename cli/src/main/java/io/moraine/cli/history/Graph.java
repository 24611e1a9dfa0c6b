package io.moraine.cli.history;

import io.moraine.cli.output.Line;
import java.util.ArrayList;
import java.util.List;

/**
 * Draws lines between commits that arrive children first. A lane is a column that waits for one
 * commit; where two lanes come to wait for the same one, the right one joins the left.
 *
 * <pre>
 * *   merge
 * |\
 * | * source
 * * | target
 * |/
 * * base
 * </pre>
 */
final class Graph {
  private List<String> lanes = List.of();

  /** A line on its way from one lane to another, one column for each row. */
  private record Edge(int from, int to) {
    int columnAfter(int rows) {
      return from + Integer.signum(to - from) * Math.min(rows, Math.abs(to - from));
    }
  }

  /** The commit's text with the graph to its left, then any rows that the lines still need. */
  List<Line> draw(String id, List<String> parents, List<Line> text) {
    List<String> above = new ArrayList<>(lanes);
    if (!above.contains(id)) {
      above.add(id);
    }
    List<String> below = new ArrayList<>();
    List<Edge> edges = new ArrayList<>();
    for (int lane = 0; lane < above.size(); lane++) {
      for (String awaited : above.get(lane).equals(id) ? parents : List.of(above.get(lane))) {
        if (!below.contains(awaited)) {
          below.add(awaited);
        }
        edges.add(new Edge(lane, below.indexOf(awaited)));
      }
    }
    lanes = below;

    int width = 2 * Math.max(above.size(), below.size());
    int turns = edges.stream().mapToInt(edge -> Math.abs(edge.to - edge.from)).max().orElse(0);
    List<Line> lines = new ArrayList<>();
    for (int row = 0; row <= turns || row < text.size(); row++) {
      char[] cells = " ".repeat(width).toCharArray();
      if (row == 0) {
        for (int lane = 0; lane < above.size(); lane++) {
          cells[2 * lane] = above.get(lane).equals(id) ? '*' : '|';
        }
      } else {
        drawEdges(edges, row, cells);
      }
      Line words = row < text.size() ? text.get(row) : Line.EMPTY;
      String art = new String(cells);
      lines.add(Line.of(words.isEmpty() ? art.stripTrailing() : art, words));
    }
    return lines;
  }

  private static void drawEdges(List<Edge> edges, int row, char[] cells) {
    for (Edge edge : edges) {
      int top = edge.columnAfter(row - 1);
      int bottom = edge.columnAfter(row);
      char stroke = top == bottom ? '|' : top < bottom ? '\\' : '/';
      int cell = top + bottom;
      cells[cell] = cells[cell] == ' ' || cells[cell] == stroke ? stroke : 'X';
    }
  }
}
