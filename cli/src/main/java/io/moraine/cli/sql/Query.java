package io.moraine.cli.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.moraine.cli.output.Line;
import io.moraine.client.api.DottedName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One statement that only reads, and the tables that it names.
 *
 * @param tables each name's two or three parts, as they stand in the text. A name of one part is
 *     left to DuckDB: it is a common table expression or a file
 */
record Query(String text, Set<List<String>> tables) {
  /** DuckDB keeps these names for catalogs and schemas of its own. */
  private static final Set<String> RESERVED =
      Set.of("main", "temp", "system", "memory", "information_schema", "pg_catalog");

  static Query parse(String text, Database database) throws SQLException {
    if (text.indexOf('\0') >= 0) {
      throw QueryFailures.refusal("The query holds a NUL character", "Save it as UTF-8.");
    }
    List<JsonNode> references = new ArrayList<>();
    collect(statement(text, database), references);
    Set<List<String>> tables = new LinkedHashSet<>();
    NavigableMap<Integer, String> reserved = new TreeMap<>();
    for (JsonNode reference : references) {
      List<String> parts =
          Stream.of("catalog_name", "schema_name", "table_name")
              .map(part -> reference.path(part).asText())
              .filter(part -> !part.isEmpty())
              .collect(Collectors.toCollection(ArrayList::new));
      if (parts.size() > 1) {
        if (RESERVED.contains(SqlText.folded(parts.get(0)))) {
          reserved.put(reference.path("query_location").asInt(), parts.get(0));
          parts.set(0, inBackticks(parts.get(0)));
        }
        tables.add(parts);
      }
    }
    return new Query(renamed(text, reserved), tables);
  }

  /** The name in the catalog. A part before the last may hold several levels of a namespace. */
  static List<String> levels(List<String> parts) {
    List<String> levels = new ArrayList<>();
    for (String part : parts.subList(0, parts.size() - 1)) {
      levels.addAll(DottedName.split(part).orElse(List.of(part)));
    }
    levels.add(parts.get(parts.size() - 1));
    return levels;
  }

  private static JsonNode statement(String text, Database database) throws SQLException {
    JsonNode parsed = database.json("json_serialize_sql(?::VARCHAR, skip_null := true)", text);
    if (parsed.path("error_type").asText().equals("parser")) {
      throw QueryFailures.of(
          "Parser Error: " + parsed.path("error_message").asText() + excerpt(text, parsed));
    } else if (parsed.path("error").asBoolean()) {
      boolean isPivot = Pattern.compile("(?i)\\bpivot\\b").matcher(text).find();
      throw QueryFailures.refusal(
          "Only a query can run here: SELECT, FROM, VALUES, DESCRIBE or SUMMARIZE",
          isPivot
              ? "PIVOT must list its values: ON year IN (2025, 2026)."
              : "Save rows with -o FILE, and change tables with `moraine load` and `moraine"
                  + " table`.");
    }
    JsonNode statements = parsed.path("statements");
    if (statements.size() != 1) {
      throw QueryFailures.refusal(
          statements.isEmpty()
              ? "The query is empty"
              : "There are %d statements".formatted(statements.size()),
          "Give one query.");
    }
    return statements.get(0);
  }

  /** The line of a syntax error, and a mark under the place. */
  private static String excerpt(String text, JsonNode error) {
    int position = error.path("position").asInt(-1);
    if (position < 0 || position > text.codePointCount(0, text.length())) {
      return "";
    }
    int at = text.offsetByCodePoints(0, position);
    int start = Math.max(text.lastIndexOf('\n', at - 1) + 1, at - 60);
    long number = text.substring(0, at).chars().filter(c -> c == '\n').count() + 1;
    String before = "LINE " + number + ": " + text.substring(start, at).replace('\t', ' ');
    String after =
        text.substring(at, Math.min(text.length(), at + 60)).lines().findFirst().orElse("");
    return "\n" + before + after + "\n" + " ".repeat(Line.of(before).width()) + "^";
  }

  private static void collect(JsonNode node, List<JsonNode> references) {
    String type = node.path("type").asText();
    if (type.equals("BASE_TABLE")) {
      if (node.has("at_clause")) {
        throw QueryFailures.refusal(
            "AT does not choose a revision", "Put it in the name: sales.\"orders@main~1\"");
      }
      references.add(node);
    } else if (type.equals("SHOW_REF") && !node.has("query")) {
      throw QueryFailures.refusal(
          "SHOW and DESCRIBE need a table with its namespace, or a query",
          "`moraine tables` lists the tables.");
    }
    node.forEach(child -> collect(child, references));
  }

  /** Respells each reserved name, given by its offset in UTF-8, as one that means the same. */
  private static String renamed(String text, NavigableMap<Integer, String> reserved) {
    byte[] bytes = text.getBytes(UTF_8);
    var renamed = new StringBuilder(text);
    reserved
        .descendingMap()
        .forEach(
            (offset, name) -> {
              int at =
                  new String(bytes, 0, Math.max(0, Math.min(offset, bytes.length)), UTF_8).length();
              String typed = text.startsWith("\"", at) ? SqlText.name(name) : name;
              String respelled = SqlText.name(inBackticks(name));
              if (!text.startsWith(typed, at)) {
                throw QueryFailures.refusal(
                    "DuckDB has a meaning of its own for " + name, "Write it as " + respelled);
              }
              renamed.replace(at, at + typed.length(), respelled);
            });
    return renamed.toString();
  }

  private static String inBackticks(String name) {
    return "`" + name + "`";
  }
}
