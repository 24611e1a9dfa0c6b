package io.moraine.core.ref;

import static io.moraine.core.testing.TestLake.CALLER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.core.access.Access;
import io.moraine.core.entry.Name;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.revision.Paging;
import io.moraine.core.testing.SetClock;
import io.moraine.core.testing.TestLake;
import io.moraine.core.write.Caller;
import io.moraine.versionstore.ref.Ref;
import io.moraine.versionstore.ref.RefName;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LifetimesTest {
  private static final Duration DAY = Duration.ofDays(1);
  private static final Set<Ref.Kind> ANY = EnumSet.allOf(Ref.Kind.class);

  private final SetClock clock = new SetClock();
  private final AtomicReference<Runnable> beforeNextReading = new AtomicReference<>();
  private TestLake lake;
  private Lifetimes lifetimes;
  private int namespaces;

  @BeforeEach
  void open(@TempDir Path folder) {
    java.time.InstantSource source =
        () -> {
          Optional.ofNullable(beforeNextReading.getAndSet(null)).ifPresent(Runnable::run);
          return clock.instant();
        };
    lake = new TestLake(folder, source.withZone(ZoneOffset.UTC));
    lifetimes = lake.catalog().lifetimes();
  }

  @AfterEach
  void close() {
    lake.close();
  }

  @Test
  void aBranchExpiresAtItsTimeHoweverBusy() {
    lifetimes.create("etl", "main", in("2d"), CALLER);
    clock.pass(DAY);
    write("etl");
    lake.catalog().refs().reset("etl", "main", null, CALLER);
    assertThat(sweep()).isEmpty();

    clock.pass(DAY);
    assertThat(sweep()).containsExactly("etl");
    assertThat(lastMove("etl"))
        .isEqualTo("Expire branch etl: its lifetime ended at " + clock.instant());
  }

  @Test
  void idlenessCountsFromTheLastMoveOrFromWhenItWasSet() {
    lake.branch("etl", "main");
    clock.pass(DAY.multipliedBy(10));
    lifetimes.set("etl", idle("2d"), TestLake.CALLER);
    clock.pass(DAY);
    assertThat(sweep()).isEmpty();
    write("etl");
    clock.pass(DAY);
    assertThat(sweep()).isEmpty();

    clock.pass(DAY);
    assertThat(sweep()).containsExactly("etl");
    assertThat(lastMove("etl")).isEqualTo("Expire branch etl: it was idle for 2d");
  }

  @Test
  void aLifetimeSparesALaterBranchOfTheSameName() {
    lifetimes.create("etl", "main", in("1d"), CALLER);
    lake.catalog().refs().delete(ANY, "etl", null, CALLER);
    lake.branch("etl", "main");
    clock.pass(DAY);

    assertThat(sweep()).isEmpty();
    assertThat(lifetimes.expire(new RefName("etl"), CALLER)).isFalse();
  }

  @Test
  void whatChangesAfterTheJudgementSavesTheBranch() {
    Map<String, Runnable> rescues =
        Map.of(
            "written", () -> write("written"),
            "extended", () -> lifetimes.set("extended", in("9d"), TestLake.CALLER),
            "unset", () -> lifetimes.unset("unset", TestLake.CALLER),
            "guarded", () -> lake.applyPolicy("branches: {guarded: {direct-writes: false}}"));
    rescues.keySet().forEach(name -> lifetimes.create(name, "main", idle("1d"), CALLER));
    clock.pass(DAY);

    rescues.forEach(
        (name, rescue) -> {
          // The clock is read for the judgement, and then again for the time of the deletion.
          beforeNextReading.set(() -> beforeNextReading.set(rescue));
          assertThat(lifetimes.expire(new RefName(name), CALLER)).as(name).isFalse();
          assertThat(beforeNextReading.get()).isNull();
          assertThat(lake.catalog().refs().find(name)).isPresent();
        });
  }

  @Test
  void thePolicysLongestLifetimeHoldsUnlessTheBranchHasItsOwn() {
    lake.applyPolicy(
        """
        branches:
          "*": {expire-after: 1d}
          "keep/*": {expire-when-idle: 5d}
          prod: {direct-writes: false}
        """);
    Stream.of("tmp", "keep/a", "own").forEach(name -> lake.branch(name, "main"));
    lake.catalog().refs().create(Ref.Kind.BRANCH, "prod", "main~1", CALLER);
    lake.catalog().refs().create(Ref.Kind.TAG, "v1", "main", CALLER);
    lifetimes.set("own", in("30d"), TestLake.CALLER);
    clock.pass(DAY);
    assertThat(sweep()).containsExactly("tmp");
    assertThat(lastMove("tmp")).endsWith(", by the policy's rule for *");

    clock.pass(DAY.multipliedBy(4));
    assertThat(sweep()).containsExactly("keep/a");
    lifetimes.unset("own", TestLake.CALLER);
    assertThat(sweep()).containsExactly("own");
  }

  @Test
  void someRefsCannotHaveALifetime() {
    lifetimes.create("prod", "main", in("1d"), CALLER);
    lake.catalog().refs().create(Ref.Kind.TAG, "v1", "main", CALLER);
    lake.applyPolicy("branches: {'prod*': {direct-writes: false}}");
    clock.pass(DAY);

    assertThat(sweep()).isEmpty();
    refused(ErrorCode.BRANCH_PROTECTED, () -> lifetimes.set("prod", in("1d"), TestLake.CALLER));
    refused(ErrorCode.BRANCH_PROTECTED, () -> lifetimes.create("prod2", "prod", in("1d"), CALLER));
    refused(ErrorCode.DEFAULT_BRANCH, () -> lifetimes.set("main", in("1d"), TestLake.CALLER));
    refused(ErrorCode.INVALID_REQUEST, () -> lifetimes.set("v1", in("1d"), TestLake.CALLER));
    assertThat(lake.catalog().refs().find("prod2")).isEmpty();
  }

  @Test
  void anExpiredBranchComesBackWithoutItsLifetime() {
    lifetimes.create("etl", "main", in("1d"), CALLER);
    write("etl");
    String head = lake.head("etl");
    clock.pass(DAY);
    sweep();
    refused(
        ErrorCode.REF_NOT_FOUND,
        () -> lake.catalog().refs().restore(Set.of(Ref.Kind.TAG), "etl", CALLER));

    Ref back = lake.catalog().refs().restore(ANY, "etl", CALLER);
    assertThat(back.commit()).hasToString(head);
    assertThat(lifetimes.expiryOf(back)).isEmpty();
    refused(ErrorCode.REF_EXISTS, () -> lake.catalog().refs().restore(ANY, "etl", CALLER));
    refused(ErrorCode.REF_NOT_FOUND, () -> lake.catalog().refs().restore(ANY, "never", CALLER));
  }

  @Test
  void aProtectedNameComesBackOnlyWithAReason() {
    lake.branch("prod", "main");
    lake.catalog().refs().delete(ANY, "prod", null, CALLER);
    lake.applyPolicy("branches: {prod: {direct-writes: false}}");

    refused(ErrorCode.BRANCH_PROTECTED, () -> lake.catalog().refs().restore(ANY, "prod", CALLER));
    lake.catalog().refs().restore(ANY, "prod", new Caller("me", "test", "a slip", Access.ALL));
    assertThat(lastMove("prod")).endsWith("(override: a slip)");
  }

  @ParameterizedTest
  @CsvSource({
    "2099-03-01, 2099-03-01T00:00:00Z",
    "2099-03-01T09:30, 2099-03-01T09:30:00Z",
    "2099-03-01T09:30:00+02:00, 2099-03-01T07:30:00Z"
  })
  void aTimeIsUtcUnlessItSaysOtherwise(String text, Instant time) {
    assertThat(Lifetime.parse(text, null, null, clock.instant()).latest()).isEqualTo(time);
  }

  @ParameterizedTest
  @CsvSource({
    ",,",
    "2001-01-01,,",
    "2099-02-30,,",
    "+99999-01-01,,",
    "2099-01-01,1d,",
    ",0,",
    ",,0s",
    ",1w,"
  })
  void aLifetimeThatMakesNoSenseIsRefused(String at, String in, String whenIdle) {
    refused(ErrorCode.INVALID_REQUEST, () -> Lifetime.parse(at, in, whenIdle, clock.instant()));
  }

  @Test
  void theStoredBytesArePinned() {
    StoredLifetime stored =
        new StoredLifetime(3, 300, new Lifetime(Instant.ofEpochMilli(5), Duration.ofMinutes(1)));

    assertThat(stored.encode()).hasToString("01 03 ac02 0105 013c".replace(" ", ""));
    assertThat(StoredLifetime.decode(stored.encode())).isEqualTo(stored);
  }

  private Lifetime in(String time) {
    return Lifetime.parse(null, time, null, clock.instant());
  }

  private Lifetime idle(String time) {
    return Lifetime.parse(null, null, time, clock.instant());
  }

  private void write(String branch) {
    lake.catalog().namespaces().create(lake.on(branch), Name.of("n" + namespaces++), Map.of());
  }

  /** Tries to expire every ref, and names those that went. */
  private List<String> sweep() {
    lifetimes.removeOutlived();
    List<RefName> listed =
        lifetimes
            .under(lake.catalog().policies().current().policy())
            .filter(mortal -> !mortal.expiry().at().isAfter(clock.instant()))
            .map(mortal -> mortal.branch().name())
            .toList();
    List<RefName> gone =
        lake.catalog().refs().list(Access.ALL, ANY, "", Paging.ALL).items().stream()
            .map(Ref::name)
            .filter(name -> lifetimes.expire(name, CALLER))
            .toList();
    assertThat(gone).containsExactlyInAnyOrderElementsOf(listed);
    return gone.stream().map(RefName::value).toList();
  }

  private String lastMove(String name) {
    return lake.catalog()
        .refs()
        .reflog(Access.ALL, name, new Paging(1, null))
        .items()
        .get(0)
        .message();
  }

  private static void refused(ErrorCode code, ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(CatalogException.class, e -> assertThat(e.code()).isEqualTo(code));
  }
}
