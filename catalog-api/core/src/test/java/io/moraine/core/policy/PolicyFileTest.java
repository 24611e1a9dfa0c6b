package io.moraine.core.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.core.entry.Name;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.revision.Glob;
import io.moraine.format.check.Assertion;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PolicyFileTest {
  @Test
  void everyKindOfCheckIsReadAsTyped() {
    Policy policy =
        PolicyFile.parse(
            """
            branches:
              main:
                direct-writes: false
                checks:
                  - {name: a, table: s.o, not-null: amount}
                  - {name: b, table: "s.*", unique: [id, no]}
                  - {name: c, table: s.o, range: {column: n, min: 010, max: 2026-01-01}}
                  - {name: d, table: s.o, accepted-values: {column: land, values: [NO, 1.10]}}
                  - {name: e, table: s.l, references: {columns: [id], table: "`s`.o"}}
                  - {name: f, table: s.o, row-count: {min: 1, min-change: -2.5%, max-change: +7}}
                  - {name: g, table: s.o, freshness: {max-age: 36h}}
                  - {name: h, table: s.o, no-breaking-change: true}
                  - name: i
                    sql: |
                      select 1
                  - {name: j, external: true}
            """);

    List<Check> checks = policy.protectionOf("main").checks();
    assertThat(checks.subList(0, 8))
        .extracting(check -> ((Check.BuiltIn) check).assertion())
        .containsExactly(
            new Assertion.NotNull(List.of("amount")),
            new Assertion.Unique(List.of("id", "no")),
            new Assertion.Range("n", "010", "2026-01-01"),
            new Assertion.AcceptedValues("land", List.of("NO", "1.10")),
            new Assertion.References(List.of("id"), List.of("id")),
            new Assertion.RowCount(
                1L,
                null,
                new Assertion.Change(new BigDecimal("-2.5"), true),
                new Assertion.Change(new BigDecimal(7), false)),
            new Assertion.Freshness(null, Duration.ofHours(36)),
            new Assertion.NoBreakingChange());
    assertThat(((Check.BuiltIn) checks.get(4)).parent()).isEqualTo(Name.of("s", "o"));
    assertThat(checks.subList(8, 10))
        .containsExactly(new Check.Reported("i", "select 1"), new Check.Reported("j", null));
  }

  @Test
  void allRulesThatMatchApply() {
    Policy policy =
        PolicyFile.parse(
            """
            branches:
              "prod*": {direct-writes: false, checks: &common [{name: a, external: true}]}
              prod/eu: {direct-writes: true, checks: [{name: b, external: true}]}
              "*/e?": {checks: *common}
            """);

    assertThat(policy.protectionOf("prod/eu").allowsDirectWrites()).isFalse();
    assertThat(policy.protectionOf("prod/eu").checks())
        .extracting(Check::name)
        .containsExactly("a", "b");
    assertThat(policy.protectionOf("my-prod").isProtected()).isFalse();
    assertThat(policy.warnings())
        .singleElement()
        .asString()
        .startsWith("Direct writes to */e? are allowed");
  }

  @Test
  void checksThatDifferHaveDifferentDefinitions() {
    assertThat(
            Stream.of("['a, b']", "[a, b]", "[b, a]")
                .map(
                    columns ->
                        PolicyFile.parse(
                            "branches: {m: {checks: [{name: n, table: s.t, unique: %s}]}}"
                                .formatted(columns)))
                .map(policy -> policy.protectionOf("m").checks().get(0).definition()))
        .doesNotHaveDuplicates();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          direct-write: false | unknown key 'direct-write' in main. Did you mean 'direct-writes'?
          direct-writes: no | direct-writes must be true or false, not 'no'
          direct-writes: | must be true or false, not nothing
          checks: {name: a} | checks must be a list
          checks: [{name: a, table: s.t, uniqe: [id]}] | Did you mean 'unique'?
          checks: [{name: a, table: s.t}] | does not say what to check
          checks: [{name: a, table: s.t, unique: a, not-null: a}] | has both unique and not-null
          checks: [{table: s.t, unique: a}] | a check needs 'name'
          checks: [{name: a, unique: a}] | a check needs 'table'
          checks: [{name: a, table: t, unique: a}] | with its namespace
          checks: [{name: a, table: s.t, unique: []}] | is an empty list
          checks: [{name: a, table: s.t, unique: a, unique: b}] | 'unique' is given twice
          checks: [{name: a, table: s.t, range: {column: c}}] | needs 'min' or 'max'
          checks: [{name: a, table: s.t, range: {column: c, min: [1]}}] | min must be a single value
          checks: [{name: a, table: s.t, row-count: {min: many}}] | must be a number of rows
          checks: [{name: a, table: s.t, freshness: {max-age: 1 day}}] | such as 90s
          checks: [{name: a, table: s.t, references: {table: s.p, columns: [a], to: [a, b]}}] | as many columns
          checks: [{name: a, table: s.t, sql: x}] | only for built-in checks
          checks: [{name: a, external: false}] | external must be true
          checks: [{name: a, sql: x}, {name: a, sql: y}] | another check is called 'a'
          checks: [{name: a, sql: !env X}] | has the tag !env
          checks: &a [*a] | a check must be keys with values
          checks: [{name: a, table: *.t}] | not valid YAML
          """)
  void aMistakeIsRefusedWithItsLine(String rule, String reason) {
    assertThatThrownBy(() -> PolicyFile.parse("# ours\nbranches:\n  main:\n    " + rule + "\n"))
        .isInstanceOfSatisfying(
            CatalogException.class,
            e ->
                assertThat(e.getMessage() + ". " + e.hint())
                    .startsWith("Line 4 of the policy: ")
                    .contains(reason));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "# nothing",
        "branches:",
        "branch: {}",
        "branches: {}\n---\nbranches: {}",
        "branches: {'main, dev': {}}",
        "branches: {main: {}, main: {}}",
        "branches: \0",
        "[[[[[[[[[[[[[[[[[[[[[[[[[["
      })
  void whatWouldProtectNothingByMistakeIsRefused(String text) {
    assertThatThrownBy(() -> PolicyFile.parse(text))
        .isInstanceOfSatisfying(
            CatalogException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.INVALID_POLICY));
  }

  @Test
  void aGlobMatchesAsItsRegularExpressionDoes() {
    Random random = new Random(1);
    BiFunction<String, Integer, String> word =
        (letters, most) ->
            random
                .ints(random.nextInt(most), 0, letters.length())
                .mapToObj(at -> letters.substring(at, at + 1))
                .collect(Collectors.joining());
    for (int round = 0; round < 5000; round++) {
      String pattern = word.apply("ab/*?", 6);
      String name = word.apply("ab/", 7);
      assertThat(new Glob(pattern).matches(name))
          .as("%s on %s", pattern, name)
          .isEqualTo(name.matches(pattern.replace("?", ".").replace("*", ".*")));
    }
  }

  @Test
  void aChecksNameMayHoldCombiningMarks() {
    for (String name : List.of("gro\u0308ße", "जाँच")) {
      Policy policy =
          PolicyFile.parse(
              "branches: {main: {checks: [{name: %s, external: true}]}}".formatted(name));

      assertThat(policy.protectionOf("main").checks())
          .extracting(Check::name)
          .containsExactly(name);
    }
  }
}
