package io.moraine.format.scan;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.io.NumberOutput;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.variants.Variant;
import org.apache.iceberg.variants.VariantValue;
import org.jspecify.annotations.Nullable;

/**
 * Spells the values of generic records. Dates and times are ISO 8601, decimals have no exponent,
 * binary is base64, and a map is a JSON object whose keys are spelled as text.
 */
public final class Values {
  private static final ObjectMapper JSON = new ObjectMapper();

  private enum LongNumbers {
    BARE,
    QUOTED
  }

  private Values() {}

  /** Nested values and variants are JSON text. */
  public static String text(Object value) {
    if (value instanceof String text) {
      return text;
    } else if (value instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    } else if (value instanceof Double number) {
      // Java 17's own spelling is not always the shortest that reads back.
      return NumberOutput.toString(number.doubleValue(), true);
    } else if (value instanceof Float number) {
      return NumberOutput.toString(number.floatValue(), true);
    } else if (value instanceof Number || value instanceof LocalDate) {
      return value.toString();
    } else if (value instanceof LocalTime time) {
      return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
    } else if (value instanceof LocalDateTime time) {
      return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
    } else if (value instanceof OffsetDateTime time) {
      return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time);
    } else if (value instanceof byte[] bytes) {
      return Base64.getEncoder().encodeToString(bytes);
    } else if (value instanceof ByteBuffer bytes) {
      return text(ByteBuffers.toByteArray(bytes));
    }
    boolean isNested =
        value instanceof Record
            || value instanceof Collection
            || value instanceof Map
            || value instanceof Variant;
    return isNested ? json(value) : value.toString();
  }

  /** One line of JSON. NaN and the infinities, which JSON lacks, are strings. */
  public static String json(@Nullable Object value) {
    return json(value, LongNumbers.BARE);
  }

  /** As {@link #json}, but 64-bit integers and decimals are strings, so JavaScript keeps them. */
  public static JsonNode apiJson(@Nullable Object value) {
    try {
      return JSON.readTree(json(value, LongNumbers.QUOTED));
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String json(@Nullable Object value, LongNumbers longs) {
    var text = new StringWriter();
    try (JsonGenerator json = JSON.getFactory().createGenerator(text)) {
      write(value, json, longs);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  private static void write(@Nullable Object value, JsonGenerator json, LongNumbers longs)
      throws IOException {
    if (value == null) {
      json.writeNull();
    } else if (value instanceof Boolean truth) {
      json.writeBoolean(truth);
    } else if (value instanceof Number number && isBare(number, longs)) {
      json.writeNumber(text(number));
    } else if (value instanceof Record record) {
      json.writeStartObject();
      List<Types.NestedField> fields = record.struct().fields();
      for (int at = 0; at < fields.size(); at++) {
        json.writeFieldName(fields.get(at).name());
        write(record.get(at), json, longs);
      }
      json.writeEndObject();
    } else if (value instanceof Map<?, ?> map) {
      json.writeStartObject();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        json.writeFieldName(text(entry.getKey()));
        write(entry.getValue(), json, longs);
      }
      json.writeEndObject();
    } else if (value instanceof Collection<?> list) {
      json.writeStartArray();
      for (Object element : list) {
        write(element, json, longs);
      }
      json.writeEndArray();
    } else if (value instanceof Variant variant) {
      write(plain(variant.value()), json, longs);
    } else if (value instanceof JsonText embedded) {
      embed(embedded.json(), json);
    } else {
      json.writeString(text(value));
    }
  }

  /** Text that is not strict JSON, such as NaN, stays a string. */
  private static void embed(String text, JsonGenerator json) throws IOException {
    try {
      JSON.reader().with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS).readTree(text);
    } catch (JsonProcessingException e) {
      json.writeString(text);
      return;
    }
    // In valid JSON a line break can only be white space.
    json.writeRawValue(text.replaceAll("[\\r\\n\\t]", " "));
  }

  private static boolean isBare(Number number, LongNumbers longs) {
    if (number instanceof Double || number instanceof Float) {
      return Double.isFinite(number.doubleValue());
    }
    return longs == LongNumbers.BARE || !(number instanceof Long || number instanceof BigDecimal);
  }

  private static @Nullable Object plain(VariantValue value) {
    return switch (value.type()) {
      case OBJECT -> {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        value
            .asObject()
            .fieldNames()
            .forEach(name -> fields.put(name, plain(value.asObject().get(name))));
        yield fields;
      }
      case ARRAY ->
          IntStream.range(0, value.asArray().numElements())
              .mapToObj(at -> plain(value.asArray().get(at)))
              .toList();
      case DATE -> generic(Types.DateType.get(), value);
      case TIME -> generic(Types.TimeType.get(), value);
      case TIMESTAMPTZ -> generic(Types.TimestampType.withZone(), value);
      case TIMESTAMPNTZ -> generic(Types.TimestampType.withoutZone(), value);
      case TIMESTAMPTZ_NANOS -> generic(Types.TimestampNanoType.withZone(), value);
      case TIMESTAMPNTZ_NANOS -> generic(Types.TimestampNanoType.withoutZone(), value);
      default -> value.asPrimitive().get();
    };
  }

  private static @Nullable Object generic(Type type, VariantValue value) {
    return GenericValues.of(type, value.asPrimitive().get());
  }
}
