package io.moraine.format.plan;

import com.fasterxml.jackson.core.JsonGenerator;
import io.moraine.format.diff.FileId;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.ContentFileParser;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.ExpressionParser;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.JsonUtil;

/** The spec's {@code ScanTasks}, kept as JSON so that its size is known while it grows. */
public final class Page {
  private final TableMetadata table;
  private final List<String> tasks = new ArrayList<>();
  private final List<String> deleteFiles = new ArrayList<>();
  private final Map<FileId, Integer> deleteIndexes = new HashMap<>();
  private final List<String> planTasks = new ArrayList<>();
  private int chars;

  Page(TableMetadata table) {
    this.table = table;
  }

  void add(DataFile file, List<DeleteFile> deletes, Expression residual) {
    List<Integer> references = deletes.stream().map(this::indexOf).toList();
    tasks.add(
        counted(
            JsonUtil.generate(
                out -> {
                  out.writeStartObject();
                  out.writeFieldName("data-file");
                  ContentFileParser.toJson(sendable(file), specOf(file), out);
                  if (!references.isEmpty()) {
                    JsonUtil.writeIntegerArray("delete-file-references", references, out);
                  }
                  out.writeFieldName("residual-filter");
                  ExpressionParser.toJson(residual, out);
                  out.writeEndObject();
                },
                false)));
  }

  void add(PlanToken task) {
    planTasks.add(counted(task.toString()));
  }

  private int indexOf(DeleteFile file) {
    return deleteIndexes.computeIfAbsent(
        FileId.of(file),
        id -> {
          deleteFiles.add(counted(ContentFileParser.toJson(sendable(file), specOf(file))));
          return deleteFiles.size() - 1;
        });
  }

  /**
   * Iceberg's writer refuses the nulls of a format 1 spec whose fields were all dropped, although
   * its reader wants them. A spec that has as many live fields writes the same.
   */
  private PartitionSpec specOf(ContentFile<?> file) {
    PartitionSpec spec = table.spec(file.specId());
    if (spec.isPartitioned() || spec.fields().isEmpty()) {
      return spec;
    }
    var columns =
        new Schema(
            spec.fields().stream()
                .map(
                    field ->
                        Types.NestedField.optional(
                            field.fieldId(), "p" + field.fieldId(), Types.IntegerType.get()))
                .toList());
    PartitionSpec.Builder standIn = PartitionSpec.builderFor(columns).withSpecId(spec.specId());
    columns.columns().forEach(column -> standIn.identity(column.name()));
    return standIn.build();
  }

  /** A partition value whose column was dropped has no type by which a client could read it. */
  private <F extends ContentFile<F>> F sendable(F file) {
    List<Types.NestedField> fields = table.spec(file.specId()).partitionType().fields();
    int[] untyped =
        IntStream.range(0, fields.size())
            .filter(at -> fields.get(at).type().typeId() == Type.TypeID.UNKNOWN)
            .toArray();
    F copy = untyped.length == 0 ? file : file.copy();
    for (int at : untyped) {
      copy.partition().set(at, null);
    }
    return copy;
  }

  private String counted(String json) {
    chars += json.length();
    return json;
  }

  /** About the size of the JSON. */
  public int chars() {
    return chars;
  }

  /** Writes its fields into an object that is open. */
  public void writeFields(JsonGenerator out) throws IOException {
    if (!deleteFiles.isEmpty()) {
      writeArray("delete-files", deleteFiles, out);
    }
    writeArray("file-scan-tasks", tasks, out);
    if (!planTasks.isEmpty()) {
      JsonUtil.writeStringArray("plan-tasks", planTasks, out);
    }
  }

  private static void writeArray(String field, List<String> items, JsonGenerator out)
      throws IOException {
    out.writeArrayFieldStart(field);
    for (String item : items) {
      out.writeRawValue(item);
    }
    out.writeEndArray();
  }
}
