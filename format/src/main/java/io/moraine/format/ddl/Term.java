package io.moraine.format.ddl;

import io.moraine.format.rows.DataException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.UnboundTerm;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Types;

/**
 * A column, or a transform of one, to partition or sort by.
 *
 * @param size the number of buckets or the width of a truncation; otherwise 0
 */
record Term(Kind kind, int size, String column) {
  private static final Pattern CALL = Pattern.compile("(\\w++)\\s*+\\((.*)\\)", Pattern.DOTALL);
  private static final String HINT =
      "Give a column, or year(ts), month(ts), day(ts), hour(ts), bucket(16, id) or"
          + " truncate(4, name).";

  enum Kind {
    IDENTITY,
    YEAR,
    MONTH,
    DAY,
    HOUR,
    BUCKET,
    TRUNCATE;

    String word() {
      return name().toLowerCase(Locale.ROOT);
    }

    boolean isSized() {
      return this == BUCKET || this == TRUNCATE;
    }

    boolean isTime() {
      return this != IDENTITY && !isSized();
    }
  }

  static Term parse(Schema schema, String text) {
    Matcher call = CALL.matcher(text);
    if (!call.matches() || schema.findField(text) != null) {
      if (text.contains("(") && Columns.find(schema, text).isEmpty()) {
        throw invalid(text, "it is neither a column nor a transform of one");
      }
      return of(schema, Kind.IDENTITY, 0, text);
    }
    Kind kind = kind(text, call.group(1));
    if (!kind.isSized()) {
      return of(schema, kind, 0, call.group(2));
    }
    List<String> arguments = Syntax.split(call.group(2));
    for (int i = 0; i < 2 && arguments.size() == 2; i++) {
      if (arguments.get(i).matches("0*[1-9]\\d{0,8}")) {
        return of(schema, kind, Integer.parseInt(arguments.get(i)), arguments.get(1 - i));
      }
    }
    throw invalid(text, kind.word() + " takes a positive number and a column");
  }

  static Term of(Schema schema, PartitionField field) {
    String[] transform = field.transform().toString().split("[\\[\\]]", -1);
    return new Term(
        kind(field.name(), transform[0]),
        transform.length > 1 ? Integer.parseInt(transform[1]) : 0,
        schema.findColumnName(field.sourceId()));
  }

  private static Kind kind(String text, String transform) {
    String word = transform.toLowerCase(Locale.ROOT);
    return Stream.of(Kind.values())
        .filter(known -> word.equals(known.word()) || word.equals(known.word() + "s"))
        .findFirst()
        .orElseThrow(() -> invalid(text, "there is no transform " + transform));
  }

  private static Term of(Schema schema, Kind kind, int size, String column) {
    Types.NestedField field = Columns.get(schema, column);
    var term = new Term(kind, size, Columns.name(schema, field));
    if (Columns.isRepeated(schema, field)) {
      throw new DataException(
          "Cannot partition or sort by %s, which is inside a list or map".formatted(term.column));
    }
    if (!field.type().isPrimitiveType() || !term.transform().canTransform(field.type())) {
      throw new DataException(
          "Cannot partition or sort by %s: %s has the type %s"
              .formatted(term, term.column, Columns.typeName(field.type())),
          kind.word() + " takes " + term.accepted() + ".");
    }
    return term;
  }

  private String accepted() {
    return switch (kind) {
      case IDENTITY -> "a column of single values";
      case YEAR, MONTH, DAY -> "a date or a timestamp";
      case HOUR -> "a timestamp";
      case BUCKET -> "any single value but a boolean, float or double";
      case TRUNCATE -> "an int, long, decimal, string or binary";
    };
  }

  Transform<?, ?> transform() {
    return Transforms.fromString(kind.isSized() ? kind.word() + "[" + size + "]" : kind.word());
  }

  UnboundTerm<?> expression() {
    return kind == Kind.IDENTITY
        ? Expressions.ref(column)
        : Expressions.transform(column, transform());
  }

  /** The name that Iceberg gives to the partition field of a new table. */
  String fieldName() {
    return switch (kind) {
      case IDENTITY -> column;
      case TRUNCATE -> column + "_trunc";
      default -> column + "_" + kind.word();
    };
  }

  void addTo(PartitionSpec.Builder spec, String name) {
    switch (kind) {
      case IDENTITY -> spec.identity(column);
      case YEAR -> spec.year(column, name);
      case MONTH -> spec.month(column, name);
      case DAY -> spec.day(column, name);
      case HOUR -> spec.hour(column, name);
      case BUCKET -> spec.bucket(column, size, name);
      case TRUNCATE -> spec.truncate(column, size, name);
    }
  }

  @Override
  public String toString() {
    return kind == Kind.IDENTITY
        ? column
        : "%s(%s%s)".formatted(kind.word(), kind.isSized() ? size + ", " : "", column);
  }

  private static DataException invalid(String text, String reason) {
    return new DataException("Cannot read '%s': %s".formatted(text, reason), HINT);
  }
}
