package io.moraine.cli.rows;

import io.moraine.cli.output.Output;
import io.moraine.cli.output.Style;
import io.moraine.format.scan.Values;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.jspecify.annotations.Nullable;

/** RFC 4180 with a header and LF. Null is an empty field, and the empty string is {@code ""}. */
final class CsvLayout implements Layout {
  /** What becomes of text that a spreadsheet would run. */
  enum Formulas {
    KEPT,
    ESCAPED
  }

  private static final Pattern FORMULA = Pattern.compile("[\\t\\r\\n]|\\s*[-=+@＝＋－＠]");

  private final Output output;
  private final Schema schema;
  private final Formulas formulas;
  private boolean hasHeader;

  CsvLayout(Output output, Schema schema, Formulas formulas) {
    this.output = output;
    this.schema = schema;
    this.formulas = formulas;
  }

  @Override
  public void row(Record row, Style style) {
    flush();
    print(row::get);
  }

  @Override
  public void flush() {
    if (!hasHeader) {
      hasHeader = true;
      print(at -> schema.columns().get(at).name());
    }
  }

  @Override
  public void end() {
    flush();
  }

  private void print(IntFunction<@Nullable Object> values) {
    var line = new StringBuilder();
    for (int at = 0; at < schema.columns().size(); at++) {
      Object value = values.apply(at);
      line.append(at == 0 ? "" : ",").append(value == null ? "" : field(value));
    }
    output.dataLine(line.toString());
  }

  private String field(Object value) {
    String text = Values.text(value);
    if (formulas == Formulas.ESCAPED
        && !(value instanceof Number)
        && FORMULA.matcher(text).lookingAt()) {
      text = "'" + text;
    }
    return needsQuotes(text) ? '"' + text.replace("\"", "\"\"") + '"' : text;
  }

  /** Some readers trim bare fields, or split at semicolons and tabs. */
  private static boolean needsQuotes(String text) {
    if (text.isEmpty() || text.charAt(0) == ' ' || text.charAt(text.length() - 1) == ' ') {
      return true;
    }
    for (int at = 0; at < text.length(); at++) {
      char c = text.charAt(at);
      if (c < ' ' || c == '"' || c == ',' || c == ';' || c == '\ufeff') {
        return true;
      }
    }
    return false;
  }
}
