package io.moraine.cli.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.moraine.format.scan.GenericValues;
import io.moraine.format.scan.Values;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDateTime;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.variants.Variant;
import org.apache.iceberg.variants.Variants;
import org.jspecify.annotations.Nullable;

/** Values and conditions from small pools of awkward cases, so that conditions often hit. */
record RandomValues(Random random) {
  private static final List<String> STRINGS =
      List.of(
          "",
          "a",
          "A",
          "ab",
          "abc",
          "b",
          "it's",
          "é",
          "ÿz",
          "\uffee",
          "😀",
          "😀b",
          "x".repeat(20) + "é");
  private static final List<Double> DOUBLES =
      List.of(
          Double.NaN,
          -0.0,
          0.0,
          0.1,
          1.5,
          -2.5,
          1e10,
          Double.POSITIVE_INFINITY,
          Double.NEGATIVE_INFINITY);
  private static final List<String> TIMESTAMPS =
      List.of(
          "1500-03-01T01:02:03",
          "1969-12-31T23:59:59.999999",
          "1970-01-01T00:00:00",
          "2026-03-08T02:30:00",
          "2026-11-01T05:30:00.25");
  private static final List<String> UUIDS =
      List.of(
          "00000000-0000-0000-0000-000000000001",
          "7fffffff-0000-0000-8000-000000000000",
          "7fffffff-0000-0000-0000-000000000002",
          "f0000000-0000-0000-0000-000000000003");

  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  @Nullable Object of(Types.NestedField field) {
    return field.isOptional() && random.nextInt(5) == 0 ? null : of(field.type());
  }

  Object of(Type type) {
    return switch (type.typeId()) {
      case BOOLEAN -> random.nextBoolean();
      case INTEGER -> pick(List.of(Integer.MIN_VALUE, -1, 0, 1, 2, 17, Integer.MAX_VALUE));
      case LONG -> pick(List.of(-1L, 0L, 1L, 2L, 17L, 9_007_199_254_740_993L));
      case FLOAT -> pick(DOUBLES).floatValue();
      case DOUBLE -> pick(DOUBLES);
      case DECIMAL ->
          BigDecimal.valueOf(
              pick(List.of(-150, 0, 1, 150, 99_999)), ((Types.DecimalType) type).scale());
      case DATE -> LocalDateTime.parse(pick(TIMESTAMPS)).toLocalDate();
      case TIME -> LocalDateTime.parse(pick(TIMESTAMPS)).toLocalTime();
      case TIMESTAMP ->
          requireNonNull(GenericValues.of(type, LocalDateTime.parse(pick(TIMESTAMPS))));
      case TIMESTAMP_NANO ->
          LocalDateTime.parse(pick(TIMESTAMPS.subList(1, 5))).plusNanos(random.nextInt(2));
      case STRING -> pick(STRINGS);
      case UUID -> UUID.fromString(pick(UUIDS));
      case FIXED -> new byte[] {(byte) random.nextInt(), 0};
      case BINARY -> ByteBuffer.wrap(pick(STRINGS).getBytes(UTF_8));
      case VARIANT -> variant();
      case STRUCT ->
          TableWriter.record(
              type.asStructType(), type.asStructType().fields().stream().map(this::of).toArray());
      case LIST ->
          Stream.generate(() -> of(type.asListType().fields().get(0)))
              .limit(random.nextInt(3))
              .toList();
      case MAP ->
          Collections.singletonMap(
              of(type.asMapType().keyType()), of(type.asMapType().fields().get(1)));
      default -> throw new IllegalArgumentException(type.toString());
    };
  }

  /** A condition that both {@code --where} and DuckDB take, on the given columns. */
  String condition(Schema schema, List<String> columns, int depth) {
    if (depth > 0 && random.nextInt(3) > 0) {
      return "%s(%s %s %s)"
          .formatted(
              pick(List.of("", "", "NOT ")),
              condition(schema, columns, depth - 1),
              pick(List.of("AND", "OR")),
              condition(schema, columns, depth - 1));
    }
    String column = pick(columns);
    Type type = schema.findType(column);
    String not = pick(List.of("", "NOT "));
    return switch (random.nextInt(7)) {
      case 0 -> "%s IS %sNULL".formatted(column, not);
      case 1 -> "%s %sIN (%s, %s)".formatted(column, not, literal(type), literal(type));
      case 2 -> "%s %sBETWEEN %s AND %s".formatted(column, not, literal(type), literal(type));
      default ->
          "%s%s %s %s"
              .formatted(
                  not, column, pick(List.of("=", "<>", "<", "<=", ">", ">=")), literal(type));
    };
  }

  private String literal(Type type) {
    return switch (type.typeId()) {
      case FLOAT, DOUBLE -> pick(List.of("0", "0.0", "0.1", "1.5", "-2.5", "3"));
      case INTEGER -> random.nextInt(8) == 0 ? "99999999999" : Values.text(of(type));
      case BOOLEAN, LONG, DECIMAL -> Values.text(of(type));
      default -> SqlText.string(Values.text(of(type)));
    };
  }

  private Variant variant() {
    var metadata = Variants.metadata("a", "b");
    var object = Variants.object(metadata);
    object.put("a", Variants.of(random.nextInt(3)));
    object.put("b", Variants.of(pick(STRINGS)));
    return Variant.of(metadata, random.nextBoolean() ? object : Variants.of("text"));
  }
}
