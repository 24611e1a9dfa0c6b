package io.moraine.cli.history;

import io.moraine.cli.output.Output;
import io.moraine.cli.output.Style;
import io.moraine.cli.rows.RowPrinter;
import io.moraine.format.rowdiff.RowChange;
import io.moraine.format.rowdiff.RowDiff;
import io.moraine.format.rowdiff.RowKey;
import io.moraine.format.rowdiff.RowShape;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Prints the changes of one table, up to {@code -n}. For programs each is a row after some columns
 * that describe it, and a changed row is two.
 */
final class ChangePrinter implements AutoCloseable {
  /** The columns that a feed puts first. */
  static final List<Types.NestedField> COMMIT_COLUMNS =
      List.of(
          Types.NestedField.required(1, "_commit", Types.StringType.get()),
          Types.NestedField.required(2, "_time", Types.TimestampType.withZone()));

  private final Output output;
  private final RowShape shape;
  private final RowKey key;
  private final Schema flat;
  private final @Nullable RowPrinter rows;
  private long left;

  ChangePrinter(
      ChangeOptions options,
      Output output,
      RowShape shape,
      RowKey key,
      List<Types.NestedField> leading) {
    this.output = output;
    this.shape = shape;
    this.key = key;
    this.left = options.limit();
    this.flat = flatten(leading, shape.schema());
    this.rows = options.rows.isTable(output) ? null : RowPrinter.open(options.rows, output, flat);
  }

  static RowKey keyOf(ChangeOptions options, RowShape shape) {
    if (options.key.isEmpty()) {
      return options.noKey ? RowKey.NONE : RowKey.declared(shape);
    }
    return RowKey.of(options.key, shape);
  }

  private static Schema flatten(List<Types.NestedField> leading, Schema table) {
    List<Types.NestedField> own = new ArrayList<>(leading);
    own.add(Types.NestedField.required(1, "_change", Types.StringType.get()));
    List<Types.NestedField> fields = new ArrayList<>();
    for (Types.NestedField field : own) {
      String name = field.name();
      while (table.columns().stream()
          .map(Types.NestedField::name)
          .anyMatch(name::equalsIgnoreCase)) {
        name = "_" + name;
      }
      int id = table.highestFieldId() + fields.size() + 1;
      fields.add(Types.NestedField.required(id, name, field.type()));
    }
    fields.addAll(table.columns());
    return new Schema(fields);
  }

  boolean isForPeople() {
    return rows == null;
  }

  boolean wantsMore() {
    return left > 0 && (rows == null ? output.isOpen() : rows.isOpen());
  }

  /** Returns how many changes it printed. */
  long print(RowDiff diff, List<Object> leading) {
    long start = left;
    for (; wantsMore() && diff.hasNext(); left--) {
      RowChange change = diff.next();
      if (rows == null) {
        output.line(ChangeText.line(change, shape.schema(), key));
      } else {
        boolean isPair = change.kind() == RowChange.Kind.CHANGED;
        print(rows, leading, isPair ? "old" : "removed", change.before());
        print(rows, leading, isPair ? "new" : "added", change.after());
      }
    }
    return start - left;
  }

  private void print(RowPrinter to, List<Object> leading, String kind, @Nullable Record values) {
    if (values == null) {
      return;
    }
    Record row = GenericRecord.create(flat);
    int at = 0;
    for (Object value : leading) {
      row.set(at++, value);
    }
    row.set(at++, kind);
    for (int column = 0; column < values.size(); column++) {
      row.set(at++, values.get(column));
    }
    to.print(row, kind.equals("old") || kind.equals("removed") ? Style.REMOVED : Style.ADDED);
  }

  /** Lets a reader have the rows so far. */
  void flush() {
    if (rows == null) {
      output.flush();
    } else {
      rows.flush();
    }
  }

  void finish() {
    if (rows != null) {
      rows.finish();
    }
  }

  @Override
  public void close() {
    if (rows != null) {
      rows.close();
    }
  }
}
