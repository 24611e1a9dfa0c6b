package io.moraine.format.diff;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** A column or nested field, without its children. */
public record Field(
    int id, String name, String type, boolean required, boolean identifier, @Nullable String doc) {

  /** Every field of a schema, each parent before its children. */
  public static List<Field> allOf(Schema schema) {
    List<Field> fields = new ArrayList<>();
    collect(schema, "", schema.columns(), fields);
    return fields;
  }

  private static void collect(
      Schema schema, String prefix, List<Types.NestedField> children, List<Field> into) {
    for (Types.NestedField child : children) {
      Type type = child.type();
      String name = prefix + child.name();
      String typeName =
          type.isNestedType() ? type.typeId().name().toLowerCase(Locale.ROOT) : type.toString();
      into.add(
          new Field(
              child.fieldId(),
              name,
              typeName,
              child.isRequired(),
              schema.identifierFieldIds().contains(child.fieldId()),
              child.doc()));
      if (type.isNestedType()) {
        collect(schema, name + ".", type.asNestedType().fields(), into);
      }
    }
  }
}
