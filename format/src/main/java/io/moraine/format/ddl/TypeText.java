package io.moraine.format.ddl;

import io.moraine.format.value.Decimals;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Reads a type in Iceberg's spelling or in the usual ones of SQL. */
public final class TypeText {
  static final String HINT =
      "The types are boolean, int, long, float, double, decimal(P,S), date, time, timestamp,"
          + " timestamptz, string, uuid, binary, fixed[N], list<T>, map<K,V> and"
          + " struct<name: T, ...>.";

  private static final int MAX_DEPTH = 50;
  private static final int MICROSECOND_DIGITS = 6;
  private static final int NANOSECOND_DIGITS = 9;

  private final Syntax syntax;
  private int lastId;
  private int depth;

  TypeText(Syntax syntax) {
    this.syntax = syntax;
  }

  /** Nested fields get distinct ids, counted from 1. */
  public static Type parse(String text) {
    var syntax = new Syntax(text, HINT);
    Type type = new TypeText(syntax).type();
    syntax.expectEnd();
    return type;
  }

  Type type() {
    if (++depth > MAX_DEPTH) {
      throw syntax.invalid("types nest at most " + MAX_DEPTH + " deep");
    }
    Type type = named(syntax.word("a type"));
    while (syntax.take("[", "]")) {
      type = Types.ListType.ofOptional(++lastId, type);
    }
    depth--;
    return type;
  }

  /** What follows a field's name: its type, then {@code not null} and a comment in any order. */
  Types.NestedField field(String name) {
    int id = ++lastId;
    return attributes(Types.NestedField.optional(id, name, type()));
  }

  Types.NestedField attributes(Types.NestedField field) {
    if (takeRequired()) {
      return attributes(field.asRequired());
    } else if (syntax.take("comment") || syntax.take("doc")) {
      return attributes(Types.NestedField.from(field).withDoc(syntax.string()).build());
    }
    return syntax.take("null") || syntax.take("optional") ? attributes(field) : field;
  }

  private boolean takeRequired() {
    return syntax.take("not", "null") || syntax.take("required");
  }

  private Type named(String word) {
    return switch (word.toLowerCase(Locale.ROOT)) {
      case "boolean", "bool" -> Types.BooleanType.get();
      case "int", "integer", "smallint", "tinyint", "int32" -> Types.IntegerType.get();
      case "long", "bigint", "int64" -> Types.LongType.get();
      case "float", "real", "float32" -> Types.FloatType.get();
      case "double", "float64" -> doublePrecision();
      case "decimal", "numeric" -> decimal();
      case "date" -> Types.DateType.get();
      case "time" -> time();
      case "timestamp", "timestamp_ntz", "datetime" -> timestamp();
      case "timestamptz", "timestamp_ltz" -> Types.TimestampType.withZone();
      case "timestamp_ns" -> Types.TimestampNanoType.withoutZone();
      case "timestamptz_ns" -> Types.TimestampNanoType.withZone();
      case "string", "text", "varchar", "char", "character" -> anyLength(Types.StringType.get());
      case "binary", "varbinary", "blob", "bytea" -> anyLength(Types.BinaryType.get());
      case "uuid" -> Types.UUIDType.get();
      case "fixed" -> fixed();
      case "variant" -> Types.VariantType.get();
      case "unknown" -> Types.UnknownType.get();
      case "list", "array" -> list();
      case "map" -> map();
      case "struct", "row" -> struct();
      default -> throw syntax.invalid("there is no type " + word);
    };
  }

  private Type doublePrecision() {
    syntax.take("precision");
    return Types.DoubleType.get();
  }

  /** Iceberg has no bounded text or bytes, so a length is read and left out. */
  private Type anyLength(Type type) {
    syntax.take("varying");
    size(0);
    return type;
  }

  private int size(int unlessGiven) {
    if (!syntax.take("(")) {
      return unlessGiven;
    }
    int size = syntax.number();
    syntax.expect(")");
    return size;
  }

  private Type decimal() {
    if (!syntax.take("(")) {
      throw syntax.invalid("a decimal needs its digits in all and after the point: decimal(12,2)");
    }
    int precision = syntax.number();
    int scale = syntax.take(",") ? syntax.number() : 0;
    syntax.expect(")");
    if (precision < 1 || precision > Decimals.MAX_PRECISION || scale > precision) {
      throw syntax.invalid(
          "a decimal has 1 to "
              + Decimals.MAX_PRECISION
              + " digits, which include those after the point");
    }
    return Types.DecimalType.of(precision, scale);
  }

  private Type time() {
    if (size(MICROSECOND_DIGITS) > MICROSECOND_DIGITS) {
      throw syntax.invalid("a time holds microseconds at most");
    }
    return Types.TimeType.get();
  }

  private Type timestamp() {
    int digits = size(MICROSECOND_DIGITS);
    if (digits > NANOSECOND_DIGITS) {
      throw syntax.invalid("a timestamp holds nanoseconds at most");
    }
    boolean zoned = !syntax.take("without", "time", "zone") && syntax.take("with", "time", "zone");
    if (digits > MICROSECOND_DIGITS) {
      return zoned ? Types.TimestampNanoType.withZone() : Types.TimestampNanoType.withoutZone();
    }
    return zoned ? Types.TimestampType.withZone() : Types.TimestampType.withoutZone();
  }

  private Type fixed() {
    String closing = open("[", "]");
    int length = syntax.number();
    syntax.expect(closing);
    if (length == 0) {
      throw syntax.invalid("a fixed type has at least one byte");
    }
    return Types.FixedType.ofLength(length);
  }

  private Type list() {
    String closing = open("<", ">");
    Type element = type();
    boolean required = takeRequired();
    syntax.expect(closing);
    return required
        ? Types.ListType.ofRequired(++lastId, element)
        : Types.ListType.ofOptional(++lastId, element);
  }

  private Type map() {
    String closing = open("<", ">");
    Type key = type();
    syntax.expect(",");
    Type value = type();
    boolean required = takeRequired();
    syntax.expect(closing);
    int keyId = ++lastId;
    int valueId = ++lastId;
    return required
        ? Types.MapType.ofRequired(keyId, valueId, key, value)
        : Types.MapType.ofOptional(keyId, valueId, key, value);
  }

  private Type struct() {
    String closing = open("<", ">");
    List<Types.NestedField> fields = new ArrayList<>();
    do {
      String name = syntax.name();
      if (fields.stream().anyMatch(field -> field.name().equalsIgnoreCase(name))) {
        throw syntax.invalid("two fields are named " + name);
      }
      syntax.take(":");
      fields.add(field(name));
    } while (syntax.take(","));
    syntax.expect(closing);
    return Types.StructType.of(fields);
  }

  /** Takes the bracket or a parenthesis, and returns what closes it. */
  private String open(String bracket, String closing) {
    if (syntax.take("(")) {
      return ")";
    }
    syntax.expect(bracket);
    return closing;
  }
}
