package io.moraine.server.records;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.moraine.client.api.ApiJson;
import java.io.UncheckedIOException;

/** The API's JSON as text. What no query looks into is kept so in a column. */
public final class JsonText {
  private static final ObjectMapper JSON = ApiJson.newMapper();

  private JsonText() {}

  public static String write(Object value) {
    try {
      return JSON.writeValueAsString(value);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static <T> T read(String json, Class<T> type) {
    try {
      return JSON.readValue(json, type);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
