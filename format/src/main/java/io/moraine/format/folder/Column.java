package io.moraine.format.folder;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/**
 * A field of a file, of a source or of the table, with those inside it. A list has the child {@code
 * element}, and a map {@code key} and {@code value}.
 *
 * @param id null until a file, a log or the import gives it one
 * @param storedNames what files call it
 */
public record Column(
    @Nullable Integer id,
    String name,
    Set<String> storedNames,
    Kind kind,
    Type.@Nullable PrimitiveType primitive,
    List<Column> children,
    Presence presence,
    @Nullable String comment) {

  /** The shape of the values. */
  public enum Kind {
    PRIMITIVE,
    STRUCT,
    LIST,
    MAP,
    /** Files have it, and the table does not. No other column may take its id or its names. */
    DROPPED
  }

  /** Whether a value may be null. */
  public enum Presence {
    OPTIONAL,
    REQUIRED
  }

  public static Column of(String name, Type.PrimitiveType type) {
    return new Column(
        null, name, Set.of(name), Kind.PRIMITIVE, type, List.of(), Presence.OPTIONAL, null);
  }

  public static Column of(String name, Kind kind, List<Column> children) {
    return new Column(null, name, Set.of(name), kind, null, children, Presence.OPTIONAL, null);
  }

  public Column withId(@Nullable Integer other) {
    return new Column(other, name, storedNames, kind, primitive, children, presence, comment);
  }

  public Column withName(String other) {
    return new Column(id, other, storedNames, kind, primitive, children, presence, comment);
  }

  public Column withPresence(Presence other) {
    return new Column(id, name, storedNames, kind, primitive, children, other, comment);
  }

  public Column withComment(@Nullable String other) {
    return new Column(id, name, storedNames, kind, primitive, children, presence, other);
  }

  Column withStoredNames(Set<String> other) {
    return new Column(id, name, other, kind, primitive, children, presence, comment);
  }

  Column withType(Type.PrimitiveType other) {
    return new Column(id, name, storedNames, kind, other, children, presence, comment);
  }

  Column withChildren(List<Column> other) {
    return new Column(id, name, storedNames, kind, primitive, other, presence, comment);
  }

  Column dropped() {
    List<Column> inner = children.stream().map(Column::dropped).toList();
    return new Column(id, name, storedNames, Kind.DROPPED, null, inner, Presence.OPTIONAL, null);
  }

  boolean isDropped() {
    return kind == Kind.DROPPED;
  }

  boolean isRequired() {
    return presence == Presence.REQUIRED;
  }

  Type.PrimitiveType type() {
    return requireNonNull(primitive);
  }

  /** The one that a file's or a source's column has. */
  String storedName() {
    return storedNames.iterator().next();
  }

  /** As in Spark, case counts only where it tells two apart. Returns -1 for none. */
  static int indexOf(List<Column> columns, String storedName) {
    int similar = -1;
    for (int at = 0; at < columns.size(); at++) {
      for (String known : columns.get(at).storedNames) {
        if (known.equals(storedName)) {
          return at;
        } else if (known.equalsIgnoreCase(storedName)) {
          similar = at;
        }
      }
    }
    return similar;
  }

  /** All that are inside it, each before its own children. */
  Stream<Column> descendants() {
    return children.stream().flatMap(child -> Stream.concat(Stream.of(child), child.descendants()));
  }

  String typeName() {
    return switch (kind) {
      case PRIMITIVE -> type().toString();
      case STRUCT -> "a struct";
      case LIST -> "a list";
      case MAP -> "a map";
      case DROPPED -> "dropped";
    };
  }

  static String path(String parent, String name) {
    return parent.isEmpty() ? name : parent + "." + name;
  }
}
