package io.moraine.cli.rows;

import io.moraine.cli.output.Line;
import io.moraine.cli.output.Output;
import io.moraine.cli.output.Style;
import io.moraine.format.scan.Values;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Aligned columns. The first rows set the widths, and a wider value is never cut. */
final class TableLayout implements Layout {
  private static final int MEASURED_ROWS = 1000;
  private static final int MEASURED_CELLS = 1_000_000;

  /** One long value must not pad every other row. */
  private static final int MAX_WIDTH = 120;

  private final Output output;
  private final List<Types.NestedField> columns;
  private final int[] widths;
  private final List<List<Line>> held = new ArrayList<>();
  private long heldCells;
  private boolean isMeasured;

  TableLayout(Output output, Schema schema) {
    this.output = output;
    this.columns = schema.columns();
    this.widths = new int[columns.size()];
    hold(columns.stream().map(column -> Style.STRONG.of(column.name())).toList());
  }

  @Override
  public void row(Record row, Style style) {
    List<Line> cells = new ArrayList<>();
    for (int at = 0; at < widths.length; at++) {
      Object value = row.get(at);
      cells.add(value == null ? Style.FAINT.of("NULL") : style.of(Values.text(value)));
    }
    if (isMeasured) {
      print(cells);
    } else {
      hold(cells);
      if (held.size() > MEASURED_ROWS || heldCells > MEASURED_CELLS) {
        flush();
      }
    }
  }

  @Override
  public void flush() {
    isMeasured = true;
    held.forEach(this::print);
    held.clear();
  }

  @Override
  public void end() {
    flush();
  }

  private void hold(List<Line> cells) {
    held.add(cells);
    for (int at = 0; at < widths.length; at++) {
      int width = cells.get(at).width();
      widths[at] = Math.max(widths[at], Math.min(width, MAX_WIDTH));
      heldCells += width + 1;
    }
  }

  private void print(List<Line> cells) {
    List<Object> parts = new ArrayList<>();
    int gap = 0;
    for (int at = 0; at < widths.length; at++) {
      Line cell = cells.get(at);
      int padding = Math.max(0, widths[at] - cell.width());
      int before = isNumber(columns.get(at).type()) ? padding : 0;
      gap += before;
      if (!cell.isEmpty()) {
        parts.add(" ".repeat(gap));
        parts.add(cell);
        gap = 0;
      }
      gap += padding - before + 2;
    }
    output.line(parts.toArray());
  }

  private static boolean isNumber(Type type) {
    return switch (type.typeId()) {
      case INTEGER, LONG, FLOAT, DOUBLE, DECIMAL -> true;
      default -> false;
    };
  }
}
