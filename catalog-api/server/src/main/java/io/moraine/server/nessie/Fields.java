package io.moraine.server.nessie;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.moraine.core.entry.Name;
import io.moraine.core.error.CatalogException;
import io.moraine.server.http.RequestBodies;
import io.vertx.ext.web.RoutingContext;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A JSON object of a request. A null or an empty list is the same as no field. */
record Fields(JsonNode object, String path) {
  static Fields of(RequestBodies bodies, RoutingContext http, InputStream body) {
    return new Fields(bodies.object(bodies.bytes(http, body)), "");
  }

  /** Refuses all other fields: were they ignored, a misspelt dry run would merge. */
  Fields only(String... known) {
    for (Map.Entry<String, JsonNode> field : object.properties()) {
      if (has(field.getKey()) && !List.of(known).contains(field.getKey())) {
        throw CatalogException.invalid(
            "The field '%s%s' is not supported".formatted(path, field.getKey()));
      }
    }
    return this;
  }

  boolean has(String name) {
    JsonNode value = object.path(name);
    return object.hasNonNull(name) && !(value.isContainerNode() && value.isEmpty());
  }

  String text(String name) {
    return optionalText(name).orElseThrow(() -> missing(name));
  }

  Optional<String> optionalText(String name) {
    return field(name, JsonNode::isTextual, "a string").map(JsonNode::textValue);
  }

  long number(String name) {
    return field(name, value -> value.isIntegralNumber() && value.canConvertToLong(), "an integer")
        .orElseThrow(() -> missing(name))
        .longValue();
  }

  int id(String name) {
    return field(name, JsonNode::isInt, "an integer").orElseThrow(() -> missing(name)).intValue();
  }

  boolean isTrue(String name) {
    return field(name, JsonNode::isBoolean, "true or false")
        .filter(JsonNode::asBoolean)
        .isPresent();
  }

  /** Without any fields if it is absent. */
  Fields child(String name) {
    return new Fields(
        field(name, JsonNode::isObject, "an object")
            .orElseGet(JsonNodeFactory.instance::objectNode),
        path + name + ".");
  }

  List<String> names() {
    return object.properties().stream().map(Map.Entry::getKey).toList();
  }

  List<Fields> children(String name) {
    return items(name, JsonNode::isObject, "a list of objects")
        .map(item -> new Fields(item, path + name + "."))
        .toList();
  }

  List<String> texts(String name) {
    return items(name, JsonNode::isTextual, "a list of strings").map(JsonNode::textValue).toList();
  }

  Name asKey() {
    return ContentKeys.of(texts("elements"));
  }

  private Stream<JsonNode> items(String name, Predicate<JsonNode> isItem, String wanted) {
    return field(name, list -> list.isArray() && list.valueStream().allMatch(isItem), wanted)
        .stream()
        .flatMap(JsonNode::valueStream);
  }

  private Optional<JsonNode> field(String name, Predicate<JsonNode> isRight, String wanted) {
    if (!object.hasNonNull(name)) {
      return Optional.empty();
    } else if (!isRight.test(object.get(name))) {
      throw CatalogException.invalid("The field '%s%s' must be %s".formatted(path, name, wanted));
    }
    return Optional.of(object.get(name));
  }

  CatalogException missing(String name) {
    return CatalogException.invalid("'%s%s' is required".formatted(path, name));
  }
}
