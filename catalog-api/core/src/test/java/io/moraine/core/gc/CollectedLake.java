package io.moraine.core.gc;

import static io.moraine.core.testing.Row.row;
import static io.moraine.core.testing.TestLake.CALLER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.testing.Row;
import io.moraine.core.testing.RowReader;
import io.moraine.core.testing.TableShape;
import io.moraine.core.testing.TestLake;
import io.moraine.core.testing.TestTable;
import io.moraine.format.upkeep.JobMonitor;
import io.moraine.versionstore.ref.Ref;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.assertj.core.api.AbstractThrowableAssert;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/**
 * A catalog whose main has the table db.orders with one row, under a clock that tests can put
 * forward.
 */
abstract class CollectedLake {
  static final Row FIRST = row(1, "a", "first");
  static final Row SECOND = row(2, "a", "second");
  static final Row THIRD = row(3, "a", "third");
  static final Retention NOTHING = new Retention(Duration.ZERO, Map.of());
  static final GcOptions ALL_OUT = new GcOptions(NOTHING, Duration.ZERO, false, false);

  @TempDir Path folder;
  TestLake lake;
  TestTable orders;
  volatile Duration ahead = Duration.ofSeconds(1);

  /** Runs at the catalog's next look at the clock, which a write takes once it has begun. */
  final AtomicReference<Runnable> onClock = new AtomicReference<>();

  @BeforeEach
  void open() {
    reopen();
    orders = lake.create("main", "orders", TableShape.V2).append(FIRST);
  }

  void reopen() {
    InstantSource source =
        () -> {
          Optional.ofNullable(onClock.getAndSet(null)).ifPresent(Runnable::run);
          return Instant.now().plus(ahead);
        };
    lake = new TestLake(folder, source.withZone(ZoneOffset.UTC));
    orders = lake.table("main", "orders");
  }

  @AfterEach
  void close() {
    lake.close();
  }

  GcReport gc() {
    return gc(ALL_OUT);
  }

  GcReport gc(Retention retention) {
    return gc(new GcOptions(retention, Duration.ZERO, false, false));
  }

  GcReport gc(GcOptions options) {
    return lake.catalog().collector().collect(options, JobMonitor.NONE);
  }

  /** Collects all that it can, and runs an action when it first reaches a phase. */
  GcReport gcWith(String phase, Runnable action) {
    AtomicBoolean hasRun = new AtomicBoolean();
    GcReport report =
        lake.catalog()
            .collector()
            .collect(
                ALL_OUT,
                (now, done, total) -> {
                  if (now.equals(phase) && !hasRun.getAndSet(true)) {
                    action.run();
                  }
                });
    assertThat(hasRun).as(phase).isTrue();
    return report;
  }

  /** Leaves a table with these rows and one snapshot, so that its earlier files are history. */
  static void replaceRows(TestTable table, Row... rows) {
    table.overwrite("a", rows).maintenance().expireAllBut(1);
  }

  void deleteRef(String name) {
    lake.catalog().refs().delete(Set.of(Ref.Kind.values()), name, null, CALLER);
  }

  VerifyReport verify() {
    return lake.catalog().verifier().verify(JobMonitor.NONE);
  }

  /** Reads every snapshot with Iceberg's own reader. */
  static void readWhole(TestTable table) {
    Table iceberg = table.iceberg();
    iceberg
        .snapshots()
        .forEach(
            snapshot ->
                RowReader.rows(IcebergGenerics.read(iceberg).useSnapshot(snapshot.snapshotId())));
  }

  void assertRows(String revision, String table, Row... rows) {
    assertThat(lake.table(revision, table).rows()).containsExactly(rows);
    readWhole(lake.table(revision, table));
    assertThat(verify().problems()).isEmpty();
  }

  static AbstractThrowableAssert<?, ? extends Throwable> assertRefused(
      ErrorCode code, ThrowingCallable call) {
    return assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            CatalogException.class, e -> assertThat(e.code()).as(e.getMessage()).isEqualTo(code));
  }

  /** All files of the warehouse whose names end so. */
  List<Path> files(String ending) {
    return TestLake.filesUnder(folder.resolve("warehouse")).stream()
        .filter(file -> file.toString().endsWith(ending))
        .toList();
  }

  static Path put(Path file) throws IOException {
    Files.createDirectories(file.getParent());
    return Files.writeString(file, "stray");
  }
}
