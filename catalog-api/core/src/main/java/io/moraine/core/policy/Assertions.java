package io.moraine.core.policy;

import io.moraine.core.entry.Name;
import io.moraine.core.error.CatalogException;
import io.moraine.core.revision.Glob;
import io.moraine.format.check.Assertion;
import io.moraine.versionstore.encoding.Encoder;
import io.moraine.versionstore.encoding.Hash;
import java.math.BigDecimal;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** The built-in checks as a policy file spells them. */
final class Assertions {
  static final List<String> KINDS =
      List.of(
          "not-null",
          "unique",
          "range",
          "accepted-values",
          "references",
          "row-count",
          "freshness",
          "no-breaking-change");

  private Assertions() {}

  static Check.BuiltIn check(String name, String kind, Glob table, Yaml body) {
    if (kind.equals("references")) {
      Yaml.Fields fields = body.fields(List.of("columns", "table", "to"));
      List<String> own = columns(fields.require("columns"));
      List<String> theirs = fields.find("to").map(Assertions::columns).orElse(own);
      if (own.size() != theirs.size()) {
        throw body.invalid("'columns' and 'to' must name as many columns");
      }
      return new Check.BuiltIn(
          name,
          kind,
          table,
          new Assertion.References(own, theirs),
          tableName(fields.require("table")),
          definition(name, kind, table, body));
    }
    Assertion assertion =
        switch (kind) {
          case "not-null" -> new Assertion.NotNull(columns(body));
          case "unique" -> new Assertion.Unique(columns(body));
          case "range" -> range(body);
          case "accepted-values" -> acceptedValues(body.fields(List.of("column", "values")));
          case "row-count" -> rowCount(body);
          case "freshness" -> freshness(body.fields(List.of("column", "max-age")));
          default -> {
            body.text("(?i)true", "true");
            yield new Assertion.NoBreakingChange();
          }
        };
    return new Check.BuiltIn(
        name, kind, table, assertion, null, definition(name, kind, table, body));
  }

  private static Hash definition(String name, String kind, Glob table, Yaml body) {
    return Hash.of(
        body.canonical(new Encoder().text(name).text(kind).text(table.text())).toBytes());
  }

  static Name tableName(Yaml value) {
    String text = value.text();
    Name name;
    try {
      name = Name.parse(text);
    } catch (CatalogException e) {
      throw value.invalid(e.getMessage()).withHint(e.hint());
    }
    if (name.parent().isTop() || name.last().contains("@")) {
      throw value.invalid(
          "'%s' is not a table's name with its namespace, such as sales.orders".formatted(text));
    }
    return name;
  }

  private static List<String> columns(Yaml value) {
    List<String> names = value.texts();
    if (Set.copyOf(names).size() < names.size()) {
      throw value.invalid(value.label() + " names a column twice");
    }
    return names;
  }

  private static Assertion range(Yaml body) {
    Yaml.Fields fields = body.fields(List.of("column", "min", "max"));
    String min = fields.orNull("min", Yaml::text);
    String max = fields.orNull("max", Yaml::text);
    if (min == null && max == null) {
      throw body.invalid("range needs 'min' or 'max'");
    }
    return new Assertion.Range(fields.require("column").text(), min, max);
  }

  private static Assertion acceptedValues(Yaml.Fields fields) {
    return new Assertion.AcceptedValues(
        fields.require("column").text(), fields.require("values").texts());
  }

  private static Assertion rowCount(Yaml body) {
    Yaml.Fields fields = body.fields(List.of("min", "max", "min-change", "max-change"));
    Function<Yaml, Long> rows = value -> Long.valueOf(value.text("\\d{1,18}", "a number of rows"));
    Long min = fields.orNull("min", rows);
    Long max = fields.orNull("max", rows);
    if (fields.values().isEmpty()) {
      throw body.invalid("row-count needs 'min', 'max', 'min-change' or 'max-change'");
    } else if (min != null && max != null && min > max) {
      throw body.invalid("'min' is above 'max'");
    }
    return new Assertion.RowCount(
        min,
        max,
        fields.orNull("min-change", Assertions::change),
        fields.orNull("max-change", Assertions::change));
  }

  private static Assertion.Change change(Yaml value) {
    String text =
        value.text(
            "[+-]?\\d{1,18}((\\.\\d{1,9})? ?%)?", "a number of rows or a percentage, such as -10%");
    return new Assertion.Change(new BigDecimal(text.replace("%", "").strip()), text.endsWith("%"));
  }

  private static Assertion freshness(Yaml.Fields fields) {
    return new Assertion.Freshness(
        fields.orNull("column", Yaml::text), fields.require("max-age").positiveDuration());
  }
}
