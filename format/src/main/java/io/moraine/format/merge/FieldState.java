package io.moraine.format.merge;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/**
 * One field of a schema without its children, so that fields can be merged one by one.
 *
 * @param parent the id of the struct, list or map that holds it
 * @param type for a nested type, an empty stand-in of its kind
 */
record FieldState(
    int parent,
    String name,
    Type type,
    boolean required,
    Optional<String> doc,
    Optional<Literal<?>> initialDefault,
    Optional<Literal<?>> writeDefault) {
  static final int TOP = -1;

  private static final Type STRUCT = Types.StructType.of();
  private static final Type LIST = Types.ListType.ofOptional(0, STRUCT);
  private static final Type MAP = Types.MapType.ofOptional(0, 1, STRUCT, STRUCT);

  /** All fields by id, in the schema's order. */
  static Map<Integer, FieldState> allOf(Schema schema) {
    Map<Integer, FieldState> fields = new LinkedHashMap<>();
    collect(TOP, schema.columns(), fields);
    return fields;
  }

  private static void collect(
      int parent, List<Types.NestedField> children, Map<Integer, FieldState> into) {
    for (Types.NestedField child : children) {
      Type type = child.type();
      Type shallow =
          type.isStructType() ? STRUCT : type.isListType() ? LIST : type.isMapType() ? MAP : type;
      into.put(
          child.fieldId(),
          new FieldState(
              parent,
              child.name(),
              shallow,
              child.isRequired(),
              Optional.ofNullable(child.doc()),
              Optional.ofNullable(child.initialDefaultLiteral()),
              Optional.ofNullable(child.writeDefaultLiteral())));
      if (type.isNestedType()) {
        collect(child.fieldId(), type.asNestedType().fields(), into);
      }
    }
  }

  /** Puts fields together again; siblings stand in the map's order. */
  static List<Types.NestedField> assemble(Map<Integer, FieldState> fields) {
    return assemble(
        TOP,
        fields,
        fields.keySet().stream()
            .collect(Collectors.groupingBy(id -> requireNonNull(fields.get(id)).parent())));
  }

  private static List<Types.NestedField> assemble(
      int parent, Map<Integer, FieldState> fields, Map<Integer, List<Integer>> children) {
    List<Types.NestedField> assembled = new ArrayList<>();
    for (int id : children.getOrDefault(parent, List.of())) {
      FieldState field = requireNonNull(fields.get(id));
      assembled.add(
          Types.NestedField.builder()
              .withId(id)
              .withName(field.name)
              .isOptional(!field.required)
              .ofType(field.typeWith(assemble(id, fields, children)))
              .withDoc(field.doc.orElse(null))
              .withInitialDefault(field.initialDefault.orElse(null))
              .withWriteDefault(field.writeDefault.orElse(null))
              .build());
    }
    return assembled;
  }

  private Type typeWith(List<Types.NestedField> children) {
    if (!type.isNestedType()) {
      return type;
    }
    if (type.isStructType()
        ? children.isEmpty()
        : children.size() != type.asNestedType().fields().size()) {
      throw new Refusal(
          Rule.SCHEMA, "The two sides' changes leave %s without its fields".formatted(name));
    }
    Types.NestedField first = children.get(0);
    Types.NestedField last = children.get(children.size() - 1);
    if (type.isListType()) {
      return last.isRequired()
          ? Types.ListType.ofRequired(last.fieldId(), last.type())
          : Types.ListType.ofOptional(last.fieldId(), last.type());
    }
    if (type.isMapType()) {
      return last.isRequired()
          ? Types.MapType.ofRequired(first.fieldId(), last.fieldId(), first.type(), last.type())
          : Types.MapType.ofOptional(first.fieldId(), last.fieldId(), first.type(), last.type());
    }
    return Types.StructType.of(children);
  }

  /** Whether values written as this field's type can be read as another. */
  boolean isReadableAs(Type other) {
    return type.equals(other)
        || (other.isPrimitiveType() && TypeUtil.isPromotionAllowed(type, other.asPrimitiveType()));
  }
}
