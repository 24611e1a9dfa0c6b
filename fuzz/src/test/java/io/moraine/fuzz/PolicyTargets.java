package io.moraine.fuzz;

import static io.moraine.fuzz.Oracles.expect;
import static io.moraine.fuzz.Oracles.expectEqual;
import static io.moraine.fuzz.Oracles.unlessRefused;
import static java.util.Objects.requireNonNull;

import io.moraine.core.access.Grant;
import io.moraine.core.access.Privilege;
import io.moraine.core.entry.Name;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.error.Limits;
import io.moraine.core.policy.CompactArguments;
import io.moraine.core.policy.Durations;
import io.moraine.core.policy.Policies;
import io.moraine.core.policy.Policy;
import io.moraine.core.ref.Lifetime;
import io.moraine.core.revision.Glob;
import io.moraine.versionstore.VersionStore;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Policy files, and the small values that they share with requests. */
final class PolicyTargets {
  private static final String CHECKS =
      """
      branches:
        main:
          direct-writes: false
          checks: &checks
            - {name: ids, table: sales.orders, unique: [id, day]}
            - {name: set, table: 'sales.*', not-null: id}
            - {name: sane, table: sales.orders, range: {column: cents, min: 0, max: 1e6}}
            - {name: known, table: sales.orders, accepted-values: {column: state, values: [open, "NO"]}}
            - {name: whole, table: sales.lines, references: {columns: order, table: sales.orders, to: id}}
            - {name: size, table: sales.orders, row-count: {min: 1, max: 99, min-change: -10%, max-change: +5}}
            - {name: fresh, table: sales.orders, freshness: {column: at, max-age: 24h}}
            - {name: stable, table: "sales.`v1.2`", no-breaking-change: true}
            - name: totals
              sql: |
                select * from sales.orders where cents < 0
            - {name: CI, external: true}
        release/*: {checks: *checks}
      """;
  private static final String HOUSEKEEPING =
      """
      %YAML 1.1
      ---
      gc: {every: 1d, retain: 30d, grace: 7d}
      verify: {every: !!str "\\x37\\u0064"}
      branches:
        ? 'dev/?*'
        : retain: 0 # nothing
          expire-after: 14d
          expire-when-idle: 90m
          compact:
            - {table: 'a.*', every: 1h, strategy: sort, sort-by: [id desc], where: id > 0, target-file-size: 128MiB}
            - {table: a.b, every: 7d, zorder-by: [x, y]}
          expire-snapshots:
            - {table: a.b, every: 1d, older-than: 5d, keep: 10}
      """;

  private PolicyTargets() {}

  static Target files() {
    Policies policies =
        new Policies(
            VersionStore.open(new MemoryStorage(), SampleCatalog.CLOCK, 0),
            Limits.DEFAULTS,
            SampleCatalog.CLOCK);
    Function<String, Policy> parse = text -> policies.prepare(text, "admin", null, null).policy();
    return Target.ofText(
        Stream.of(CHECKS, HOUSEKEEPING, "branches: {}"),
        text -> {
          Optional<Policy> read = unlessRefused(() -> parse.apply(text), ErrorCode.INVALID_POLICY);
          read.ifPresent(
              policy -> {
                var unused = policy.warnings();
                policy
                    .branches()
                    .forEach(
                        (pattern, rule) ->
                            expect(
                                policy.protectionOf(pattern.text()).covers(rule),
                                "no rule weakens another"));
                if (!text.contains("\r")) {
                  expectEqual(
                      parse.apply(text.replace("\n", "\r\n")),
                      policy,
                      "The policy with Windows' line ends");
                }
              });
          return read.isPresent();
        });
  }

  static Target values() {
    return Target.anyOf(
        List.of(
            Target.ofText(
                Stream.of(0, 90, 3600, 999_999 * 60).map(Duration::ofSeconds).map(Durations::text),
                PolicyTargets::duration),
            Target.ofText(
                Stream.of("2026-03-02", "2027-03-01T09:30:00.25+02:00", "2027-03-01T09:30"),
                PolicyTargets::expiry),
            Target.ofText(Stream.of("128MiB", "1 gb", "20000000"), PolicyTargets::size),
            Target.ofText(
                Stream.of("dev/*\ndev/?*x\ndev/größe-x", "*a*?\n*ab\n😀ab"),
                PolicyTargets::globs)));
  }

  private static boolean duration(String text) {
    Optional<Duration> read =
        unlessRefused(() -> Durations.parse("It", text), ErrorCode.INVALID_REQUEST);
    read.ifPresent(
        time -> {
          String iso = text.endsWith("d") ? "P" + text : "PT" + (text.equals("0") ? "0s" : text);
          expectEqual(time, Duration.parse(iso), "The duration");
          expectEqual(Durations.parse("It", Durations.text(time)), time, "The duration read back");
        });
    return read.isPresent();
  }

  private static boolean expiry(String text) {
    Instant now = SampleCatalog.CLOCK.instant();
    Optional<Instant> read =
        unlessRefused(
            () -> requireNonNull(Lifetime.parse(text, null, null, now).latest()),
            ErrorCode.INVALID_REQUEST);
    read.ifPresent(
        time ->
            expect(
                time.toEpochMilli() >= now.toEpochMilli(),
                "an expiry is in the future, and can be stored"));
    return read.isPresent();
  }

  private static boolean size(String text) {
    return unlessRefused(
            () ->
                new CompactArguments(null, List.of(), List.of(), null, text, false, false)
                    .toOptions(),
            ErrorCode.INVALID_REQUEST)
        .isPresent();
  }

  /** Takes three lines: a pattern, a narrower one, and a name. */
  private static boolean globs(String text) {
    String[] lines = text.split("\n", -1);
    if (lines.length != 3) {
      return false;
    }
    Glob wide = new Glob(lines[0]);
    Glob narrow = new Glob(lines[1]);
    String name = lines[2];
    expectEqual(wide.matches(name), matchesByTable(wide.text(), name), "The match");
    expect(
        !wide.matches(name) || name.startsWith(wide.literalStart()),
        "a match has the literal start");
    boolean isIncluded =
        new Grant(Privilege.READ, wide, Name.TOP)
            .includes(new Grant(Privilege.READ, narrow, Name.TOP));
    expect(
        !isIncluded || !narrow.matches(name) || wide.matches(name),
        "a grant allows all that an included one does");
    return true;
  }

  /** The textbook's way: which starts of the name does each start of the pattern match? */
  private static boolean matchesByTable(String pattern, String name) {
    int[] given = name.codePoints().toArray();
    boolean[] matched = new boolean[given.length + 1];
    matched[0] = true;
    for (int symbol : pattern.codePoints().toArray()) {
      boolean[] next = new boolean[matched.length];
      next[0] = matched[0] && symbol == '*';
      for (int i = 1; i < next.length; i++) {
        next[i] =
            symbol == '*'
                ? matched[i] || next[i - 1]
                : matched[i - 1] && (symbol == '?' || symbol == given[i - 1]);
      }
      matched = next;
    }
    return matched[given.length];
  }
}
