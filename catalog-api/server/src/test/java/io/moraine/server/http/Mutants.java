package io.moraine.server.http;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Variants of a valid JSON body, each with one field or element dropped, null or retyped. */
final class Mutants {
  private static final List<String> VALUES =
      List.of(
          "-1",
          "0",
          "7",
          "1.5",
          "2147483648",
          "9223372036854775807",
          "1e400",
          "true",
          "\"\"",
          "\"x\"",
          "\"\\u0000\"",
          "[]",
          "[null]",
          "[[]]",
          "[\"\"]",
          "{}",
          "{\"\":null}");

  /** A body, and what was done to it. */
  record Mutant(String what, String body) {}

  private Mutants() {}

  static List<Mutant> of(String singleQuotedJson, Random random, int retypings) {
    JsonNode valid = Json.parse(singleQuotedJson.replace('\'', '"'));
    List<Mutant> mutants = new ArrayList<>();
    for (JsonPointer at : pointers(valid, JsonPointer.empty())) {
      mutants.add(mutate(valid, at, null));
      mutants.add(mutate(valid, at, "null"));
      List<String> values = new ArrayList<>(VALUES);
      Collections.shuffle(values, random);
      values.stream().limit(retypings).forEach(value -> mutants.add(mutate(valid, at, value)));
    }
    return mutants;
  }

  private static List<JsonPointer> pointers(JsonNode node, JsonPointer at) {
    List<JsonPointer> children = new ArrayList<>();
    node.fieldNames()
        .forEachRemaining(name -> children.add(JsonPointer.empty().appendProperty(name)));
    IntStream.range(0, node.isArray() ? node.size() : 0)
        .forEach(i -> children.add(JsonPointer.empty().appendIndex(i)));
    List<JsonPointer> all = new ArrayList<>();
    for (JsonPointer child : children) {
      all.add(at.append(child));
      all.addAll(pointers(node.at(child), at.append(child)));
    }
    return all;
  }

  /** A null value drops. */
  private static Mutant mutate(JsonNode valid, JsonPointer at, String value) {
    JsonNode body = valid.deepCopy();
    JsonNode parent = body.at(at.head());
    if (parent instanceof ObjectNode object) {
      object.remove(at.last().getMatchingProperty());
      if (value != null) {
        object.put(at.last().getMatchingProperty(), "MUTANT");
      }
    } else if (parent instanceof ArrayNode array) {
      array.remove(at.last().getMatchingIndex());
      if (value != null) {
        array.insert(at.last().getMatchingIndex(), "MUTANT");
      }
    }
    return new Mutant(
        at + (value == null ? " dropped" : " = " + value),
        body.toString().replace("\"MUTANT\"", String.valueOf(value)));
  }
}
