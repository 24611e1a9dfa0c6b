package io.moraine.cli.sql;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.moraine.format.scan.GenericValues;
import io.moraine.format.scan.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expression.Operation;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Translates the filters of a scan in DuckDB's plan. Only a comparison of a bare column with a
 * constant of its own type is taken, under AND and OR. All else counts as true.
 */
final class PlanFilters {
  private static final Expression UNKNOWN = Expressions.alwaysTrue();
  private static final Map<String, Operation> COMPARISONS =
      Map.of(
          "COMPARE_EQUAL", Operation.EQ,
          "COMPARE_NOTEQUAL", Operation.NOT_EQ,
          "COMPARE_LESSTHAN", Operation.LT,
          "COMPARE_LESSTHANOREQUALTO", Operation.LT_EQ,
          "COMPARE_GREATERTHAN", Operation.GT,
          "COMPARE_GREATERTHANOREQUALTO", Operation.GT_EQ,
          "COMPARE_IN", Operation.IN,
          "OPERATOR_IS_NULL", Operation.IS_NULL,
          "OPERATOR_IS_NOT_NULL", Operation.NOT_NULL);

  /** Iceberg walks expressions by recursion. */
  private static final int MAX_OPERANDS = 200;

  /** Partition transforms overflow on dates near DuckDB's infinity. */
  private static final long MAX_DAYS = 3_000_000;

  private final Schema schema;

  PlanFilters(Schema schema) {
    this.schema = schema;
  }

  /** The filters pushed into the scan, and those of its parent if that is a filter. */
  Expression of(JsonNode scan, JsonNode parent) {
    Expression pushed =
        all(
            scan.path("table_filters").path("filters"),
            entry -> pushed(entry.path("value"), child(schema.asStruct(), entry.path("key"))));
    if (!parent.path("type").asText().equals("LOGICAL_FILTER")) {
      return pushed;
    }
    return Expressions.and(
        pushed, all(parent.path("expressions"), test -> bound(test, at -> output(scan, at))));
  }

  private Types.@Nullable NestedField output(JsonNode scan, int at) {
    JsonNode projection = scan.path("projection_ids");
    JsonNode column =
        scan.path("column_indexes").path(projection.isEmpty() ? at : projection.path(at).asInt(-1));
    return column.path("index_type").asText().equals("FULL_READ")
        ? child(schema.asStruct(), column.path("index"))
        : null;
  }

  private Expression pushed(JsonNode filter, Types.@Nullable NestedField field) {
    if (field == null) {
      return UNKNOWN;
    }
    return switch (filter.path("filter_type").asText()) {
      case "CONJUNCTION_AND" -> all(filter.path("child_filters"), part -> pushed(part, field));
      case "CONJUNCTION_OR" -> any(filter.path("child_filters"), part -> pushed(part, field));
      case "OPTIONAL_FILTER" -> pushed(filter.path("child_filter"), field);
      case "STRUCT_EXTRACT" ->
          pushed(filter.path("child_filter"), child(field.type(), filter.path("child_idx")));
      case "CONSTANT_COMPARISON" ->
          compare(filter.path("comparison_type").asText(), field, List.of(filter.path("constant")));
      case "IN_FILTER" -> compare("COMPARE_IN", field, filter.path("values"));
      case "IS_NULL" -> compare("OPERATOR_IS_NULL", field, List.of());
      case "IS_NOT_NULL" -> compare("OPERATOR_IS_NOT_NULL", field, List.of());
      // On a struct, the expression's column may be one of its fields.
      case "EXPRESSION_FILTER" ->
          field.type().isPrimitiveType() ? bound(filter.path("expr"), at -> field) : UNKNOWN;
      default -> UNKNOWN;
    };
  }

  private Expression bound(JsonNode test, IntFunction<Types.@Nullable NestedField> columns) {
    String type = test.path("type").asText();
    if (type.equals("CONJUNCTION_AND")) {
      return all(test.path("children"), part -> bound(part, columns));
    } else if (type.equals("CONJUNCTION_OR")) {
      return any(test.path("children"), part -> bound(part, columns));
    }
    List<JsonNode> operands = new ArrayList<>();
    (test.has("left") ? List.of(test.path("left"), test.path("right")) : test.path("children"))
        .forEach(operands::add);
    if (operands.isEmpty() || !operands.get(0).path("type").asText().equals("BOUND_REF")) {
      return UNKNOWN;
    }
    Types.NestedField field = columns.apply(operands.remove(0).path("index").asInt(-1));
    return field == null
        ? UNKNOWN
        : compare(type, field, operands.stream().map(operand -> operand.path("value")).toList());
  }

