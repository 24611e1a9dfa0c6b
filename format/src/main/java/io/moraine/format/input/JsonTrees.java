package io.moraine.format.input;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.moraine.format.scan.Values;
import io.moraine.format.value.BadValue;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** JSON as maps, lists, strings, booleans and numbers that keep their digits as written. */
public final class JsonTrees {
  /** Each level of a list takes several in a table's metadata, whose depth the server limits. */
  private static final int MAX_DEPTH = 50;

  private static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .disable(StreamReadFeature.INCLUDE_SOURCE_IN_LOCATION)
          .streamReadConstraints(StreamReadConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
          .build();

  /** A number. */
  public record Numeral(String text) {}

  private JsonTrees() {}

  /** Reads one value from a field of another format. Throws {@link BadValue}. */
  public static @Nullable Object parse(String text) {
    try (JsonParser parser = JSON.createParser(text)) {
      parser.nextToken();
      Object value = read(parser);
      if (parser.nextToken() == null) {
        return value;
      }
    } catch (IOException e) {
      // The parser's own words are about a place inside the field.
    }
    throw new BadValue(BadValue.shown(text) + " is not JSON, which a nested column takes", null);
  }

  /** A tree as text. */
  public static String toText(Object value) {
    StringWriter text = new StringWriter();
    try (JsonGenerator out = JSON.createGenerator(text)) {
      write(value, out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  static JsonParser parser(Reader reader) throws IOException {
    return JSON.createParser(reader);
  }

  /** The value that starts at the current token. */
  static @Nullable Object read(JsonParser parser) throws IOException {
    JsonToken token = parser.currentToken();
    if (token == JsonToken.START_OBJECT) {
      Map<String, @Nullable Object> object = new LinkedHashMap<>();
      for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
        if (object.containsKey(checked(key))) {
          throw new BadValue("an object has the key %s twice".formatted(BadValue.shown(key)), null);
        }
        parser.nextToken();
        object.put(key, read(parser));
      }
      return object;
    } else if (token == JsonToken.START_ARRAY) {
      List<@Nullable Object> items = new ArrayList<>();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        items.add(read(parser));
      }
      return items;
    } else if (token == null || token == JsonToken.VALUE_NULL) {
      return null;
    } else if (token.isBoolean()) {
      return token == JsonToken.VALUE_TRUE;
    }
    return token.isNumeric() ? new Numeral(parser.getText()) : checked(parser.getText());
  }

  /** An escape can spell half of a pair, which UTF-8 would store as a question mark. */
  private static String checked(String text) {
    for (int at = 0; at < text.length(); at++) {
      if (Character.isSurrogate(text.charAt(at))
          && !Character.isSupplementaryCodePoint(text.codePointAt(at++))) {
        throw new BadValue("a string holds half of a character (a lone surrogate)", null);
      }
    }
    return text;
  }

  private static void write(@Nullable Object value, JsonGenerator out) throws IOException {
    if (value instanceof Map<?, ?> object) {
      out.writeStartObject();
      for (Map.Entry<?, ?> field : object.entrySet()) {
        out.writeFieldName(field.getKey().toString());
        write(field.getValue(), out);
      }
      out.writeEndObject();
    } else if (value instanceof List<?> items) {
      out.writeStartArray();
      for (Object item : items) {
        write(item, out);
      }
      out.writeEndArray();
    } else if (value instanceof Numeral number) {
      out.writeNumber(number.text());
    } else {
      out.writeRawValue(Values.json(value));
    }
  }
}
