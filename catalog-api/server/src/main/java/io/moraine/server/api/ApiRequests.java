package io.moraine.server.api;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.CoercionAction;
import com.fasterxml.jackson.databind.cfg.CoercionInputShape;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.type.LogicalType;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.Nearest;
import io.moraine.core.revision.Paging;
import io.moraine.server.http.RequestBodies;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.container.ResourceInfo;
import java.io.InputStream;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jboss.resteasy.reactive.server.ServerRequestFilter;
import org.jspecify.annotations.Nullable;

/**
 * Reads requests strictly. Were unknown names ignored, a misspelt {@code dryRun} would merge, and a
 * misspelt {@code rev} would answer for the default branch.
 */
@Singleton
final class ApiRequests {
  static final int DEFAULT_LIMIT = 100;
  static final int MAX_LIMIT = 1000;

  private static final Set<String> MAY_BE_EMPTY =
      Set.of("pageToken", "prefix", "key", "search", "author");
  private static final ObjectMapper JSON =
      JsonMapper.builder()
          .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
          .enable(DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
          .withCoercionConfig(
              LogicalType.Textual,
              text ->
                  EnumSet.of(
                          CoercionInputShape.Integer,
                          CoercionInputShape.Float,
                          CoercionInputShape.Boolean)
                      .forEach(shape -> text.setCoercion(shape, CoercionAction.Fail)))
          .build();

  /** Reflection parses the annotations anew each time. */
  private static final Map<Class<?>, List<String>> REQUIRED_FIELDS = new ConcurrentHashMap<>();

  private final RequestBodies bodies;

  ApiRequests(RequestBodies bodies) {
    this.bodies = bodies;
  }

  <T extends Record> T read(RoutingContext http, InputStream body, Class<T> type) {
    ObjectNode object = bodies.object(bodies.bytes(http, body));
    try {
      T request = JSON.treeToValue(object, type);
      for (String field : requiredFields(type)) {
        required(field, object.get(field));
      }
      return request;
    } catch (UnrecognizedPropertyException e) {
      throw unknown(
          "field",
          e.getPropertyName(),
          e.getKnownPropertyIds().stream().map(String::valueOf).toList());
    } catch (JsonProcessingException e) {
      String field =
          e instanceof JsonMappingException mapping
              ? mapping.getPath().stream()
                  .map(JsonMappingException.Reference::getFieldName)
                  .filter(Objects::nonNull)
                  .collect(Collectors.joining("."))
              : "";
      throw CatalogException.invalid(
              "The field '%s' has a value of the wrong kind".formatted(field))
          .withHint("/q/openapi describes every request.");
    }
  }

  static List<String> requiredFields(Class<?> record) {
    return REQUIRED_FIELDS.computeIfAbsent(
        record,
        unknown ->
            Arrays.stream(record.getRecordComponents())
                .filter(field -> !field.getAnnotatedType().isAnnotationPresent(Nullable.class))
                .map(RecordComponent::getName)
                .toList());
  }

  static <T> T required(String name, @Nullable T value) {
    if (value == null) {
      throw CatalogException.invalid("'%s' is required".formatted(name));
    }
    return value;
  }

  static <T, R> List<R> items(String field, @Nullable List<T> items, Function<T, R> reader) {
    return items == null
        ? List.of()
        : items.stream()
            .map(item -> reader.apply(required("each item of " + field, item)))
            .toList();
  }

  static Paging paging(@Nullable String limit, @Nullable String token) {
    if (limit != null && !limit.matches("0*[1-9][0-9]{0,8}")) {
      throw CatalogException.invalid("limit must be a positive number, not '%s'".formatted(limit));
    }
    return new Paging(
        limit == null ? DEFAULT_LIMIT : Math.min(MAX_LIMIT, Integer.parseInt(limit)), token);
  }

  @ServerRequestFilter
  public void checkQuery(ResourceInfo route, RoutingContext http) {
    if (!route.getResourceClass().getPackage().equals(ApiRequests.class.getPackage())) {
      return;
    }
    List<String> known =
        Arrays.stream(route.getResourceMethod().getParameters())
            .flatMap(parameter -> Stream.ofNullable(parameter.getAnnotation(QueryParam.class)))
            .map(QueryParam::value)
            .toList();
    for (String name : http.queryParams().names()) {
      List<String> values = http.queryParam(name);
      if (!known.contains(name)) {
        throw unknown("query parameter", name, known);
      }
      if (values.size() > 1 || (values.get(0).isEmpty() && !MAY_BE_EMPTY.contains(name))) {
        throw CatalogException.invalid(
            "The query parameter '%s' needs exactly one value".formatted(name));
      }
    }
  }

  private static CatalogException unknown(String what, String name, List<String> known) {
    return CatalogException.invalid("Unknown %s '%s'".formatted(what, name))
        .withHint(
            Nearest.hint(
                name,
                known.stream(),
                known.isEmpty()
                    ? "There are none."
                    : "Known are: " + String.join(", ", known) + "."));
  }
}
