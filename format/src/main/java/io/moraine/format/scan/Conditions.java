package io.moraine.format.scan;

import static java.util.Objects.requireNonNull;

import io.moraine.format.rows.DataException;
import io.moraine.format.rows.FieldPath;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Predicate;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.And;
import org.apache.iceberg.expressions.Binder;
import org.apache.iceberg.expressions.BoundPredicate;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expression.Operation;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Or;
import org.apache.iceberg.expressions.UnboundPredicate;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * Gives an unbound expression the meaning that it has in DuckDB, which Iceberg's evaluators do not:
 * no comparison holds for null, NaN is the largest number, the two zeros are equal, and UUIDs are
 * ordered as their text.
 */
final class Conditions {
  private Conditions() {}

  /** An exact test of rows that have this schema. */
  static Predicate<Record> test(Expression filter, Schema schema) {
    return compile(Expressions.rewriteNot(filter), schema);
  }

  /**
   * An expression that Iceberg may prune with: it holds for every row that passes the filter.
   *
   * @param ignored ids of the columns whose statistics must not be used
   */
  static Expression pruning(Expression filter, Schema schema, Set<Integer> ignored) {
    return widen(Expressions.rewriteNot(filter), schema, ignored);
  }

  /** The top-level columns that the filter looks into. */
  static Set<Integer> columns(Expression filter, Schema schema) {
    Set<Integer> ids = new HashSet<>();
    Deque<Expression> rest = new ArrayDeque<>(List.of(Expressions.rewriteNot(filter)));
    while (!rest.isEmpty()) {
      Expression next = rest.pop();
      if (next instanceof And and) {
        rest.addAll(List.of(and.left(), and.right()));
      } else if (next instanceof Or or) {
        rest.addAll(List.of(or.left(), or.right()));
      } else if (next instanceof UnboundPredicate<?> predicate) {
        ids.add(pathOf(predicate, schema).top().fieldId());
      }
    }
    return ids;
  }

  private static Predicate<Record> compile(Expression filter, Schema schema) {
    if (filter instanceof And and) {
      return compile(and.left(), schema).and(compile(and.right(), schema));
    } else if (filter instanceof Or or) {
      return compile(or.left(), schema).or(compile(or.right(), schema));
    } else if (filter instanceof UnboundPredicate<?> predicate) {
      FieldPath path = pathOf(predicate, schema);
      int[] positions = path.positionsIn(schema);
      Predicate<Object> holds = valueTest(predicate, path.field().type(), schema);
      return row -> {
        Object value = FieldPath.valueAt(row, positions);
        return value == null ? predicate.op() == Operation.IS_NULL : holds.test(value);
      };
    }
    return row -> filter.op() == Operation.TRUE;
  }

  private static Predicate<Object> valueTest(
      UnboundPredicate<?> predicate, Type type, Schema schema) {
    if (predicate.op() == Operation.IS_NULL || predicate.op() == Operation.NOT_NULL) {
      return value -> predicate.op() == Operation.NOT_NULL;
    } else if (type.typeId() == Type.TypeID.BINARY || type.typeId() == Type.TypeID.FIXED) {
      throw new DataException(
          "A filter cannot compare the binary column " + predicate.ref().name(),
          "Use `moraine sql`.");
    }
    // A constant outside the type's range binds to true or false.
    Expression bound = Binder.bind(schema.asStruct(), predicate, true);
    if (!(bound instanceof BoundPredicate<?> comparison)) {
      if (type.typeId() == Type.TypeID.FLOAT) {
        // That would be wrong for NaN and the infinities.
        throw new DataException(
            "The float column %s cannot hold %s"
                .formatted(predicate.ref().name(), predicate.literals().get(0).value()));
      }
      return value -> bound.op() == Operation.TRUE;
    } else if (comparison.isSetPredicate()) {
      Set<Object> values = new TreeSet<>(Conditions::compare);
      comparison.asSetPredicate().literalSet().forEach(v -> values.add(generic(type, v)));
      return value -> values.contains(value) == (comparison.op() == Operation.IN);
    }
    Object constant = generic(type, comparison.asLiteralPredicate().literal().value());
    return switch (comparison.op()) {
      case EQ -> value -> compare(value, constant) == 0;
      case NOT_EQ -> value -> compare(value, constant) != 0;
      case LT -> value -> compare(value, constant) < 0;
      case LT_EQ -> value -> compare(value, constant) <= 0;
      case GT -> value -> compare(value, constant) > 0;
      case GT_EQ -> value -> compare(value, constant) >= 0;
      default -> throw new IllegalArgumentException("Not a comparison: " + predicate);
    };
  }

