package io.moraine.format.ddl;

import io.moraine.format.rows.DataException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.Schema;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Applies edits of columns to a draft. Iceberg's checks come after these, as a last resort. */
final class ColumnEdits {
  private static final Pattern PLACED =
      Pattern.compile(
          "(.+?)\\s+(first|last|(?:before|after)\\s+.+)",
          Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

  private final DraftTable draft;
  private final ExistingRows rows;

  ColumnEdits(DraftTable draft, ExistingRows rows) {
    this.draft = draft;
    this.rows = rows;
  }

  void add(String text) {
    var syntax = new Syntax(text, ColumnText.HINT);
    var types = new TypeText(syntax);
    do {
      Types.NestedField added = add(ColumnText.read(syntax, types));
      if (syntax.take("first")) {
        update().moveFirst(name(added)).commit();
      } else if (syntax.take("before")) {
        String other = neighbour(added, String.join(".", syntax.path()));
        update().moveBefore(name(added), other).commit();
      } else if (syntax.take("after")) {
        String other = neighbour(added, String.join(".", syntax.path()));
        update().moveAfter(name(added), other).commit();
      } else {
        syntax.take("last");
      }
    } while (syntax.take(","));
    syntax.expectEnd();
  }

  private Types.NestedField add(ColumnText column) {
    Types.NestedField field = column.field();
    List<String> above = column.path().subList(0, column.path().size() - 1);
    Types.NestedField parent = above.isEmpty() ? null : struct(String.join(".", above));
    guards().checkName(parent, null, field.name());
    Columns.requireSupport(new Schema(field), draft.current().formatVersion());
    int id = draft.current().lastColumnId() + 1;
    update()
        .addColumn(
            parent == null ? null : name(parent),
            field.name(),
            field.type(),
            field.doc(),
            field.initialDefaultLiteral())
        .commit();
    Types.NestedField added = draft.schema().findField(id);
    if (field.isRequired()) {
      require(added);
    }
    return added;
  }

  /** The struct of this name, or the one that a list or map of this name holds. */
  private Types.NestedField struct(String name) {
    Types.NestedField field = column(name);
    if (field.type().isListType() || field.type().isMapType()) {
      List<Types.NestedField> parts = field.type().asNestedType().fields();
      field = parts.get(parts.size() - 1);
    }
    if (!field.type().isStructType()) {
      throw new DataException(
          "Cannot add a field to " + name + ", which is not a struct",
          "Put a name that holds a dot in double quotes.");
    }
    return field;
  }

  void drop(String text) {
    for (String item : Columns.names(draft.schema(), text)) {
      Types.NestedField field = structField(item, "drop");
      guards().checkDrop(field);
      update().deleteColumn(name(field)).commit();
    }
  }

  void rename(String column, String text) {
    Types.NestedField field = structField(column, "rename");
    String newName = Columns.newName(text);
    guards().checkName(Columns.parent(draft.schema(), field), field, newName);
    // Iceberg tracks the key by name, and loses a field of it whose parent is renamed.
    String oldPath = name(field);
    String newPath = oldPath.substring(0, oldPath.length() - field.name().length()) + newName;
    Set<Integer> inside = TypeUtil.indexById(Types.StructType.of(field)).keySet();
    List<String> key = new ArrayList<>();
    for (int id : draft.schema().identifierFieldIds()) {
      String path = draft.schema().findColumnName(id);
      key.add(inside.contains(id) ? newPath + path.substring(oldPath.length()) : path);
    }
    update().renameColumn(oldPath, newName).setIdentifierFields(key).commit();
  }

  void move(String text) {
    Matcher placed = PLACED.matcher(text.strip());
    if (!placed.matches()) {
      throw new DataException(
          "Cannot read '%s': it does not say where the column goes".formatted(text),
          "After the column's name, give first, last, before COLUMN or after COLUMN.");
    }
    Types.NestedField field = structField(placed.group(1), "move");
    String[] place = placed.group(2).split("\\s+", 2);
    List<Types.NestedField> siblings = Columns.siblings(draft.schema(), field);
    Types.NestedField last = siblings.get(siblings.size() - 1);
    UpdateSchema moved =
        switch (place[0].toLowerCase(Locale.ROOT)) {
          case "first" -> update().moveFirst(name(field));
          case "last" ->
              last.equals(field) ? update() : update().moveAfter(name(field), name(last));
          case "before" -> update().moveBefore(name(field), neighbour(field, place[1]));
          default -> update().moveAfter(name(field), neighbour(field, place[1]));
        };
    moved.commit();
  }

  /** A nested neighbour may go by its own name alone. */
  private String neighbour(Types.NestedField field, String text) {
    Types.NestedField parent = Columns.parent(draft.schema(), field);
    Types.NestedField other =
        Optional.ofNullable(parent)
            .flatMap(
                struct -> Columns.find(new Schema(struct.type().asStructType().fields()), text))
            .orElseGet(() -> column(text));
    if (other.fieldId() == field.fieldId()
        || !Columns.siblings(draft.schema(), field).contains(other)) {
      throw new DataException(
          "Cannot put %s next to %s".formatted(name(field), name(other)),
          "Name another column of the same table or struct.");
    }
    return name(other);
  }

  void widen(String column, String typeText) {
    Types.NestedField field = column(column);
    Type type = TypeText.parse(typeText);
    if (!type.isPrimitiveType()
        || !TypeUtil.isPromotionAllowed(field.type(), type.asPrimitiveType())) {
      throw new DataException(
          "Cannot change %s from %s to %s"
              .formatted(name(field), Columns.typeName(field.type()), Columns.typeName(type)),
          "Files stay as they are, so only int widens to long, float to double, and a decimal to"
              + " more digits with the same scale.");
    }
    update().updateColumn(name(field), type.asPrimitiveType()).commit();
  }

  void makeOptional(String text) {
    for (String item : Columns.names(draft.schema(), text)) {
      Types.NestedField field = column(item);
      Set<Integer> inside = TypeUtil.indexById(Types.StructType.of(field)).keySet();
      if (!Collections.disjoint(inside, draft.schema().identifierFieldIds())) {
        throw new DataException(
            "Cannot make " + name(field) + " optional: the key uses it",
            "Give another --key, or --key none, ahead of --optional.");
      }
      update().makeColumnOptional(name(field)).commit();
    }
  }

  void makeRequired(String text) {
    Columns.names(draft.schema(), text).forEach(item -> require(column(item)));
  }

  void setKey(List<Types.NestedField> fields) {
    List<String> names = fields.stream().map(this::name).toList();
    names.forEach(name -> Columns.withParents(draft.schema(), column(name)).forEach(this::require));
    update().setIdentifierFields(names).commit();
  }

  void comment(String column, String text) {
    update().updateColumnDoc(name(column(column)), text.isEmpty() ? null : text).commit();
  }

  /** Sets what writers put where they have no value. Existing rows keep theirs. */
  void setDefault(String column, @Nullable String text) {
    Types.NestedField field = structField(column, "set a default for");
    Literal<?> value = text == null ? null : DefaultValues.parse(field, text);
    if (value != null) {
      Columns.requireVersion3("A default for " + name(field), draft.current().formatVersion());
    }
    update().updateColumnDefault(name(field), value).commit();
  }

  private void require(Types.NestedField field) {
    rows.requireNoNulls(draft.schema(), field);
    update().allowIncompatibleChanges().requireColumn(name(field)).commit();
  }

  private Types.NestedField structField(String text, String verb) {
    Types.NestedField field = column(text);
    Types.NestedField parent = Columns.parent(draft.schema(), field);
    if (parent != null && !parent.type().isStructType()) {
      throw new DataException(
          "Cannot %s %s, which is a fixed part of a %s"
              .formatted(verb, name(field), Columns.typeName(parent.type())));
    }
    return field;
  }

  private Types.NestedField column(String text) {
    return Columns.get(draft.schema(), text);
  }

  private String name(Types.NestedField field) {
    return Columns.name(draft.schema(), field);
  }

  private ColumnGuards guards() {
    return new ColumnGuards(draft.current(), rows);
  }

  private UpdateSchema update() {
    return draft.table().updateSchema();
  }
}
