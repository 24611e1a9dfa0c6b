package io.moraine.format.load;

import java.util.stream.Collectors;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** A type as it is typed, without the field ids that Iceberg's own text has. */
public final class TypeNames {
  private TypeNames() {}

  public static String of(Type type) {
    if (type instanceof Types.StructType struct) {
      return struct.fields().stream()
          .map(field -> field.name() + ": " + of(field.type()))
          .collect(Collectors.joining(", ", "struct<", ">"));
    } else if (type instanceof Types.ListType list) {
      return "list<" + of(list.elementType()) + ">";
    } else if (type instanceof Types.MapType map) {
      return "map<" + of(map.keyType()) + ", " + of(map.valueType()) + ">";
    }
    return type.toString();
  }
}