  private Expression compare(
      String comparison, Types.NestedField field, Iterable<JsonNode> constants) {
    Operation operation = COMPARISONS.get(comparison);
    String name = schema.findColumnName(field.fieldId());
    List<Object> values = new ArrayList<>();
    for (JsonNode constant : constants) {
      Object value =
          constant.hasNonNull("value")
              ? constant(field.type(), constant.path("type"), constant.path("value"))
              : null;
      if (value == null) {
        return UNKNOWN;
      }
      values.add(value);
    }
    if (operation == null || !field.equals(schema.findField(name))) {
      return UNKNOWN;
    }
    return switch (operation) {
      case IS_NULL, NOT_NULL -> Expressions.predicate(operation, name);
      case IN -> Expressions.in(name, values);
      default -> Expressions.predicate(operation, name, values.get(0));
    };
  }

  /** Null unless it has just the column's type, and a value that Iceberg compares alike. */
  private static @Nullable Object constant(Type column, JsonNode type, JsonNode value) {
    String id = type.path("id").asText().replace("TIMESTAMP WITH TIME ZONE", "TIMESTAMPTZ");
    if (column instanceof Types.DecimalType decimal) {
      boolean fits =
          id.equals("DECIMAL") && type.path("type_info").path("scale").asInt(-1) == decimal.scale();
      return fits ? new BigDecimal(unscaled(value), decimal.scale()) : null;
    } else if (!column.isPrimitiveType() || !id.equals(SqlTypes.of(column))) {
      return null;
    }
    return switch (column.typeId()) {
      case BOOLEAN -> value.asBoolean();
      case INTEGER, LONG, TIME -> value.asLong();
      case FLOAT, DOUBLE ->
          value.isNumber() && Double.isFinite(value.asDouble()) ? value.asDouble() : null;
      case DATE -> Math.abs(value.asLong()) < MAX_DAYS ? value.asInt() : null;
      case TIMESTAMP ->
          Math.abs(TimeUnit.MICROSECONDS.toDays(value.asLong())) < MAX_DAYS ? value.asLong() : null;
      case TIMESTAMP_NANO -> nanos(column, value.asLong());
      // The upper end of a LIKE prefix need not be valid UTF-8.
      case STRING ->
          value.isTextual() && value.asText().indexOf('\ufffd') < 0 ? value.asText() : null;
      default -> null;
    };
  }

  /** As text, because Iceberg takes a number for microseconds. */
  private static @Nullable String nanos(Type column, long nanos) {
    boolean isFinite = Math.abs(nanos) < Long.MAX_VALUE - TimeUnit.DAYS.toNanos(400);
    return isFinite ? Values.text(requireNonNull(GenericValues.of(column, nanos))) : null;
  }

  private static BigInteger unscaled(JsonNode value) {
    return value.isObject()
        ? value
            .path("upper")
            .bigIntegerValue()
            .shiftLeft(Long.SIZE)
            .add(value.path("lower").bigIntegerValue())
        : value.bigIntegerValue();
  }

  private static Types.@Nullable NestedField child(Type parent, JsonNode index) {
    boolean exists =
        parent.isStructType()
            && index.canConvertToInt()
            && index.asInt() < parent.asStructType().fields().size();
    return exists ? parent.asStructType().fields().get(index.asInt()) : null;
  }

  private static Expression all(JsonNode parts, Function<JsonNode, Expression> translate) {
    return parts.valueStream().limit(MAX_OPERANDS).map(translate).reduce(UNKNOWN, Expressions::and);
  }

  private static Expression any(JsonNode parts, Function<JsonNode, Expression> translate) {
    return parts.size() > MAX_OPERANDS
        ? UNKNOWN
        : parts.valueStream().map(translate).reduce(Expressions::or).orElse(UNKNOWN);
  }
}
