package io.moraine.server.http;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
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
import io.moraine.server.operations.Admission;
import io.moraine.server.operations.MemoryShare;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPInputStream;

/** Reads request bodies within the limits. */
@Singleton
public final class RequestBodies {
  private static final int CHUNK_BYTES = 8 << 10;

  /** While a body is read: its chunks, and the array that they are joined into. */
  private static final int COPIES_WHILE_READ = 2;

  /** After that: the parser's buffer of chars, the tree's strings, and what is written of them. */
  private static final int COPIES_WHILE_USED = 4;

  /** A node of the tree with its place in a map or list, and the same again in a route's types. */
  private static final int BYTES_PER_TOKEN = 96;

  private static final int TOKENS_PER_RESERVATION = 1024;

  private final Limits limits;
  private final Admission admission;
  private final ObjectMapper json;

  RequestBodies(Catalog catalog, Admission admission) {
    this.admission = admission;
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

  /** The body, decompressed. The request is refused unless there is memory to parse and use it. */
  public byte[] bytes(RoutingContext context, InputStream body) {
    String encoding =
        requireNonNullElse(context.request().getHeader("Content-Encoding"), "identity");
    if (!encoding.equalsIgnoreCase("identity") && !encoding.equalsIgnoreCase("gzip")) {
      throw CatalogException.invalid(
          "The content encoding '%s' is not supported: use gzip or none".formatted(encoding));
    }
    MemoryShare share = MemoryShare.of(context);
    long start = System.nanoTime();
    try {
      byte[] bytes = readLimited(body, share, () -> admission.checkTransferTime(context, start));
      if (encoding.equalsIgnoreCase("gzip")) {
        bytes = readLimited(new GZIPInputStream(new ByteArrayInputStream(bytes)), share, () -> {});
      }
      reserveForTree(bytes, share);
      return bytes;
    } catch (IOException e) {
      throw CatalogException.invalid("The request's body is cut off or damaged: " + e.getMessage());
    }
  }

  /** Reserves what has arrived, not what was announced, so a slow sender holds little. */
  private byte[] readLimited(InputStream in, MemoryShare share, Runnable afterRead)
      throws IOException {
    int limit = limits.of(Limit.REQUEST_BYTES);
    List<byte[]> full = new ArrayList<>();
    byte[] chunk = new byte[CHUNK_BYTES];
    int filled = 0;
    int total = 0;
    for (int count; (count = in.read(chunk, filled, CHUNK_BYTES - filled)) >= 0; ) {
      total += count;
      if (total > limit) {
        throw limits
            .exceeded(Limit.REQUEST_BYTES, "The request has more than %d bytes".formatted(limit))
            .withCode(ErrorCode.REQUEST_TOO_LARGE);
      }
      afterRead.run();
      share.reserve((long) COPIES_WHILE_READ * count);
      filled += count;
      if (filled == CHUNK_BYTES) {
        full.add(chunk);
        chunk = new byte[CHUNK_BYTES];
        filled = 0;
      }
    }
    ByteBuffer whole = ByteBuffer.allocate(total);
    full.forEach(whole::put);
    return whole.put(chunk, 0, filled).array();
  }

  /** Counts tokens, since a tree of many small values is thirty times as large as its text. */
  private void reserveForTree(byte[] body, MemoryShare share) {
    share.reserve((long) COPIES_WHILE_USED * body.length);
    int tokens = 0;
    try (JsonParser parser = json.createParser(body)) {
      while (parser.nextToken() != null) {
        if (++tokens == TOKENS_PER_RESERVATION) {
          share.reserve((long) BYTES_PER_TOKEN * tokens);
          tokens = 0;
        }
      }
    } catch (IOException e) {
      // The tree ends at the same place, and the route that wants JSON says what is wrong with it.
    }
    share.reserve((long) BYTES_PER_TOKEN * tokens);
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
    for (int at = 0, c; at < text.length(); at += Character.charCount(c)) {
      c = text.codePointAt(at);
      if (Character.getType(c) == Character.SURROGATE) {
        throw CatalogException.invalid("The body holds broken Unicode: half of a surrogate pair");
      }
    }
  }
}
