package io.moraine.core.gc;

import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.versionstore.VersionStore;
import io.moraine.versionstore.commit.RecordUpdate;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Encoder;
import io.moraine.versionstore.storage.StorageException;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The right to survey a store that several servers share. Its holder keeps changing a pulse.
 * Whoever has watched the pulse stand still for long enough takes the lease, so no two clocks are
 * compared. A holder that was only paused does no harm, since each of its writes expects the lease.
 */
final class SurveyLease {
  static final Duration LAPSES_AFTER = Duration.ofSeconds(30);

  private static final Duration PULSE_INTERVAL = Duration.ofSeconds(3);
  private static final int FORMAT_VERSION = 1;
  private static final Bytes HOLDER = Bytes.utf8("gc/holder");
  private static final Bytes PULSE = Bytes.utf8("gc/pulse");

  private final VersionStore store;
  private final Clock clock;
  private @Nullable Bytes lastPulse;
  private long lastPulseSeenMillis;

  SurveyLease(VersionStore store, Clock clock) {
    this.store = store;
    this.clock = clock;
  }

  /** For one thread at a time. */
  Optional<Held> tryTake() {
    Bytes holder = store.record(HOLDER);
    Bytes pulse = store.record(PULSE);
    if (holder != null && !hasStopped(pulse)) {
      return Optional.empty();
    }
    Bytes token = unique();
    return store.updateRecords(
            List.of(
                new RecordUpdate(HOLDER, holder, token), new RecordUpdate(PULSE, pulse, unique())))
        ? Optional.of(new Held(token))
        : Optional.empty();
  }

  private boolean hasStopped(@Nullable Bytes pulse) {
    long now = clock.millis();
    if (!Objects.equals(pulse, lastPulse) || now < lastPulseSeenMillis) {
      lastPulse = pulse;
      lastPulseSeenMillis = now;
    }
    return now - lastPulseSeenMillis >= LAPSES_AFTER.toMillis();
  }

  private static Bytes unique() {
    return Encoder.versioned(FORMAT_VERSION).uuid(UUID.randomUUID()).toBytes();
  }

  private static CatalogException lost() {
    return new CatalogException(
            ErrorCode.BUSY,
            "This server was silent for too long, and another has taken over, so this run stops")
        .withHint("Nothing was damaged. Run it again.");
  }

  /** The lease, renewed in the background until it is closed. */
  final class Held implements AutoCloseable {
    private final Bytes token;
    private final ScheduledExecutorService pulses =
        Executors.newSingleThreadScheduledExecutor(
            task -> {
              Thread thread = new Thread(task, "moraine-gc-lease");
              thread.setDaemon(true);
              return thread;
            });

    @SuppressWarnings("FutureReturnValueIgnored") // A renewal handles its own failures.
    private Held(Bytes token) {
      this.token = token;
      long millis = PULSE_INTERVAL.toMillis();
      pulses.scheduleWithFixedDelay(
          () -> replace(token, unique()), millis, millis, TimeUnit.MILLISECONDS);
    }

    /** The store, in which no write lands once the lease is another's. */
    VersionStore store() {
      return store.guardedBy(RecordUpdate.guard(HOLDER, token), SurveyLease::lost);
    }

    void require() {
      if (!token.equals(store.record(HOLDER))) {
        throw lost();
      }
    }

    private synchronized void replace(@Nullable Bytes holder, @Nullable Bytes pulse) {
      try {
        store.updateRecords(
            List.of(
                new RecordUpdate(HOLDER, token, holder),
                new RecordUpdate(PULSE, store.record(PULSE), pulse)));
      } catch (StorageException e) {
        // At worst the lease lapses.
      }
    }

    @Override
    public void close() {
      pulses.shutdown();
      replace(null, null);
    }
  }
}
