package io.moraine.cli.rows;

import io.moraine.cli.output.Output;
import io.moraine.cli.output.Style;
import io.moraine.format.scan.Values;
import java.util.Locale;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Type;

/** The one document of {@code --json}: the columns, the rows, and the error that cut them short. */
final class JsonLayout implements Layout {
  private final Output output;
  private final Schema schema;
  private boolean hasRows;

  JsonLayout(Output output, Schema schema) {
    this.output = output;
    this.schema = schema;
  }

  @Override
  public void row(Record row, Style style) {
    output.jsonText((hasRows ? "," : start()) + "\n    " + JsonLinesLayout.object(row, schema));
    hasRows = true;
  }

  @Override
  public void end() {
    output.jsonText((hasRows ? "\n  " : start()) + "]\n}\n");
  }

  @Override
  public void abandon() {
    if (hasRows) {
      output.endJsonWithNextResult("\n  ],\n  \"error\": ");
    }
  }

  private String start() {
    return schema.columns().stream()
        .map(
            column ->
                "\n    {\"name\":%s,\"type\":%s}"
                    .formatted(Values.json(column.name()), Values.json(name(column.type()))))
        .collect(Collectors.joining(",", "{\n  \"columns\": [", "\n  ],\n  \"rows\": ["));
  }

  private static String name(Type type) {
    return type.isNestedType() ? type.typeId().name().toLowerCase(Locale.ROOT) : type.toString();
  }
}
