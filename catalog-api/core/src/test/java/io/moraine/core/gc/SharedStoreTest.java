package io.moraine.core.gc;

import static io.moraine.core.testing.TestLake.pathOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.core.Catalog;
import io.moraine.core.CatalogSettings;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.error.Limits;
import io.moraine.core.testing.TableShape;
import io.moraine.core.testing.TestLake;
import io.moraine.core.testing.TestTable;
import io.moraine.format.metadata.ClientDeletes;
import io.moraine.format.storage.Locations;
import io.moraine.format.upkeep.JobMonitor;
import io.moraine.versionstore.storage.Expectation;
import io.moraine.versionstore.storage.ForwardingStorage;
import io.moraine.versionstore.storage.RocksStorage;
import io.moraine.versionstore.storage.Storage;
import io.moraine.versionstore.storage.Write;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two servers on one store, of which the first stands still in the middle of a collection. */
class SharedStoreTest {
  @TempDir Path folder;
  private volatile Duration ahead = Duration.ofMinutes(1);
  private final AtomicInteger writesOfFirst = new AtomicInteger();
  private final AtomicReference<Runnable> beforeDeleting = new AtomicReference<>();
  private RocksStorage storage;
  private Catalog first;
  private Catalog second;
  private Path garbage;

  @BeforeEach
  void open() {
    try (TestLake lake = new TestLake(folder)) {
      TestTable orders = lake.create("main", "orders", TableShape.V2).append(CollectedLake.FIRST);
      CollectedLake.replaceRows(orders, CollectedLake.SECOND);
      garbage = pathOf(orders.write(CollectedLake.THIRD).get(0).location());
    }
    storage = RocksStorage.open(folder.resolve("store"));
    first = server(writesOfFirst);
    second = server(new AtomicInteger());
  }

  @AfterEach
  void close() {
    first.close();
    second.close();
    storage.close();
  }

  @Test
  void aSweepIsLeftAloneWhileItLivesAndItsLastBatchIsGoneBeforeOldFilesMayBeCommitted() {
    beforeDeleting.set(
        () -> {
          server(new AtomicInteger()).close();
          second.collector().endAbandonedSweep();
          assertThat(isSweeping()).isTrue();
          assertThat(garbage).exists();

          for (int look = 0; look < 5 && isSweeping(); look++) {
            ahead = ahead.plus(SurveyLease.LAPSES_AFTER);
            second.collector().endAbandonedSweep();
          }
          assertThat(isSweeping()).isFalse();
          assertThat(garbage).doesNotExist();
        });

    CollectedLake.assertRefused(
        ErrorCode.BUSY, () -> first.collector().collect(CollectedLake.ALL_OUT, JobMonitor.NONE));
    assertThat(beforeDeleting).hasNullValue();
    assertThat(second.verifier().verify(JobMonitor.NONE).problems()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Finding what to keep",
        "Releasing old versions",
        "Deleting files",
        "Sweeping the store"
      })
  void aCollectorThatWakesAfterATakeoverWritesNothing(String pausedIn) {
    AtomicInteger waits = new AtomicInteger();
    JobMonitor waiting =
        (phase, done, total) -> {
          if (phase.equals("Waiting for another server")) {
            waits.incrementAndGet();
            ahead = ahead.plus(SurveyLease.LAPSES_AFTER);
          }
        };
    JobMonitor pausing =
        (phase, done, total) -> {
          if (phase.equals(pausedIn) && waits.get() == 0) {
            second.collector().collect(CollectedLake.ALL_OUT, waiting);
            writesOfFirst.set(0);
          }
        };

    CollectedLake.assertRefused(
        ErrorCode.BUSY, () -> first.collector().collect(CollectedLake.ALL_OUT, pausing));
    assertThat(waits).hasPositiveValue();
    assertThat(writesOfFirst).hasValue(0);
    assertThat(garbage).doesNotExist();
    assertThat(first.verifier().verify(JobMonitor.NONE).problems()).isEmpty();
  }

  private boolean isSweeping() {
    return second.revisions().fence().state().sweepingBeforeMillis() != null;
  }

  private Catalog server(AtomicInteger landedWrites) {
    Storage shared =
        new ForwardingStorage(storage) {
          @Override
          public boolean isShared() {
            return true;
          }

          @Override
          public boolean publish(List<Expectation> expectations, List<Write> writes) {
            boolean hasLanded = super.publish(expectations, writes);
            landedWrites.addAndGet(hasLanded ? 1 : 0);
            if (writes.stream().anyMatch(write -> write.key().equals(DoomedFiles.KEY))) {
              Optional.ofNullable(beforeDeleting.getAndSet(null)).ifPresent(Runnable::run);
            }
            return hasLanded;
          }
        };
    InstantSource clock = () -> Instant.now().plus(ahead);
    return new Catalog(
        shared,
        new CatalogSettings(
            Locations.of(folder.resolve("warehouse")),
            List.of(),
            Map.of(),
            ClientDeletes.REFUSED,
            Limits.DEFAULTS,
            1 << 20),
        clock.withZone(ZoneOffset.UTC));
  }
}
