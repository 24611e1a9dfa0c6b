package io.moraine.format.cells;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;

import io.moraine.format.scan.GenericValues;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.DateTimeUtil;
import org.jspecify.annotations.Nullable;

/** Rows with every type, whose values often repeat and often stand at an edge. */
public final class RandomRows {
  public static final Schema SCHEMA =
      new Schema(
          required(1, "serial", Types.LongType.get()),
          optional(2, "flag", Types.BooleanType.get()),
          optional(3, "small", Types.IntegerType.get()),
          optional(4, "single", Types.FloatType.get()),
          optional(5, "real", Types.DoubleType.get()),
          optional(6, "day", Types.DateType.get()),
          optional(7, "clock", Types.TimeType.get()),
          optional(8, "local", Types.TimestampType.withoutZone()),
          optional(9, "instant", Types.TimestampType.withZone()),
          optional(10, "nanos", Types.TimestampNanoType.withZone()),
          optional(11, "text", Types.StringType.get()),
          optional(12, "bytes", Types.BinaryType.get()),
          optional(13, "fixed", Types.FixedType.ofLength(3)),
          optional(14, "uuid", Types.UUIDType.get()),
          optional(15, "cents", Types.DecimalType.of(9, 2)),
          optional(16, "money", Types.DecimalType.of(18, 2)),
          optional(17, "huge", Types.DecimalType.of(38, 2)),
          optional(18, "list", Types.ListType.ofOptional(30, Types.StringType.get())),
          optional(
              19,
              "map",
              Types.MapType.ofOptional(31, 32, Types.StringType.get(), Types.DoubleType.get())),
          optional(
              20, "struct", Types.StructType.of(optional(33, "inner", Types.IntegerType.get()))),
          required(21, "sure", Types.BooleanType.get()));

  private static final List<Double> DOUBLES =
      List.of(0.0, -0.0, Double.NaN, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY, -1.5, 1.5);
  private static final List<String> TEXTS =
      List.of("", " ", "\0", "\0\0", "\0\1", "a", "a\0", "é", "12345678", "123456789");

  private final Random random;
  private final int nullPercent;
  private final int commonPercent;

  public RandomRows(Random random) {
    this.random = random;
    this.nullPercent = List.of(0, 1, 30, 100).get(random.nextInt(4));
    this.commonPercent = List.of(0, 80, 100).get(random.nextInt(3));
  }

  public Record record(Types.StructType type) {
    Record record = GenericRecord.create(type);
    for (Types.NestedField field : type.fields()) {
      record.setField(
          field.name(), field.isRequired() ? value(field.type()) : orNull(field.type()));
    }
    return record;
  }

  private @Nullable Object orNull(Type type) {
    return random.nextInt(100) < nullPercent ? null : value(type);
  }

  Object value(Type type) {
    boolean isCommon = random.nextInt(100) < commonPercent;
    long number = isCommon ? random.nextInt(5) - 2 : random.nextLong();
    double real = isCommon ? DOUBLES.get(random.nextInt(DOUBLES.size())) : random.nextGaussian();
    String text =
        isCommon
            ? TEXTS.get(random.nextInt(TEXTS.size()))
            : "t".repeat(random.nextInt(20)) + number;
    return switch (type.typeId()) {
      case BOOLEAN -> number > 0;
      case INTEGER -> (int) number;
      case LONG -> number;
      case FLOAT -> (float) real;
      case DOUBLE -> real;
      case DATE -> LocalDate.ofEpochDay(number % 100_000);
      case TIME -> DateTimeUtil.timeFromMicros(Math.floorMod(number, 86_400_000_000L));
      case TIMESTAMP, TIMESTAMP_NANO -> requireNonNull(GenericValues.of(type, number % (1L << 56)));
      case STRING -> text;
      case BINARY -> ByteBuffer.wrap(text.getBytes(UTF_8));
      case FIXED -> new byte[] {(byte) number, 0, (byte) (number >> 8)};
      case UUID -> new UUID(number, -number);
      case DECIMAL ->
          new BigDecimal(
              BigInteger.valueOf(number)
                  .pow(3)
                  .remainder(BigInteger.TEN.pow(((Types.DecimalType) type).precision())),
              2);
      case LIST ->
          Stream.generate(() -> orNull(type.asListType().elementType()))
              .limit(random.nextInt(3))
              .toList();
      case MAP -> {
        Map<Object, @Nullable Object> map = new LinkedHashMap<>();
        for (int left = random.nextInt(3); left > 0; left--) {
          map.put(value(type.asMapType().keyType()), orNull(type.asMapType().valueType()));
        }
        yield map;
      }
      default -> record(type.asStructType());
    };
  }
}
