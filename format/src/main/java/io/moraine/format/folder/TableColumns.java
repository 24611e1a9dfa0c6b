package io.moraine.format.folder;

import static java.util.Objects.requireNonNull;

import io.moraine.format.folder.Column.Kind;
import io.moraine.format.folder.Column.Presence;
import io.moraine.format.rows.DataException;
import io.moraine.format.scan.TaskReader;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.MappedFields;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** A table's schema and name mapping as one tree of columns, and the way back. */
final class TableColumns {
  private TableColumns() {}

  static Column of(TableMetadata table) {
    NameMapping mapping = TaskReader.nameMapping(table.properties());
    return Column.of(
        "",
        Kind.STRUCT,
        children(table.schema().columns(), mapping == null ? null : mapping.asMappedFields()));
  }

  private static List<Column> children(List<NestedField> fields, @Nullable MappedFields mapping) {
    List<Column> columns = new ArrayList<>();
    Set<Integer> ids = new HashSet<>();
    for (NestedField field : fields) {
      ids.add(field.fieldId());
      columns.add(column(field, mapping == null ? null : mapping.field(field.fieldId())));
    }
    for (MappedField mapped : mapping == null ? List.<MappedField>of() : mapping.fields()) {
      if (mapped.id() != null && !ids.contains(mapped.id())) {
        String name = mapped.names().stream().findFirst().orElse("");
        columns.add(
            Column.of(name, Kind.DROPPED, children(List.of(), mapped.nestedMapping()))
                .withId(mapped.id())
                .withStoredNames(Set.copyOf(mapped.names())));
      }
    }
    return columns;
  }

  private static Column column(NestedField field, @Nullable MappedField mapped) {
    Type type = field.type();
    Column column;
    if (type.isNestedType()) {
      column =
          Column.of(
              field.name(),
              type.isStructType() ? Kind.STRUCT : type.isListType() ? Kind.LIST : Kind.MAP,
              children(
                  type.asNestedType().fields(), mapped == null ? null : mapped.nestedMapping()));
    } else {
      // A variant that was added since. No file's column fits it, and it keeps its own type.
      column =
          Column.of(
              field.name(),
              type.isPrimitiveType() ? type.asPrimitiveType() : Types.UnknownType.get());
    }
    return column
        .withId(field.fieldId())
        .withStoredNames(mapped == null ? Set.of() : Set.copyOf(mapped.names()))
        .withPresence(field.isRequired() ? Presence.REQUIRED : Presence.OPTIONAL)
        .withComment(field.doc());
  }

  /** The columns keep the defaults, and the schema the key, that they had before. */
  static Schema schema(Column root, Schema before) {
    return new Schema(fields(root, before), before.identifierFieldIds());
  }

  private static List<NestedField> fields(Column parent, Schema before) {
    List<NestedField> fields = new ArrayList<>();
    Set<String> names = new HashSet<>();
    for (Column column : parent.children()) {
      if (column.isDropped()) {
        continue;
      } else if (!names.add(column.name().toLowerCase(Locale.ROOT))) {
        throw new DataException(
            "The source has a column %s, and the table has another of that name"
                .formatted(column.name()),
            "Rename the table's with `moraine table alter`.");
      }
      int id = requireNonNull(column.id());
      NestedField old = before.findField(id);
      fields.add(
          (old == null ? NestedField.builder().withId(id) : NestedField.from(old))
              .withName(column.name())
              .isOptional(!column.isRequired())
              .ofType(old != null && old.type().isVariantType() ? old.type() : type(column, before))
              .withDoc(column.comment())
              .build());
    }
    return fields;
  }

  private static Type type(Column column, Schema before) {
    if (column.kind() == Kind.PRIMITIVE) {
      return column.type();
    }
    List<NestedField> inner = fields(column, before);
    if (column.kind() == Kind.STRUCT) {
      return Types.StructType.of(inner);
    }
    NestedField first = inner.get(0);
    if (column.kind() == Kind.LIST) {
      return first.isOptional()
          ? Types.ListType.ofOptional(first.fieldId(), first.type())
          : Types.ListType.ofRequired(first.fieldId(), first.type());
    }
    NestedField value = inner.get(1);
    return value.isOptional()
        ? Types.MapType.ofOptional(first.fieldId(), value.fieldId(), first.type(), value.type())
        : Types.MapType.ofRequired(first.fieldId(), value.fieldId(), first.type(), value.type());
  }

  static NameMapping mapping(Column root) {
    return NameMapping.of(mapped(root));
  }

  private static List<MappedField> mapped(Column parent) {
    return parent.children().stream()
        .map(
            column ->
                MappedField.of(
                    column.id(),
                    new TreeSet<>(column.storedNames()),
                    column.children().isEmpty() ? null : MappedFields.of(mapped(column))))
        .toList();
  }
}
