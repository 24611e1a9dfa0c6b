package io.moraine.core.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.core.entry.Name;
import io.moraine.core.policy.Routine;
import io.moraine.core.testing.SetClock;
import io.moraine.core.testing.TableShape;
import io.moraine.core.testing.TestLake;
import io.moraine.versionstore.ref.Ref;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SchedulesTest {
  private static final Duration DAY = Duration.ofDays(1);
  private static final String GC = "{branches: {}, gc: {every: 1d}}";
  private static final String COMPACT =
      "branches: {'prod/*': {compact: [{table: 'db.t*', every: 1d}]}}";

  @TempDir Path folder;
  private final SetClock clock = new SetClock();
  private TestLake lake;

  @BeforeEach
  void open() {
    lake = new TestLake(folder, clock);
  }

  @AfterEach
  void close() {
    lake.close();
  }

  @Test
  void aRoutineKeepsItsRhythmAcrossRestarts() {
    apply(GC);
    clock.pass(Duration.ofHours(23));
    restart();
    assertThat(round()).isEmpty();

    clock.pass(Duration.ofHours(1));
    assertThat(round()).containsExactly("all");
    restart();
    assertThat(round()).isEmpty();
    assertThat(lake.catalog().schedules().statuses())
        .containsExactly(
            new Schedules.Status(routine(), clock.instant(), clock.instant().plus(DAY)));
  }

  @Test
  void missedRunsAreMadeUpForOnce() {
    apply(GC);
    clock.pass(DAY.multipliedBy(10));

    assertThat(round()).hasSize(1);
    assertThat(round()).isEmpty();
  }

  @Test
  void aTurnIsNotGivenOutWhileItsJobRuns() {
    apply(GC);
    clock.pass(DAY);
    Schedules.Turn turn = claim().orElseThrow();

    for (int step = 0; step < 10; step++) {
      clock.pass(Schedules.LEASE.multipliedBy(2).dividedBy(3));
      turn.renew();
      assertThat(claim()).isEmpty();
    }
  }

  @Test
  void ofManyServersOnlyOneGetsTheTurn() {
    apply(GC);
    clock.pass(DAY);
    List<CompletableFuture<Boolean>> claims =
        Stream.generate(
                () ->
                    CompletableFuture.supplyAsync(
                        () -> claim().isPresent(), task -> new Thread(task).start()))
            .limit(8)
            .toList();

    assertThat(claims.stream().map(CompletableFuture::join)).containsOnlyOnce(true);
  }

  @Test
  void aTableThatBringsTheServerDownTwiceIsPassedOver() {
    createTables();
    clock.pass(DAY);
    for (int crash = 0; crash < 2; crash++) {
      assertThat(claim().map(SchedulesTest::text)).contains("prod/eu db.t1");
      restart();
      assertThat(claim()).isEmpty();
      clock.pass(Schedules.LEASE);
    }

    assertThat(round()).containsExactly("prod/eu db.t2", "prod/us db.t1", "prod/us db.t2");
    clock.pass(DAY);
    assertThat(round()).hasSize(4);
  }

  @Test
  void aTurnThatIsGivenBackIsNeverPassedOver() {
    createTables();
    clock.pass(DAY);
    for (int stop = 0; stop < 3; stop++) {
      claim().orElseThrow().giveBack();
      restart();
    }
    assertThat(round()).hasSize(4);
  }

  @Test
  void aRoundGoesOnWhenItsBranchIsDeleted() {
    createTables();
    clock.pass(DAY);
    claim().orElseThrow().finish();
    lake.catalog().refs().delete(Set.of(Ref.Kind.BRANCH), "prod/eu", null, TestLake.CALLER);

    assertThat(round()).containsExactly("prod/us db.t1", "prod/us db.t2");
  }

  @Test
  void aRoutineKeepsItsClockUntilItIsRemoved() {
    apply(COMPACT);
    Instant first = clock.instant();
    clock.pass(Duration.ofHours(5));
    apply(COMPACT.replace("1d", "2d, sort-by: id"));
    assertThat(nextRun()).isEqualTo(first.plus(DAY.multipliedBy(2)));

    apply("branches: {}");
    apply(COMPACT);
    assertThat(nextRun()).isEqualTo(clock.instant().plus(DAY));
  }

  @Test
  void aClockThatWasFarAheadPutsNothingOffForLong() {
    apply(GC);
    clock.pass(DAY.multipliedBy(4000));
    assertThat(round()).hasSize(1);
    clock.pass(DAY.multipliedBy(-4000));
    assertThat(round()).isEmpty();

    clock.pass(DAY);
    assertThat(round()).hasSize(1);
  }

  @Test
  void theStoredBytesArePinned() {
    RoutineState state =
        RoutineState.of(RoutineState.Stage.RESTING, 300)
            .withTurn(new Target("b", Name.of("s", "t")), 2, 5);

    assertThat(state.encode().toString())
        .isEqualTo("01 01 ac02 01 0162 02 0173 0174 02 05".replace(" ", ""));
    assertThat(RoutineState.decode(state.encode())).isEqualTo(state);
    assertThat(RoutineState.of(RoutineState.Stage.NEW, 1).encode()).hasToString("010001000000");
    assertThat(RoutineState.of(RoutineState.Stage.RESTING, 1).encode()).hasToString("010201000000");
  }

  private void createTables() {
    Stream.of("other", "t1", "t2").forEach(table -> lake.create("main", table, TableShape.V2));
    lake.branch("prod/eu", "main");
    lake.branch("prod/us", "main");
    lake.catalog().refs().create(Ref.Kind.TAG, "prod/tag", "main", TestLake.CALLER);
    apply(COMPACT);
  }

  private void apply(String text) {
    lake.catalog().schedules().adopt(lake.applyPolicy(text));
  }

  private void restart() {
    close();
    open();
    lake.catalog().schedules().adopt(lake.catalog().policies().current());
  }

  private Routine routine() {
    return lake.catalog().policies().current().policy().housekeeping().routines().get(0);
  }

  private Instant nextRun() {
    return lake.catalog().schedules().statuses().get(0).nextRun();
  }

  private Optional<Schedules.Turn> claim() {
    return lake.catalog().schedules().claim(routine());
  }

  /** Takes and finishes all turns that are due. */
  private List<String> round() {
    List<String> turns = new ArrayList<>();
    for (Optional<Schedules.Turn> turn = claim(); turn.isPresent(); turn = claim()) {
      turns.add(text(turn.get()));
      turn.get().finish();
    }
    return turns;
  }

  private static String text(Schedules.Turn turn) {
    return turn.target().map(target -> target.branch() + " " + target.table()).orElse("all");
  }
}
