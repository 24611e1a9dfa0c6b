package io.moraine.format.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.moraine.format.rows.DataException;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.ExpressionParser;

/** Reads a filter in either of the spec's forms. Iceberg's parser knows only the older one. */
final class FilterJson {
  /** Each comparison with its sides exchanged. */
  private static final Map<String, String> MIRRORED =
      Map.of(
          "lt", "gt", "lt-eq", "gt-eq", "gt", "lt", "gt-eq", "lt-eq", "eq", "eq", "not-eq",
          "not-eq");

  private FilterJson() {}

  static Expression parse(JsonNode filter, Schema schema) {
    return ExpressionParser.fromJson(withTerms(filter, schema));
  }

  private static JsonNode withTerms(JsonNode node, Schema schema) {
    if (!(node instanceof ObjectNode given)) {
      return node;
    }
    String type = given.path("type").asText();
    ObjectNode copy = given.objectNode().setAll(given);
    switch (type) {
      case "true", "false" -> {
        return BooleanNode.valueOf(type.equals("true"));
      }
      case "and", "or", "not" ->
          Stream.of("left", "right", "child")
              .filter(given::has)
              .forEach(side -> copy.set(side, withTerms(given.get(side), schema)));
      default -> predicateWithTerm(copy, type, schema);
    }
    return copy;
  }

  private static void predicateWithTerm(ObjectNode predicate, String type, Schema schema) {
    if (predicate.has("child")) {
      predicate.set("term", nameOf(predicate.get("child"), schema));
    } else if (predicate.has("left") && predicate.has("right")) {
      boolean isMirrored = isReference(predicate.get("right")) && MIRRORED.containsKey(type);
      predicate.put("type", isMirrored ? MIRRORED.get(type) : type);
      predicate.set("term", nameOf(predicate.get(isMirrored ? "right" : "left"), schema));
      predicate.set("value", predicate.get(isMirrored ? "left" : "right"));
    }
    if (predicate.path("values").has("values")) {
      predicate.set("values", predicate.get("values").get("values"));
    }
  }

  private static boolean isReference(JsonNode node) {
    return node.path("type").asText().equals("reference");
  }

  private static JsonNode nameOf(JsonNode operand, Schema schema) {
    if (!isReference(operand)) {
      throw new DataException(
          "A predicate must test a column, not a constant or a function's result",
          "For a partition transform, use the form with 'term'.");
    } else if (operand.path("name").isTextual()) {
      return operand.get("name");
    }
    String name =
        operand.path("id").isInt() ? schema.findColumnName(operand.get("id").intValue()) : null;
    if (name == null) {
      throw new DataException("The filter's reference %s names no column".formatted(operand));
    }
    return TextNode.valueOf(name);
  }
}
