package io.moraine.core.policy;

import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.revision.Glob;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Reads a policy strictly: a key that was ignored would leave a branch open without a word. */
final class PolicyFile {
  /** Aliases can repeat a list any number of times in a small file. */
  private static final int MAX_CHECKS = 10_000;

  private static final List<String> KINDS =
      Stream.concat(Assertions.KINDS.stream(), Stream.of("sql", "external")).toList();
  private static final List<String> CHECK_KEYS =
      Stream.concat(Stream.of("name", "table"), KINDS.stream()).toList();

  private static final List<String> TOP_KEYS =
      Stream.concat(Stream.of("branches"), HousekeepingKeys.AT_TOP.stream()).toList();
  private static final List<String> RULE_KEYS =
      Stream.concat(Stream.of("direct-writes", "checks"), HousekeepingKeys.OF_RULE.stream())
          .toList();

  private final Map<String, Check> checksByName = new HashMap<>();
  private int checkCount;

  private PolicyFile() {}

  static Policy parse(String text) {
    Yaml root =
        Yaml.parse(text)
            .orElseThrow(
                () ->
                    new CatalogException(ErrorCode.INVALID_POLICY, "The policy is empty")
                        .withHint("To remove all protection, apply one that says: branches: {}"));
    PolicyFile file = new PolicyFile();
    Map<Glob, Protection> branches = new LinkedHashMap<>();
    HousekeepingKeys housekeeping = new HousekeepingKeys();
    Yaml.Fields top = root.fields(TOP_KEYS);
    // A file with only schedules would take all protection away without saying so.
    top.find("branches")
        .orElseThrow(
            () ->
                root.invalid("the policy needs 'branches'")
                    .withHint("A file replaces the whole policy. For no rules, add: branches: {}"))
        .entries()
        .forEach(
            (key, value) -> {
              Glob pattern = branchPattern(key);
              Yaml.Fields rule = value.fields(RULE_KEYS);
              branches.put(pattern, file.protection(rule));
              housekeeping.readRule(pattern, rule);
            });
    return new Policy(branches, housekeeping.readTop(top));
  }

  private static Glob branchPattern(Yaml key) {
    if (!new Glob(key.text()).canMatchRef()) {
      throw key.invalid("no branch can be called '%s'".formatted(key.text()))
          .withHint("Give one name, in which * stands for any characters and ? for one.");
    }
    return new Glob(key.text());
  }

  private Protection protection(Yaml.Fields fields) {
    List<Check> checks = new ArrayList<>();
    for (Yaml item : fields.find("checks").map(list -> list.items("a check")).orElse(List.of())) {
      if (++checkCount > MAX_CHECKS) {
        throw item.invalid("a policy can have at most %d checks".formatted(MAX_CHECKS));
      }
      Check check = check(item);
      // Several rules can match one branch, and a report names its check.
      if (checks.contains(check)
          || !checksByName.computeIfAbsent(check.name(), name -> check).equals(check)) {
        throw item.invalid("another check is called '%s'".formatted(check.name()));
      }
      checks.add(check);
    }
    return new Protection(fields.find("direct-writes").map(Yaml::truth).orElse(true), checks);
  }

  private static Check check(Yaml item) {
    Yaml.Fields fields = item.fields(CHECK_KEYS);
    String name =
        fields
            .require("name")
            .text(
                "[\\p{L}\\p{N}][\\p{L}\\p{M}\\p{N} ._:/-]{0,99}",
                "up to 100 letters, digits, spaces and . _ : / -");
    List<String> kinds = fields.values().keySet().stream().filter(KINDS::contains).toList();
    if (kinds.size() != 1) {
      throw item.invalid(
              kinds.isEmpty()
                  ? "the check '%s' does not say what to check".formatted(name)
                  : "the check '%s' has both %s and %s".formatted(name, kinds.get(0), kinds.get(1)))
          .withHint("Each check has one of: " + String.join(", ", KINDS) + ".");
    }
    String kind = kinds.get(0);
    Yaml body = fields.require(kind);
    if (Assertions.KINDS.contains(kind)) {
      return Assertions.check(name, kind, tablePattern(fields.require("table")), body);
    } else if (fields.find("table").isPresent()) {
      throw fields
          .require("table")
          .invalid("'table' is only for built-in checks, and not for " + kind);
    } else if (kind.equals("sql")) {
      return new Check.Reported(name, body.text("(?s).*\\S.*", "a query").strip());
    }
    body.text("(?i)true", "true");
    return new Check.Reported(name, null);
  }

  static Glob tablePattern(Yaml value) {
    Glob given = new Glob(value.text());
    return given.isLiteral() ? new Glob(Assertions.tableName(value).toString()) : given;
  }
}
