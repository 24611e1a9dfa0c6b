package io.moraine.cli.history;

import static java.util.Objects.requireNonNull;

import io.moraine.cli.output.Line;
import io.moraine.cli.output.Output;
import io.moraine.cli.output.Style;
import io.moraine.cli.output.Words;
import io.moraine.format.rowdiff.RowChange;
import io.moraine.format.rowdiff.RowKey;
import io.moraine.format.rowdiff.RowTotals;
import io.moraine.format.scan.Values;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Changed rows as text for people. */
final class ChangeText {
  private static final Pattern PLAIN_NAME = Pattern.compile("[\\p{L}\\p{N}_.]+");

  private ChangeText() {}

  /** A whole row that came or went, or a changed row's key and the cells that differ. */
  static Line line(RowChange change, Schema schema, RowKey key) {
    Record before = change.before();
    Record after = change.after();
    if (before == null) {
      return Style.ADDED.of("+ " + cells(requireNonNull(after), schema));
    } else if (after == null) {
      return Style.REMOVED.of("- " + cells(before, schema));
    }
    List<Line> edits = new ArrayList<>();
    for (int at : change.changedColumns()) {
      edits.add(
          Line.of(
              name(schema.columns().get(at).name()),
              " ",
              Style.REMOVED.of(value(before.get(at))),
              " -> ",
              Style.ADDED.of(value(after.get(at)))));
    }
    String identity = cells(key.names(), key.valuesOf(after)::get);
    return Line.of(Style.CHANGED.of("~ " + identity), ": ", Line.join(", ", edits));
  }

  static Line totals(RowTotals totals) {
    List<Line> parts = new ArrayList<>();
    addCount(parts, totals.added(), "added", Style.ADDED);
    addCount(parts, totals.removed(), "removed", Style.REMOVED);
    addCount(parts, totals.changed(), "changed", Style.CHANGED);
    return parts.isEmpty() ? Line.of("No rows differ") : Line.join(", ", parts);
  }

  private static void addCount(List<Line> parts, long count, String verb, Style style) {
    if (count > 0) {
      parts.add(
          style.of(
              (parts.isEmpty() ? Words.count(count, "row") : Words.number(count)) + " " + verb));
    }
  }

  /** The short form of {@link #noteColumns}. */
  static Line columns(List<String> added, List<String> dropped) {
    List<String> parts = new ArrayList<>();
    added.forEach(name -> parts.add("+" + name(name)));
    dropped.forEach(name -> parts.add("-" + name(name)));
    return parts.isEmpty() ? Line.EMPTY : Style.FAINT.of("columns: " + String.join(" ", parts));
  }

  /** Says on standard error what the rows themselves do not show. */
  static void noteColumns(Output output, List<String> added, List<String> dropped) {
    if (!added.isEmpty()) {
      output.note(
          Style.FAINT.of("Added columns, in which earlier rows have the default: " + names(added)));
    }
    if (!dropped.isEmpty()) {
      output.note(Style.FAINT.of("Dropped columns, which are not compared: " + names(dropped)));
    }
  }

  static void noteUnpaired(Output output, RowTotals totals) {
    if (totals.unpairedKeys() > 0) {
      output.warning(
          Words.count(totals.unpairedKeys(), "key"),
          totals.unpairedKeys() == 1
              ? " is null or not unique, so its"
              : " are null or not unique, so their",
          " rows show as removed and added");
    }
  }

  private static String cells(Record row, Schema schema) {
    return cells(schema.columns().stream().map(Types.NestedField::name).toList(), row::get);
  }

  private static String cells(List<String> names, IntFunction<@Nullable Object> values) {
    return IntStream.range(0, names.size())
        .mapToObj(at -> name(names.get(at)) + "=" + value(values.apply(at)))
        .collect(Collectors.joining(" "));
  }

  private static String names(List<String> names) {
    return names.stream().map(ChangeText::name).collect(Collectors.joining(", "));
  }

  private static String name(String name) {
    return PLAIN_NAME.matcher(name).matches() ? name : Values.json(name);
  }

  /** Text is quoted, so that a space, an empty string and a null all show. */
  private static String value(@Nullable Object value) {
    if (value == null) {
      return "NULL";
    }
    boolean isQuoted =
        value instanceof String || value instanceof ByteBuffer || value instanceof byte[];
    return isQuoted ? Values.json(value) : Values.text(value);
  }
}
