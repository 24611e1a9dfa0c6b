package io.moraine.format.rows;

import io.moraine.format.metadata.InvalidMetadataException;
import io.moraine.format.rows.SqlTokens.Kind;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Binder;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expression.Operation;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Reads an SQL condition that compares columns with constants, in one pass over the text. */
public final class RowFilter {
  private static final int MAX_CHARS = 4000;
  private static final int MAX_NESTING = 50;

  /** No column holds a number with a longer exponent, and expanding one could take minutes. */
  private static final int MAX_SCALE = 400;

  private static final Map<String, Operation> COMPARISONS =
      Map.of(
          "=", Operation.EQ,
          "<>", Operation.NOT_EQ,
          "!=", Operation.NOT_EQ,
          "<", Operation.LT,
          "<=", Operation.LT_EQ,
          ">", Operation.GT,
          ">=", Operation.GT_EQ);

  private final SqlTokens tokens;
  private final Schema schema;

  private RowFilter(SqlTokens tokens, Schema schema) {
    this.tokens = tokens;
    this.schema = schema;
  }

  /** An unbound expression that binds to the schema, or an {@link InvalidMetadataException}. */
  public static Expression parse(String text, Schema schema) {
    if (text.isBlank() || text.length() > MAX_CHARS) {
      throw new InvalidMetadataException(
          "A filter must have 1 to %d characters".formatted(MAX_CHARS));
    }
    try {
      SqlTokens tokens = new SqlTokens(text);
      Expression filter = new RowFilter(tokens, schema).anyOf(0);
      tokens.expectEnd();
      Binder.bind(schema.asStruct(), filter, true);
      return filter;
    } catch (RuntimeException e) {
      throw new InvalidMetadataException(
          "Cannot use the filter \"%s\": %s".formatted(text, e.getMessage()));
    }
  }

  private Expression anyOf(int depth) {
    Expression any = allOf(depth);
    while (tokens.take("OR")) {
      any = Expressions.or(any, allOf(depth));
    }
    return any;
  }

  private Expression allOf(int depth) {
    Expression all = operand(depth);
    while (tokens.take("AND")) {
      all = Expressions.and(all, operand(depth));
    }
    return all;
  }

  private Expression operand(int depth) {
    if (depth > MAX_NESTING) {
      throw new IllegalArgumentException("it nests more than %d levels".formatted(MAX_NESTING));
    } else if (tokens.take("NOT")) {
      return Expressions.not(operand(depth + 1));
    } else if (tokens.take("(")) {
      Expression inner = anyOf(depth + 1);
      tokens.expect(")");
      return inner;
    }
    return test(column());
  }

  private Expression test(String column) {
    for (Map.Entry<String, Operation> comparison : COMPARISONS.entrySet()) {
      if (tokens.take(comparison.getKey())) {
        return Expressions.predicate(comparison.getValue(), column, constant(column));
      }
    }
    if (tokens.take("IS")) {
      boolean isNot = tokens.take("NOT");
      tokens.expect("NULL");
      return isNot ? Expressions.notNull(column) : Expressions.isNull(column);
    }
    boolean isNot = tokens.take("NOT");
    if (tokens.take("IN")) {
      List<Object> values = constants(column);
      return isNot ? Expressions.notIn(column, values) : Expressions.in(column, values);
    } else if (tokens.take("BETWEEN")) {
      Expression from = Expressions.greaterThanOrEqual(column, constant(column));
      tokens.expect("AND");
      Expression within =
          Expressions.and(from, Expressions.lessThanOrEqual(column, constant(column)));
      return isNot ? Expressions.not(within) : within;
    }
    throw tokens.expected(isNot ? "IN or BETWEEN" : "=, <>, <, <=, >, >=, IN, BETWEEN or IS NULL");
  }

  private String column() {
    StringJoiner path = new StringJoiner(".");
    do {
      path.add(
          tokens
              .take(Kind.WORD)
              .or(() -> tokens.take(Kind.QUOTED_NAME))
              .orElseThrow(() -> tokens.expected("a column")));
    } while (tokens.take("."));
    String name = path.toString();
    if (schema.findField(name) != null) {
      return name;
    }
    // Iceberg's own look-up fails for every name once two columns differ only in case.
    List<String> similar =
        schema.idToName().values().stream().filter(name::equalsIgnoreCase).toList();
    if (similar.size() != 1) {
      throw new IllegalArgumentException("there is no column " + name);
    }
    return similar.get(0);
  }

  private List<Object> constants(String column) {
    List<Object> values = new ArrayList<>();
    tokens.expect("(");
    do {
      values.add(constant(column));
    } while (tokens.take(","));
    tokens.expect(")");
    return values;
  }

  private Object constant(String column) {
    Type type = schema.findType(column);
    if (tokens.take("TRUE")) {
      return true;
    } else if (tokens.take("FALSE")) {
      return false;
    }
    Optional<String> number = tokens.take(Kind.NUMBER);
    if (number.isPresent()) {
      return number(number.get(), column, type);
    }
    boolean isTyped = tokens.take("DATE") || tokens.take("TIME") || tokens.take("TIMESTAMP");
    String text =
        tokens
            .take(Kind.STRING)
            .orElseThrow(() -> tokens.expected(isTyped ? "a string" : "a constant"));
    return timeOrText(text, type);
  }

  private static Object number(String text, String column, Type type) {
    try {
      BigDecimal number = new BigDecimal(text);
      if (Math.abs((long) number.scale()) > MAX_SCALE) {
        throw new ArithmeticException("The exponent is out of range");
      }
      return switch (type.typeId()) {
        case DECIMAL -> number.setScale(((Types.DecimalType) type).scale());
        case FLOAT, DOUBLE -> number.doubleValue();
        case INTEGER, LONG -> number.longValueExact();
        default ->
            throw new IllegalArgumentException(
                "%s is a %s, and %s is a number".formatted(column, type, text));
      };
    } catch (ArithmeticException | NumberFormatException e) {
      throw new IllegalArgumentException(
          "%s is a %s, which cannot hold %s".formatted(column, type, text), e);
    }
  }

  /** Iceberg reads only whole ISO times. A date is its midnight, and no offset means UTC. */
  private static String timeOrText(String text, Type type) {
    if (type.typeId() != Type.TypeID.TIMESTAMP && type.typeId() != Type.TypeID.TIMESTAMP_NANO) {
      return text;
    }
    String time =
        text.contains(":")
            ? text.replaceFirst("^([\\d-]+) ", "$1T").replace(" ", "")
            : text + "T00:00:00";
    boolean needsOffset =
        type.toString().startsWith("timestamptz") && !time.matches(".*T.*[Z+-].*");
    return needsOffset ? time + "Z" : time;
  }
}
