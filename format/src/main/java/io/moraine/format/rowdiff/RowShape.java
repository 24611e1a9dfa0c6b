package io.moraine.format.rowdiff;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;

/**
 * The columns in which some versions of a table are compared: those of the last version, each in
 * the widest type that it has in any. Versions of one table match columns by field id, and
 * different tables by name.
 */
public final class RowShape {
  private final Schema last;
  private final Map<String, Schema> lastOfTable = new HashMap<>();
  private Schema schema;

  /** The columns of one version of the table with this UUID. */
  public record Columns(String table, Schema schema) {}

  /** Takes at least one version, the oldest first. */
  public RowShape(List<Columns> versions) {
    versions.forEach(version -> lastOfTable.put(version.table(), version.schema()));
    last = versions.get(versions.size() - 1).schema();
    schema = last;
    for (Columns version : versions) {
      schema = Projection.of(readerOf(version), schema, Projection.Match.BY_NAME);
    }
  }

  /** Every field is optional, since an older version may lack it. */
  public Schema schema() {
    return schema;
  }

  /** The names of the fields that a version lacks, and whose default its rows therefore show. */
  public List<String> missingFrom(Columns version) {
    return outermost(readerOf(version), Projection::isAbsent);
  }

  /** The names of a version's fields that are not compared. */
  public List<String> leftOutOf(Columns version) {
    Schema reader = readerOf(version);
    return outermost(version.schema(), id -> reader.findField(id) == null);
  }

  /** In the order of the columns. */
  List<String> identifierFields() {
    return outermost(last, last.identifierFieldIds()::contains);
  }

  Schema readerOf(Columns version) {
    Schema table = requireNonNull(lastOfTable.get(version.table()));
    return Projection.of(
        Projection.of(schema, table, Projection.Match.BY_NAME),
        version.schema(),
        Projection.Match.BY_ID);
  }

  private static List<String> outermost(Schema schema, Predicate<Integer> test) {
    return outermost(schema, schema.asStruct(), test).toList();
  }

  private static Stream<String> outermost(Schema schema, Type type, Predicate<Integer> test) {
    return !type.isNestedType()
        ? Stream.empty()
        : type.asNestedType().fields().stream()
            .flatMap(
                field ->
                    test.test(field.fieldId())
                        ? Stream.of(schema.findColumnName(field.fieldId()))
                        : outermost(schema, field.type(), test));
  }
}
