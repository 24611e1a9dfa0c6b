package io.moraine.format.load;

import static java.util.Objects.requireNonNull;

import io.moraine.format.input.ColumnNames;
import io.moraine.format.input.Shape;
import io.moraine.format.rows.DataException;
import io.moraine.format.value.Decimals;
import io.moraine.format.value.TypeGuess;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/** Chooses the types of new columns from what all files hold in them. */
final class Inference {

  private final Consumer<String> notes;
  private int lastId;

  /** A field under the name that it first had, and each file's part of it. */
  record NewField(String name, List<Seen> seen) {}

  Inference(Consumer<String> notes) {
    this.notes = notes;
  }

  /** The fields of some objects, taking names that differ only in case or spaces for one. */
  static List<NewField> fieldsOf(List<Seen> objects, String path) {
    Map<String, NewField> fields = new LinkedHashMap<>();
    for (Seen object : objects) {
      if (object.shape().hasTooManyFields()) {
        throw new DataException(
            "%s has more than %d different keys in %s"
                .formatted(object.file(), Shape.MAX_FIELDS, path.isEmpty() ? "its rows" : path),
            "Where keys are data, load them with --type 'COLUMN=map<string,string>'.");
      }
      object
          .shape()
          .fields()
          .forEach(
              (name, shape) ->
                  fields
                      .computeIfAbsent(
                          ColumnNames.folded(name),
                          key -> new NewField(ColumnNames.tidied(name), new ArrayList<>()))
                      .seen()
                      .add(
                          new Seen(
                              object.file(), shape, object.conventions(), object.isFromHeader())));
    }
    if (fields.containsKey("")) {
      throw new DataException(
          "%s has a column without a name%s"
              .formatted(fields.get("").seen().get(0).file(), path.isEmpty() ? "" : " in " + path));
    }
    return List.copyOf(fields.values());
  }

  static String pathOf(String parent, String name) {
    return parent.isEmpty() ? name : parent + "." + name;
  }

  /** Everything in it is optional. Nested ids are distinct, and the same for the same files. */
  Type typeOf(String path, List<Seen> seen) {
    List<Seen> objects = having(seen, Shape::isObject);
    List<Seen> lists = having(seen, shape -> shape.element().isPresent());
    List<Seen> maps = having(seen, shape -> shape.declared().filter(Type::isMapType).isPresent());
    List<Seen> typed =
        having(seen, shape -> shape.declared().filter(type -> !type.isNestedType()).isPresent());
    boolean isScalar = !typed.isEmpty() || !having(seen, Shape::hasScalars).isEmpty();
    long kinds =
        Stream.of(maps.isEmpty() ? objects : maps, lists).filter(kind -> !kind.isEmpty()).count();
    if (kinds + (isScalar ? 1 : 0) > 1) {
      notes.accept(
          "Column %s is text, with JSON in it: its values are of different shapes".formatted(path));
      return Types.StringType.get();
    } else if (!maps.isEmpty()) {
      lastId += 2;
      return Types.MapType.ofOptional(
          lastId - 1, lastId, partOf(path, "key", maps), partOf(path, "value", maps));
    } else if (!lists.isEmpty()) {
      List<Seen> elements =
          lists.stream().map(list -> list.with(list.shape().element().orElseThrow())).toList();
      return Types.ListType.ofOptional(++lastId, typeOf(path + ".element", elements));
    } else if (!objects.isEmpty()) {
      return structOf(path, objects);
    } else if (!typed.isEmpty()) {
      return widest(path, typed);
    }
    TypeGuess guess = TypeGuess.of(path, seen.stream().map(Seen::sample).toList());
    guess
        .doubt()
        .ifPresent(reason -> notes.accept("Column %s is text: %s".formatted(path, reason)));
    return guess.type();
  }

  private Type structOf(String path, List<Seen> objects) {
    List<Types.NestedField> fields = new ArrayList<>();
    for (NewField field : fieldsOf(objects, path)) {
      fields.add(
          Types.NestedField.optional(
              ++lastId, field.name(), typeOf(pathOf(path, field.name()), field.seen())));
    }
    // Parquet cannot hold a struct without fields.
    return fields.isEmpty() ? Types.StringType.get() : Types.StructType.of(fields);
  }

  private Type partOf(String path, String part, List<Seen> maps) {
    return typeOf(
        pathOf(path, part),
        maps.stream()
            .map(map -> map.with(requireNonNull(map.shape().fields().get(part))))
            .toList());
  }

  private static Type widest(String path, List<Seen> typed) {
    Seen holder = typed.get(0);
    Type widest = declaredIn(holder);
    for (Seen next : typed) {
      Type other = declaredIn(next);
      if (widest instanceof Types.DecimalType a && other instanceof Types.DecimalType b) {
        int scale = Math.max(a.scale(), b.scale());
        int whole = Math.max(a.precision() - a.scale(), b.precision() - b.scale());
        widest = Types.DecimalType.of(Math.min(Decimals.MAX_PRECISION, whole + scale), scale);
      } else if (isWidening(widest, other)) {
        widest = other;
        holder = next;
      } else if (!isWidening(other, widest)) {
        throw new DataException(
            "Column %s is %s in %s, and %s in %s"
                .formatted(path, widest, holder.file(), other, next.file()),
            "Choose one with --type COLUMN=TYPE.");
      }
    }
    return widest;
  }

  private static boolean isWidening(Type from, Type to) {
    return from.equals(to)
        || (to.isPrimitiveType() && TypeUtil.isPromotionAllowed(from, to.asPrimitiveType()));
  }

  /** pandas gives every timestamp nanoseconds, which few have and which need format v3. */
  private static Type declaredIn(Seen seen) {
    Type type = seen.shape().declared().orElseThrow();
    if (type instanceof Types.TimestampNanoType nanos) {
      return nanos.shouldAdjustToUTC()
          ? Types.TimestampType.withZone()
          : Types.TimestampType.withoutZone();
    }
    return type;
  }

  private static List<Seen> having(List<Seen> seen, Predicate<Shape> test) {
    return seen.stream().filter(one -> test.test(one.shape())).toList();
  }
}
