package io.moraine.format.ddl;

import io.moraine.format.rows.DataException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Finds columns and nested fields by the names that people type. */
final class Columns {
  private static final int MAX_LISTED = 20;
  private static final Set<Type.TypeID> V3_TYPES =
      Set.of(Type.TypeID.TIMESTAMP_NANO, Type.TypeID.VARIANT, Type.TypeID.UNKNOWN);

  private Columns() {}

  /** By the exact name, else by the one name that differs in letter case alone. */
  static Optional<Types.NestedField> find(Schema schema, String text) {
    if (text.isEmpty()) {
      return Optional.empty();
    }
    Types.NestedField verbatim = schema.findField(text);
    if (verbatim != null) {
      return Optional.of(verbatim);
    }
    String name = unquoted(text.strip());
    Map<String, Integer> ids = TypeUtil.indexByName(schema.asStruct());
    if (ids.containsKey(name)) {
      return Optional.of(schema.findField(name));
    }
    List<String> alike = ids.keySet().stream().filter(name::equalsIgnoreCase).sorted().toList();
    if (alike.size() > 1) {
      throw new DataException(
          "%s could be %s".formatted(name, String.join(" or ", alike)),
          "Type the name in its own letter case.");
    }
    return alike.stream().findFirst().map(schema::findField);
  }

  static Types.NestedField get(Schema schema, String text) {
    return find(schema, text).orElseThrow(() -> missing(schema, text));
  }

  /** The items of option values, each of which is one column's name or a list. */
  static List<String> items(Schema schema, List<String> values) {
    List<String> items = new ArrayList<>();
    for (String value : values) {
      if (!value.isEmpty() && schema.findField(value) != null) {
        items.add(value);
      } else if (!value.isBlank() && !meansNone(schema, value)) {
        items.addAll(Syntax.split(value));
      }
    }
    return items;
  }

  /** The names in a text that is one column's name or a list. */
  static List<String> names(Schema schema, String text) {
    return !text.isEmpty() && schema.findField(text) != null ? List.of(text) : Syntax.split(text);
  }

  /** A name for a field. A dot in it must be quoted, since it would otherwise read as a path. */
  static String newName(String text) {
    String name = unquoted(text.strip());
    if (name.isEmpty() || (name.contains(".") && name.equals(text.strip()))) {
      throw new DataException(
          "'" + text + "' cannot be a column's new name",
          "Give the name alone, also for a nested field, and in double quotes if it holds a dot.");
    }
    return name;
  }

  /** Refuses types and defaults that came with a later format version. */
  static void requireSupport(Schema schema, int formatVersion) {
    for (Types.NestedField field : TypeUtil.indexById(schema.asStruct()).values()) {
      if (field.writeDefault() != null) {
        requireVersion3("A default for " + name(schema, field), formatVersion);
      }
      if (V3_TYPES.contains(field.type().typeId())) {
        requireVersion3(
            "The type %s of %s".formatted(field.type(), name(schema, field)), formatVersion);
      }
    }
  }

  static void requireVersion3(String subject, int formatVersion) {
    if (formatVersion < 3) {
      throw new DataException(
          "%s needs format version 3, and the table has version %d"
              .formatted(subject, formatVersion),
          "Give --property format-version=3 first, if all your engines read that version.");
    }
  }

  private static boolean meansNone(Schema schema, String value) {
    return value.strip().equalsIgnoreCase("none") && find(schema, value).isEmpty();
  }

  static String name(Schema schema, Types.NestedField field) {
    return schema.findColumnName(field.fieldId());
  }

  /** The field and all that hold it, innermost first. */
  static List<Types.NestedField> withParents(Schema schema, Types.NestedField field) {
    Map<Integer, Integer> parents = TypeUtil.indexParents(schema.asStruct());
    List<Types.NestedField> chain = new ArrayList<>();
    for (Integer id = field.fieldId(); id != null; id = parents.get(id)) {
      chain.add(schema.findField(id));
    }
    return chain;
  }

  static Types.@Nullable NestedField parent(Schema schema, Types.NestedField field) {
    List<Types.NestedField> chain = withParents(schema, field);
    return chain.size() > 1 ? chain.get(1) : null;
  }

  /** The fields of the table, struct, list or map that holds this one, itself included. */
  static List<Types.NestedField> siblings(Schema schema, Types.NestedField field) {
    Types.NestedField parent = parent(schema, field);
    return parent == null ? schema.columns() : parent.type().asNestedType().fields();
  }

  /** Whether a row may hold any number of values of the field. */
  static boolean isRepeated(Schema schema, Types.NestedField field) {
    return withParents(schema, field).stream().skip(1).anyMatch(p -> !p.type().isStructType());
  }

  /** The type without the fields that are nested in it. */
  static String typeName(Type type) {
    return type.isNestedType() ? type.typeId().name().toLowerCase(Locale.ROOT) : type.toString();
  }

  private static String unquoted(String text) {
    if (text.indexOf('"') < 0 && text.indexOf('`') < 0) {
      return text;
    }
    var syntax = new Syntax(text, "Quote a name as \"unit price\", and double a quote inside it.");
    List<String> path = syntax.path();
    syntax.expectEnd();
    return String.join(".", path);
  }

  private static DataException missing(Schema schema, String text) {
    List<String> names = schema.columns().stream().map(Types.NestedField::name).toList();
    return new DataException(
        text.isBlank() ? "A column's name is missing" : "There is no column " + text.strip(),
        "The columns are "
            + String.join(", ", names.subList(0, Math.min(names.size(), MAX_LISTED)))
            + (names.size() > MAX_LISTED ? " and " + (names.size() - MAX_LISTED) + " more." : "."));
  }
}
