package io.moraine.format.rowdiff;

import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Builds the schema that reads one version's files into given columns: it has their names and
 * order, and the version's field ids. A field that the version lacks gets an id that no file has,
 * so it reads as its default even from a file that still holds a dropped column.
 */
final class Projection {
  private static final int FIRST_UNUSED_ID = 1 << 30;

  /** How a field finds its counterpart. */
  enum Match {
    BY_ID,
    BY_NAME
  }

  private final Match match;
  private int nextUnusedId = FIRST_UNUSED_ID;

  private Projection(Match match) {
    this.match = match;
  }

  /** Each type is the wider of the two, and every field is optional. */
  static Schema of(Schema wanted, Schema own, Match match) {
    return new Schema(new Projection(match).fields(wanted.asStruct(), own.asStruct()));
  }

  static boolean isAbsent(int fieldId) {
    return fieldId >= FIRST_UNUSED_ID;
  }

  private List<Types.NestedField> fields(Types.StructType wanted, Types.StructType own) {
    List<Types.NestedField> fields = new ArrayList<>();
    for (Types.NestedField field : wanted.fields()) {
      Types.NestedField found =
          match == Match.BY_ID ? own.field(field.fieldId()) : own.field(field.name());
      Type type = found == null ? null : type(field.type(), found.type());
      fields.add(
          (found != null && type != null
                  ? Types.NestedField.from(found).withName(field.name()).ofType(type)
                  : Types.NestedField.from(field)
                      .withId(nextUnusedId++)
                      .ofType(TypeUtil.assignFreshIds(field.type(), () -> nextUnusedId++)))
              .asOptional()
              .build());
    }
    return fields;
  }

  /** Null where neither type holds the other's values. */
  private @Nullable Type type(Type wanted, Type own) {
    if (wanted.isStructType() && own.isStructType()) {
      return Types.StructType.of(fields(wanted.asStructType(), own.asStructType()));
    } else if (wanted.isListType() && own.isListType()) {
      Type element = type(wanted.asListType().elementType(), own.asListType().elementType());
      return element == null
          ? null
          : Types.ListType.ofOptional(own.asListType().elementId(), element);
    } else if (wanted.isMapType() && own.isMapType()) {
      Types.MapType map = own.asMapType();
      Type key = type(wanted.asMapType().keyType(), map.keyType());
      Type value = type(wanted.asMapType().valueType(), map.valueType());
      return key == null || value == null
          ? null
          : Types.MapType.ofOptional(map.keyId(), map.valueId(), key, value);
    }
    return holds(wanted, own) ? wanted : holds(own, wanted) ? own : null;
  }

  private static boolean holds(Type wide, Type narrow) {
    return wide.equals(narrow)
        || (wide.isPrimitiveType()
            && (narrow.typeId() == Type.TypeID.UNKNOWN
                || TypeUtil.isPromotionAllowed(narrow, wide.asPrimitiveType())));
  }
}
