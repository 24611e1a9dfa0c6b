package io.moraine.cli.sql;

import io.moraine.format.scan.JsonText;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.sql.Array;
import java.sql.Blob;
import java.sql.SQLException;
import java.sql.Struct;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * How values of one DuckDB type become generic values.
 *
 * @param transport the type to cast to first, which the JDBC driver hands over intact
 */
record ResultType(Type type, String transport, Decoder decoder) {
  /** Takes what the driver gives for the transport type. */
  interface Decoder {
    Object decode(Object value) throws SQLException;
  }

  private static final Pattern TIMESTAMP =
      Pattern.compile("(\\d+)-(\\d\\d)-(\\d\\d)( \\(BC\\))? ([\\d:.]+)(?:\\+00)?");

  @Nullable Object decode(@Nullable Object value) throws SQLException {
    return value == null ? null : decoder.decode(value);
  }

  /**
   * A type that Iceberg lacks, such as an interval, becomes DuckDB's text. Timestamps travel as
   * text because the driver passes them through the JVM's time zone and the Julian calendar.
   */
  static ResultType primitive(String name) {
    return switch (name) {
      case "BOOLEAN" -> new ResultType(Types.BooleanType.get(), name, value -> value);
      case "TINYINT", "SMALLINT", "INTEGER", "UTINYINT", "USMALLINT" ->
          new ResultType(Types.IntegerType.get(), "INTEGER", value -> value);
      case "BIGINT", "UINTEGER" -> new ResultType(Types.LongType.get(), "BIGINT", value -> value);
      case "UBIGINT", "HUGEINT", "UHUGEINT" ->
          new ResultType(
              Types.DecimalType.of(38, 0), name, value -> new BigDecimal((BigInteger) value));
      case "FLOAT" -> new ResultType(Types.FloatType.get(), name, value -> value);
      case "DOUBLE" -> new ResultType(Types.DoubleType.get(), name, value -> value);
      case "UUID" -> new ResultType(Types.UUIDType.get(), name, value -> value);
      case "TIME" -> new ResultType(Types.TimeType.get(), name, value -> value);
      case "DATE" -> new ResultType(Types.DateType.get(), name, ResultType::date);
      case "TIMESTAMP", "TIMESTAMP_S", "TIMESTAMP_MS" ->
          new ResultType(Types.TimestampType.withoutZone(), "VARCHAR", ResultType::timestamp);
      case "TIMESTAMP_NS" ->
          new ResultType(Types.TimestampNanoType.withoutZone(), "VARCHAR", ResultType::timestamp);
      case "TIMESTAMP WITH TIME ZONE" ->
          new ResultType(
              Types.TimestampType.withZone(),
              "VARCHAR",
              value -> timestamp(value).atOffset(ZoneOffset.UTC));
      case "BLOB" -> new ResultType(Types.BinaryType.get(), name, value -> bytes((Blob) value));
      case "JSON", "VARIANT" ->
          new ResultType(Types.StringType.get(), "JSON", value -> new JsonText(value.toString()));
      default ->
          name.startsWith("DECIMAL(")
              ? new ResultType(Types.fromPrimitiveString(name), name, value -> value)
              : new ResultType(Types.StringType.get(), "VARCHAR", value -> value);
    };
  }

  static ResultType list(int elementId, ResultType element) {
    return new ResultType(
        Types.ListType.ofOptional(elementId, element.type),
        element.transport + "[]",
        value -> {
          List<@Nullable Object> list = new ArrayList<>();
          for (Object held : (Object[]) ((Array) value).getArray()) {
            list.add(element.decode(held));
          }
          return list;
        });
  }

  static ResultType map(int keyId, ResultType key, int valueId, ResultType held) {
    return new ResultType(
        Types.MapType.ofOptional(keyId, valueId, key.type, held.type),
        "MAP(" + key.transport + ", " + held.transport + ")",
        value -> {
          Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
          for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
            map.put(key.decode(entry.getKey()), held.decode(entry.getValue()));
          }
          return map;
        });
  }

  static ResultType struct(Types.StructType type, List<ResultType> fields) {
    return new ResultType(
        type,
        IntStream.range(0, fields.size())
            .mapToObj(
                at -> SqlText.name(type.fields().get(at).name()) + " " + fields.get(at).transport)
            .collect(Collectors.joining(", ", "STRUCT(", ")")),
        value -> {
          Object[] attributes = ((Struct) value).getAttributes();
          Record record = GenericRecord.create(type);
          for (int at = 0; at < attributes.length; at++) {
            record.set(at, fields.get(at).decode(attributes[at]));
          }
          return record;
        });
  }

  private static Object date(Object value) {
    if (Math.abs(((LocalDate) value).toEpochDay()) == Integer.MAX_VALUE) {
      throw new DateTimeException("it is infinite");
    }
    return value;
  }

  private static LocalDateTime timestamp(Object value) {
    Matcher parts = TIMESTAMP.matcher((String) value);
    if (!parts.matches()) {
      throw new DateTimeException("it is " + value);
    }
    int year = Integer.parseInt(parts.group(1));
    return LocalDate.of(
            parts.group(4) == null ? year : 1 - year,
            Integer.parseInt(parts.group(2)),
            Integer.parseInt(parts.group(3)))
        .atTime(LocalTime.parse(parts.group(5)));
  }

  private static ByteBuffer bytes(Blob blob) throws SQLException {
    return ByteBuffer.wrap(
        blob.length() == 0 ? new byte[0] : blob.getBytes(1, (int) blob.length()));
  }
}
