package io.moraine.format.load;

import io.moraine.format.ddl.TypeText;
import io.moraine.format.input.ColumnNames;
import io.moraine.format.input.ReadOptions;
import io.moraine.format.load.Inference.NewField;
import io.moraine.format.rows.DataException;
import io.moraine.format.text.Phrases;
import io.moraine.format.value.BadValue;
import io.moraine.format.value.Times;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Matches the files' columns with a table's by name, and finds those that it lacks. */
final class SchemaFit {
  private final LoadRequest request;
  private final Schema schema;
  private final Set<String> notes = new LinkedHashSet<>();
  private final Inference inference = new Inference(notes::add);
  private final List<Addition> additions = new ArrayList<>();
  private final Map<String, Type> givenTypes = new LinkedHashMap<>();

  /**
   * A field to add.
   *
   * @param parent the full name of the struct that gets it, or empty for the table
   */
  record Addition(String parent, String name, Type type) {}

  /** A table that is yet to be made has no columns. */
  SchemaFit(Schema schema, List<Seen> files, LoadRequest request) {
    this.schema = schema;
    this.request = request;
    request.types().forEach((name, type) -> givenTypes.put(name, TypeText.parse(type)));
    fit(schema.asStruct(), "", files);
    checkGivenTypes();
  }

  List<Addition> additions() {
    return additions;
  }

  Collection<String> notes() {
    return notes;
  }

  private void fit(Types.StructType struct, String path, List<Seen> objects) {
    ColumnNames names =
        new ColumnNames(struct.fields().stream().map(Types.NestedField::name).toList());
    Map<String, List<Seen>> matched = new LinkedHashMap<>();
    List<Seen> rests = new ArrayList<>();
    for (Seen object : objects) {
      Set<String> found = new HashSet<>();
      Set<String> unknown = new HashSet<>();
      object
          .shape()
          .fields()
          .forEach(
              (name, shape) ->
                  find(names, name, object)
                      .ifPresentOrElse(
                          column -> {
                            found.add(column);
                            matched
                                .computeIfAbsent(column, first -> new ArrayList<>())
                                .add(object.with(shape));
                          },
                          () -> unknown.add(name)));
      if (path.isEmpty() && !object.shape().fields().isEmpty()) {
        checkMissing(object, found, unknown);
      }
      rests.add(
          new Seen(
              object.file(),
              object.shape().only(unknown),
              object.conventions(),
              object.isFromHeader()));
    }
    matched.forEach((column, seen) -> fitInside(struct.field(column), seen));
    Inference.fieldsOf(rests, path).forEach(field -> addOrRefuse(path, field));
  }

  private void fitInside(Types.NestedField field, List<Seen> seen) {
    String path = schema.findColumnName(field.fieldId());
    if (field.type() instanceof Types.StructType struct) {
      fit(struct, path, seen.stream().filter(one -> one.shape().isObject()).toList());
    } else if (field.type() instanceof Types.ListType list) {
      fitInside(
          list.field(list.elementId()),
          seen.stream().flatMap(one -> one.shape().element().map(one::with).stream()).toList());
    } else if (field.type() instanceof Types.MapType map) {
      fitInside(
          map.field(map.valueId()),
          seen.stream().flatMap(one -> one.shape().mapValues().stream().map(one::with)).toList());
    } else if (Times.hasZone(field.type())
        && request.reading().zone() == null
        && seen.stream().anyMatch(one -> one.shape().hasLocalTimes())) {
      notes.add(
          "Times without an offset in column %s are taken as UTC; --timezone names another zone"
              .formatted(path));
    }
  }

  private void checkMissing(Seen file, Set<String> found, Set<String> unknown) {
    List<Types.NestedField> missing =
        schema.columns().stream().filter(column -> !found.contains(column.name())).toList();
    if (found.isEmpty() && !missing.isEmpty()) {
      throw new DataException(
          "%s has none of the table's columns. It has %s"
              .formatted(file.file(), Phrases.list(unknown.stream().sorted().toList())),
          "Check the table's name, and the file's header and delimiter.");
    }
    for (Types.NestedField column : missing) {
      if (column.isRequired() && column.writeDefault() == null) {
        throw new DataException(
            "%s has no column %s, which the table requires".formatted(file.file(), column.name()));
      }
    }
    if (!missing.isEmpty()) {
      notes.add(
          "%s has no %s, so its rows get null or the default there"
              .formatted(
                  file.file(),
                  Phrases.list(missing.stream().map(Types.NestedField::name).toList())));
    }
  }

  private void addOrRefuse(String parent, NewField field) {
    Seen first = field.seen().get(0);
    String path = Inference.pathOf(parent, field.name());
    if (schema.columns().isEmpty() || request.extraColumns() == LoadRequest.ExtraColumns.ADD) {
      boolean keepsCase =
          !first.isFromHeader() || request.reading().flags().contains(ReadOptions.Flag.KEEP_CASE);
      String name = keepsCase ? field.name() : ColumnNames.folded(field.name());
      Optional<Type> given = parent.isEmpty() ? takeGivenType(name) : Optional.empty();
      additions.add(
          new Addition(
              parent,
              name,
              given.orElseGet(
                  () -> inference.typeOf(Inference.pathOf(parent, name), field.seen()))));
    } else if (request.extraColumns() == LoadRequest.ExtraColumns.IGNORE) {
      notes.add("Column %s is left out".formatted(path));
    } else {
      throw Conversions.unknownColumn().inside(path).at(first.file());
    }
  }

  private Optional<Type> takeGivenType(String column) {
    return givenTypes.keySet().stream()
        .filter(name -> ColumnNames.folded(name).equals(ColumnNames.folded(column)))
        .findFirst()
        .map(givenTypes::remove);
  }

  /** A job gives the same flags on its first run and on later ones. */
  private void checkGivenTypes() {
    for (Types.NestedField column : schema.columns()) {
      Optional<Type> given = takeGivenType(column.name());
      if (given.isPresent() && !TypeNames.of(given.get()).equals(TypeNames.of(column.type()))) {
        throw new DataException(
            "Column %s of the table is %s, not %s"
                .formatted(column.name(), TypeNames.of(column.type()), TypeNames.of(given.get())),
            "--type is for new columns. `moraine table alter` widens one.");
      }
    }
    if (!givenTypes.isEmpty()) {
      throw new DataException(
          "--type names %s, which is no column of the files"
              .formatted(givenTypes.keySet().iterator().next()));
    }
  }

  private static Optional<String> find(ColumnNames names, String name, Seen object) {
    try {
      return names.find(name);
    } catch (BadValue e) {
      throw e.at(object.file());
    }
  }
}
