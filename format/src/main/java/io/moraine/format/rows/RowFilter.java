package io.moraine.format.rows;

import io.moraine.format.metadata.InvalidMetadataException;
import java.math.BigDecimal;
import java.util.List;
import net.sf.jsqlparser.JSQLParserException;
import net.sf.jsqlparser.expression.BooleanValue;
import net.sf.jsqlparser.expression.CastExpression;
import net.sf.jsqlparser.expression.DoubleValue;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.NotExpression;
import net.sf.jsqlparser.expression.SignedExpression;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.expression.operators.conditional.AndExpression;
import net.sf.jsqlparser.expression.operators.conditional.OrExpression;
import net.sf.jsqlparser.expression.operators.relational.Between;
import net.sf.jsqlparser.expression.operators.relational.ComparisonOperator;
import net.sf.jsqlparser.expression.operators.relational.ExpressionList;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.expression.operators.relational.IsNullExpression;
import net.sf.jsqlparser.parser.CCJSqlParserUtil;
import net.sf.jsqlparser.schema.Column;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Binder;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Reads an SQL condition that compares columns with constants. */
public final class RowFilter {
  private static final int MAX_CHARS = 4000;

  /** The parser's time grows exponentially with nesting. */
  private static final int MAX_NESTING = 6;

  private final Schema schema;

  private RowFilter(Schema schema) {
    this.schema = schema;
  }

  /** An unbound expression that binds to the schema, or an {@link InvalidMetadataException}. */
  public static Expression parse(String text, Schema schema) {
    try {
      if (text.isBlank()
          || text.length() > MAX_CHARS
          || CCJSqlParserUtil.getNestingDepth(text) > MAX_NESTING) {
        throw new IllegalArgumentException(
            "it must have 1 to %d characters, in at most %d levels of brackets"
                .formatted(MAX_CHARS, MAX_NESTING));
      }
      Expression filter =
          new RowFilter(schema).condition(CCJSqlParserUtil.parseCondExpression(text, false));
      Binder.bind(schema.asStruct(), filter, true);
      return filter;
    } catch (JSQLParserException e) {
      throw new InvalidMetadataException(
          "The filter '%s' is not a valid SQL condition".formatted(text));
    } catch (RuntimeException e) {
      throw new InvalidMetadataException(
          "Cannot use the filter '%s': %s".formatted(text, e.getMessage()));
    }
  }

  private Expression condition(Object node) {
    if (node instanceof ExpressionList<?> brackets && brackets.size() == 1) {
      return condition(brackets.get(0));
    } else if (node instanceof AndExpression and) {
      return Expressions.and(
          condition(and.getLeftExpression()), condition(and.getRightExpression()));
    } else if (node instanceof OrExpression or) {
      return Expressions.or(condition(or.getLeftExpression()), condition(or.getRightExpression()));
    } else if (node instanceof NotExpression not) {
      return Expressions.not(condition(not.getExpression()));
    } else if (node instanceof IsNullExpression test) {
      String column = column(test.getLeftExpression());
      return test.isNot() || test.isUseNotNull()
          ? Expressions.notNull(column)
          : Expressions.isNull(column);
    } else if (node instanceof Between range) {
      String column = column(range.getLeftExpression());
      Expression within =
          Expressions.and(
              Expressions.greaterThanOrEqual(
                  column, constant(range.getBetweenExpressionStart(), column)),
              Expressions.lessThanOrEqual(
                  column, constant(range.getBetweenExpressionEnd(), column)));
      return range.isNot() ? Expressions.not(within) : within;
    } else if (node instanceof InExpression in
        && in.getRightExpression() instanceof ExpressionList<?> list) {
      String column = column(in.getLeftExpression());
      List<Object> values = list.stream().map(item -> constant(item, column)).toList();
      return in.isNot() ? Expressions.notIn(column, values) : Expressions.in(column, values);
    } else if (node instanceof ComparisonOperator comparison) {
      return comparison(comparison);
    }
    throw unsupported(node);
  }

  private Expression comparison(ComparisonOperator comparison) {
    String column = column(comparison.getLeftExpression());
    Object value = constant(comparison.getRightExpression(), column);
    return switch (comparison.getStringExpression()) {
      case "=" -> Expressions.equal(column, value);
      case "<>", "!=" -> Expressions.notEqual(column, value);
      case "<" -> Expressions.lessThan(column, value);
      case "<=" -> Expressions.lessThanOrEqual(column, value);
      case ">" -> Expressions.greaterThan(column, value);
      case ">=" -> Expressions.greaterThanOrEqual(column, value);
      default -> throw unsupported(comparison);
    };
  }

  private String column(Object node) {
    if (!(node instanceof Column column)) {
      throw unsupported(node);
    }
    String name = column.getFullyQualifiedName().replaceAll("[\"`]", "");
    Types.NestedField field =
        schema.findField(name) != null
            ? schema.findField(name)
            : schema.caseInsensitiveFindField(name);
    if (field == null) {
      throw new IllegalArgumentException("there is no column " + name);
    }
    return schema.findColumnName(field.fieldId());
  }

  private Object constant(Object node, String column) {
    Type type = schema.findType(column);
    if (node instanceof CastExpression typed && typed.isImplicitCast()) {
      return constant(typed.getLeftExpression(), column);
    } else if (node instanceof StringValue text) {
      return timeOrText(text.getNotExcapedValue(), type);
    } else if (node instanceof BooleanValue truth) {
      return truth.getValue();
    } else if (node instanceof LongValue
        || node instanceof DoubleValue
        || node instanceof SignedExpression) {
      BigDecimal number = new BigDecimal(node.toString());
      return switch (type.typeId()) {
        case DECIMAL -> number.setScale(((Types.DecimalType) type).scale());
        case FLOAT, DOUBLE -> number.doubleValue();
        case INTEGER, LONG -> number.longValueExact();
        default ->
            throw new IllegalArgumentException(
                "%s is a %s, and %s is a number".formatted(column, type, node));
      };
    }
    throw unsupported(node);
  }

  /** Iceberg reads only whole ISO times. A date is its midnight, and no offset means UTC. */
  private static String timeOrText(String text, Type type) {
    if (type.typeId() != Type.TypeID.TIMESTAMP && type.typeId() != Type.TypeID.TIMESTAMP_NANO) {
      return text;
    }
    String time = text.contains(":") ? text.replace(' ', 'T') : text + "T00:00:00";
    boolean needsOffset =
        type.toString().startsWith("timestamptz") && !time.matches(".*T.*[Z+-].*");
    return needsOffset ? time + "Z" : time;
  }

  private static IllegalArgumentException unsupported(Object node) {
    return new IllegalArgumentException(
        "'%s' is not understood. Compare a column with constants, using =, <>, <, <=, >, >=, IN, BETWEEN, IS NULL, AND, OR and NOT"
            .formatted(node));
  }
}