  private static Object generic(Type type, Object constant) {
    return requireNonNull(GenericValues.of(type, constant));
  }

  @SuppressWarnings("unchecked") // Both are generic values of one primitive type.
  private static int compare(Object left, Object right) {
    if (left instanceof Double || left instanceof Float) {
      // Adding zero turns -0.0 into 0.0.
      return Double.compare(
          ((Number) left).doubleValue() + 0.0, ((Number) right).doubleValue() + 0.0);
    } else if (left instanceof String || left instanceof UUID) {
      return Comparators.charSequences().compare(left.toString(), right.toString());
    }
    return ((Comparable<Object>) left).compareTo(right);
  }

  private static Expression widen(Expression filter, Schema schema, Set<Integer> ignored) {
    if (filter instanceof And and) {
      return Expressions.and(
          widen(and.left(), schema, ignored), widen(and.right(), schema, ignored));
    } else if (filter instanceof Or or) {
      return Expressions.or(widen(or.left(), schema, ignored), widen(or.right(), schema, ignored));
    } else if (filter instanceof UnboundPredicate<?> predicate) {
      FieldPath path = pathOf(predicate, schema);
      Types.NestedField field = path.field();
      // Some writers leave the rows with a null struct out of its fields' null counts.
      boolean countsMayLie = !path.holders().isEmpty() && predicate.op() == Operation.IS_NULL;
      return ignored.contains(field.fieldId()) || !field.type().isPrimitiveType() || countsMayLie
          ? Expressions.alwaysTrue()
          : widen(predicate, field.type());
    }
    return filter;
  }

  private static Expression widen(UnboundPredicate<?> predicate, Type type) {
    if (predicate.op() == Operation.IS_NULL || predicate.op() == Operation.NOT_NULL) {
      return predicate;
    }
    return switch (type.typeId()) {
      // Iceberg orders UUIDs as signed numbers, and Parquet's statistics as unsigned ones.
      case UUID -> Expressions.alwaysTrue();
      case FLOAT, DOUBLE -> widenFloating(predicate);
      // Buckets hash the unscaled value.
      case DECIMAL ->
          predicate.literals().stream()
                  .allMatch(
                      literal ->
                          literal.value() instanceof BigDecimal number
                              && number.scale() == ((Types.DecimalType) type).scale())
              ? predicate
              : Expressions.alwaysTrue();
      default -> predicate;
    };
  }

  private static Expression widenFloating(UnboundPredicate<?> predicate) {
    String name = predicate.ref().name();
    boolean hasZero =
        predicate.literals().stream()
            .anyMatch(literal -> ((Number) literal.value()).floatValue() == 0);
    return switch (predicate.op()) {
      case EQ, IN -> hasZero ? Expressions.alwaysTrue() : predicate;
      case LT, LT_EQ ->
          hasZero ? Expressions.lessThanOrEqual(name, (double) Float.MIN_VALUE) : predicate;
      case GT, GT_EQ ->
          Expressions.or(
              hasZero ? Expressions.greaterThanOrEqual(name, (double) -Float.MIN_VALUE) : predicate,
              Expressions.isNaN(name));
      default -> Expressions.alwaysTrue();
    };
  }

  private static FieldPath pathOf(UnboundPredicate<?> predicate, Schema schema) {
    String name = predicate.ref().name();
    FieldPath path = FieldPath.of(schema, schema.findField(name).fieldId());
    if (path.isInListOrMap()) {
      throw new DataException(
          "A filter cannot reach %s, which is inside a list or a map".formatted(name),
          "Use `moraine sql`.");
    }
    return path;
  }
}
