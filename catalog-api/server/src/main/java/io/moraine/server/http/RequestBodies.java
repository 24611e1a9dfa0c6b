package io.moraine.server.http;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.moraine.core.Catalog;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.error.Limit;
import io.moraine.core.error.Limits;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.GZIPInputStream;

/** Reads request bodies within the limits. */
@Singleton
public final class RequestBodies {
  private final Limits limits;
  private final ObjectMapper json;

  RequestBodies(Catalog catalog) {
    limits = catalog.settings().limits();
    StreamReadConstraints constraints =
        StreamReadConstraints.builder()
            .maxNestingDepth(limits.of(Limit.JSON_DEPTH))
            .maxStringLength(limits.of(Limit.REQUEST_BYTES))
            .build();
    JsonFactory factory =
        JsonFactory.builder()
            .streamReadConstraints(constraints)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .build();
    json = new ObjectMapper(factory).enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
  }

  /** The body, decompressed. */
  public byte[] bytes(RoutingContext context, InputStream body) {
    String encoding =
        requireNonNullElse(context.request().getHeader("Content-Encoding"), "identity");
    if (!encoding.equalsIgnoreCase("identity") && !encoding.equalsIgnoreCase("gzip")) {
      throw CatalogException.invalid(
          "The content encoding '%s' is not supported: use gzip or none".formatted(encoding));
    }
    try {
      byte[] sent = readLimited(body);
      return encoding.equalsIgnoreCase("gzip")
          ? readLimited(new GZIPInputStream(new ByteArrayInputStream(sent)))
          : sent;
    } catch (IOException e) {
      throw CatalogException.invalid("The request's body is cut off or damaged: " + e.getMessage());
    }
  }

  private byte[] readLimited(InputStream in) throws IOException {
    byte[] bytes = in.readNBytes(limits.of(Limit.REQUEST_BYTES));
    if (in.read() >= 0) {
      throw limits
          .exceeded(
              Limit.REQUEST_BYTES, "The request has more than %d bytes".formatted(bytes.length))
          .withCode(ErrorCode.REQUEST_TOO_LARGE);
    }
    return bytes;
  }

  /** The body as a JSON object, in which a null field is the same as an absent one. */
  public ObjectNode object(byte[] body) {
    JsonNode tree;
    try {
      tree = json.readTree(body);
    } catch (StreamConstraintsException e) {
      throw String.valueOf(e.getMessage()).contains("nesting depth")
          ? limits.exceeded(
              Limit.JSON_DEPTH,
              "The JSON is nested more than %d deep".formatted(limits.of(Limit.JSON_DEPTH)))
          : CatalogException.invalid("The JSON holds a number or a field name that is too long");
    } catch (JsonProcessingException e) {
      JsonLocation at = requireNonNullElse(e.getLocation(), JsonLocation.NA);
      throw CatalogException.invalid(
          "The body is not valid JSON, at line %d, column %d: %s"
              .formatted(
                  at.getLineNr(),
                  at.getColumnNr(),
                  e.getOriginalMessage()
                      .replaceFirst("(?s) \\((start marker|for \\w+ starting|of type) .*", "")));
    } catch (IOException e) {
      throw CatalogException.invalid("The body is not valid JSON: " + e.getMessage());
    }
    if (!(tree instanceof ObjectNode object)) {
      throw CatalogException.invalid(
          tree.isMissingNode() ? "The request has no body" : "The body must be a JSON object");
    }
    checkUnicode(object);
    object.properties().removeIf(field -> field.getValue().isNull());
    return object;
  }

  /** JSON can escape half a surrogate pair, which would be stored as a question mark. */
  private static void checkUnicode(JsonNode node) {
    if (node.isTextual()) {
      checkUnicode(node.textValue());
    }
    node.fieldNames().forEachRemaining(RequestBodies::checkUnicode);
    node.forEach(RequestBodies::checkUnicode);
  }

  private static void checkUnicode(String text) {
    if (text.codePoints().anyMatch(c -> Character.getType(c) == Character.SURROGATE)) {
      throw CatalogException.invalid("The body holds broken Unicode: half of a surrogate pair");
    }
  }
}
