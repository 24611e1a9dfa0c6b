package io.moraine.core.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.core.error.CatalogException;
import io.moraine.core.gc.Retention;
import io.moraine.core.revision.Glob;
import io.moraine.format.compact.CompactOptions;
import io.moraine.format.expire.ExpireOptions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HousekeepingTest {
  @Test
  void everyKeyIsReadAndNoneProtects() {
    Policy policy =
        PolicyFile.parse(
            """
            gc: {every: 24h, retain: 14d, grace: 3d}
            verify: {every: 7d}
            branches:
              "etl/*":
                retain: 0
                expire-after: 30d
                expire-when-idle: 90m
                compact:
                  - {table: "s.*", every: 1h, target-file-size: 128MiB, where: day > 3}
                  - {table: "s.*", every: 7d, sort-by: [ts desc, id]}
                expire-snapshots:
                  - {table: s.o, every: 1d, older-than: 0s, keep: 5}
            """);

    Glob etl = new Glob("etl/*");
    Glob all = new Glob("s.*");
    assertThat(policy.protectionOf("etl/a").isProtected()).isFalse();
    assertThat(policy.warnings()).isEmpty();
    assertThat(policy.housekeeping())
        .isEqualTo(
            new Housekeeping(
                new Retention(Duration.ofDays(14), Map.of(etl, Duration.ZERO)),
                Duration.ofDays(3),
                List.of(
                    new Housekeeping.Lifespan(etl, Duration.ofDays(30), Duration.ofMinutes(90))),
                List.of(
                    new Routine.Compact(
                        "compact etl/* s.* 1",
                        Duration.ofHours(1),
                        etl,
                        all,
                        new CompactOptions(
                            CompactOptions.Strategy.BINPACK,
                            List.of(),
                            "day > 3",
                            128L << 20,
                            false,
                            false)),
                    new Routine.Compact(
                        "compact etl/* s.* 2",
                        Duration.ofDays(7),
                        etl,
                        all,
                        new CompactOptions(
                            CompactOptions.Strategy.SORT,
                            List.of("ts desc", "id"),
                            null,
                            null,
                            false,
                            false)),
                    new Routine.Expire(
                        "expire etl/* s.o 1",
                        Duration.ofDays(1),
                        etl,
                        new Glob("s.o"),
                        new ExpireOptions(Duration.ZERO, 5, false)),
                    new Routine.Gc(Duration.ofDays(1)),
                    new Routine.Verify(Duration.ofDays(7)))));
  }

  @Test
  void whatMayNotBeMeantGetsAWarning() {
    assertThat(
            PolicyFile.parse(
                    """
                    gc: {retain: 6m, grace: 1h}
                    branches: {main: {direct-writes: false, expire-after: 1d}}
                    """)
                .warnings())
        .containsExactly(
            "main is protected, and so never expires",
            "With a grace period of 1h, a write that takes longer can lose its files",
            "Garbage collection keeps less than a day of history: 6m");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          gc: {evry: 1d} | Did you mean 'every'?
          gc: {every: 0} | every must be longer than zero
          gc: {every: daily} | every must be a time such as 90s
          gc: {retain: 30} | retain must be a time such as
          gc: {grace: -1d} | grace must be a time such as
          gc: {retain: 1000000d} | retain must be a time such as
          gc: true | gc must be keys with values
          verify: {} | verify needs 'every'
          ` a: {expire-after: 0s}` | expire-after must be longer than zero
          ` a: {retain: [1d]}` | retain must be a time such as
          ` a: {compact: {table: s.t}}` | compact must be a list
          ` a: {compact: [{table: s.t}]}` | an item of compact needs 'every'
          ` a: {compact: [{every: 1d}]}` | needs 'table'
          ` a: {compact: [{table: t, every: 1d}]}` | with its namespace
          ` a: {compact: [{table: s.t, every: 1d, strategy: best}]}` | binpack, sort or zorder
          ` a: {compact: [{table: s.t, every: 1d, strategy: zorder}]}` | needs columns
          ` a: {compact: [{table: s.t, every: 1d, strategy: sort, zorder-by: a}]}` | takes no columns to z-order by
          ` a: {compact: [{table: s.t, every: 1d, sort-by: a, zorder-by: a}]}` | either
          ` a: {compact: [{table: s.t, every: 1d, target-file-size: 12 parsecs}]}` | such as 128MiB
          ` a: {compact: [{table: s.t, every: 1d, target-file-size: 999999999999GiB}]}` | such as 128MiB
          ` a: {compact: [{table: s.t, every: 1d, target-file-size: 128}]}` | from 1 KiB
          ` a: {expire-snapshots: [{table: s.t, every: 1d, keep: 0}]}` | keep must be a positive number
          """)
  void aMistakeIsRefusedWithItsLine(String line, String reason) {
    assertThatThrownBy(() -> PolicyFile.parse("branches:\n main: {}\n" + line + "\n"))
        .isInstanceOfSatisfying(
            CatalogException.class,
            e ->
                assertThat(e.getMessage() + ". " + e.hint())
                    .startsWith("Line 3 of the policy: ")
                    .contains(reason));
  }

  @Test
  void schedulesAloneCannotReplaceAPolicy() {
    assertThatThrownBy(() -> PolicyFile.parse("gc: {every: 1d}"))
        .hasMessageContaining("'branches'");
  }

  @ParameterizedTest
  @CsvSource({"0, 0s", "0d, 0s", "90s, 90s", "120s, 2m", "36h, 36h", "2592000s, 30d"})
  void aDurationIsWrittenInItsLargestUnit(String given, String written) {
    assertThat(Durations.text(Durations.parse("It", given))).isEqualTo(written);
  }
}
