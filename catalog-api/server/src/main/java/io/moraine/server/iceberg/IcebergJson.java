package io.moraine.server.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.format.metadata.MetadataFile;
import io.moraine.server.operations.MemoryShare;
import io.moraine.server.storage.Offer;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.iceberg.exceptions.UnprocessableEntityException;
import org.apache.iceberg.rest.RESTRequest;
import org.apache.iceberg.rest.RESTSerializers;
import org.apache.iceberg.util.JsonUtil;

/** The JSON of Iceberg's REST types. */
final class IcebergJson {
  private static final ObjectMapper MAPPER =
      new ObjectMapper()
          .setVisibility(PropertyAccessor.FIELD, JsonAutoDetect.Visibility.ANY)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .setPropertyNamingStrategy(PropertyNamingStrategies.KEBAB_CASE);

  private static final byte[] LOCATION_FIELD = "{\"metadata-location\":".getBytes(UTF_8);
  private static final byte[] METADATA_FIELD = ",\"metadata\":".getBytes(UTF_8);

  static {
    RESTSerializers.registerAll(MAPPER);
  }

  private IcebergJson() {}

  /** Iceberg's parsers do no I/O, so whatever they throw is the request's fault. */
  static <T extends RESTRequest> T parse(ObjectNode body, Class<T> type) {
    // Jackson may turn a number into text for a property, as Iceberg's own server lets it, but not
    // for a name.
    if (body.has("name") && !body.get("name").isTextual()) {
      throw CatalogException.invalid("The name must be a string");
    }
    try {
      T request = MAPPER.treeToValue(body, type);
      request.validate();
      return request;
    } catch (UnprocessableEntityException e) {
      throw CatalogException.because(ErrorCode.CONTRADICTORY_UPDATE, e);
    } catch (JsonProcessingException | RuntimeException e) {
      String reason =
          e instanceof JsonProcessingException parsing
              ? parsing.getOriginalMessage()
              : e.getMessage();
      boolean isUnexplained = reason == null || reason.startsWith("Cannot invoke");
      throw CatalogException.invalid(
          "The body is not a valid %s: %s"
              .formatted(
                  type.getSimpleName(), isUnexplained ? "a required part is missing" : reason));
    }
  }

  static Response ok(Object reply) {
    return Response.ok(toBytes(reply), MediaType.APPLICATION_JSON_TYPE).build();
  }

  /** The reply of a load, create or commit. The metadata is sent as it is, not encoded again. */
  static Response.ResponseBuilder ok(MetadataFile<?> file) {
    return ok(file, Offer.NONE);
  }

  static Response.ResponseBuilder ok(MetadataFile<?> file, Offer offer) {
    MemoryShare.reserveReply(file.json().length);
    byte[] rest = objectOf(offer::writeFields);
    // In place of the other object's opening brace.
    rest[0] = ',';
    return reply(
        new SplicedJson(
            LOCATION_FIELD, toBytes(file.location()), METADATA_FIELD, file.json(), rest),
        offer);
  }

  /** A reply with these fields, among which the offer may be. */
  static Response.ResponseBuilder object(Offer offer, JsonUtil.ToJson fields) {
    return reply(objectOf(fields), offer);
  }

  private static Response.ResponseBuilder reply(Object json, Offer offer) {
    return Response.ok(json, MediaType.APPLICATION_JSON_TYPE)
        .header("Cache-Control", offer.hasSecrets() ? "no-store" : null);
  }

  private static byte[] objectOf(JsonUtil.ToJson fields) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator out = JsonUtil.factory().createGenerator(bytes)) {
      out.writeStartObject();
      fields.generate(out);
      out.writeEndObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  private static byte[] toBytes(Object value) {
    try {
      return MAPPER.writeValueAsBytes(value);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
