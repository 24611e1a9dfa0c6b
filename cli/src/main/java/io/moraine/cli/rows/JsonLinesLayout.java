package io.moraine.cli.rows;

import io.moraine.cli.output.Output;
import io.moraine.cli.output.Style;
import io.moraine.format.scan.Values;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.jspecify.annotations.Nullable;

/** One JSON object a line. */
record JsonLinesLayout(Output output, Schema schema) implements Layout {
  @Override
  public void row(Record row, Style style) {
    output.jsonText(object(row, schema) + "\n");
  }

  @Override
  public void end() {}

  /** The names are the schema's, whatever the record calls its fields. */
  static String object(Record row, Schema schema) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    for (int at = 0; at < schema.columns().size(); at++) {
      fields.put(schema.columns().get(at).name(), row.get(at));
    }
    return Values.json(fields);
  }
}
